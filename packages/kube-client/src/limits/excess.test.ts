import { expect, it } from "vitest";
import { emptyMaps, eventText, nested, objectText, queryOf, sendPage } from "../../test/endless.js";
import { configMaps, runCache, serve } from "../../test/servers.js";
import { KubeClient, LimitError, WatchCache, defaultLimits, excessOf } from "../index.js";

const ref = { namespace: "n", name: "a" };
const tooDeep = "The object is nested deeper than the limit of 256 levels.";
const tooLarge = "The object holds more than the limit of 200,000 values.";

/** A type that holds this object and an ordinary one, and answers every write with the first. */
async function holding(text, options = { limits: defaultLimits }) {
  const writes = [];
  const server = await serve((request, response) => {
    const query = queryOf(request);
    if (request.method !== "GET") writes.push(request.url);
    if (query.has("watch")) response.write(eventText("DELETED", text));
    else if (!query.has("limit")) response.end(text);
    else sendPage(request, response, { count: 2, textOf: (index) => (index ? objectText("b") : text) });
  });
  return { writes, resource: new KubeClient({ server }, options).resource(configMaps) };
}

it.each([
  [tooDeep, nested(6000, "1234567890123456")],
  [tooLarge, emptyMaps(330_000)],
])("cuts an object down wherever it arrives: %s", async (sentence, spec) => {
  const { resource } = await holding(objectText("a", spec));
  const [listed, neighbour] = await resource.list();
  const events = resource.watch({ resourceVersion: "1" });
  const { value: event } = await events.next();
  await events.return();
  const written = [await resource.patch(ref, {}), await resource.replace({ metadata: ref })];

  for (const object of [listed, event.object, await resource.get(ref), ...written]) {
    expect(excessOf({ ...object })).toBe(sentence);
    expect(JSON.parse(JSON.stringify(object))).toEqual({
      apiVersion: "v1",
      kind: "ConfigMap",
      metadata: { ...ref, resourceVersion: "2" },
      status: { ready: true },
    });
  }
  expect(event.type).toBe("DELETED");
  expect(neighbour).toEqual(JSON.parse(objectText("b")));
});

it.each([
  [nested(255), undefined],
  [nested(256), tooDeep],
  [emptyMaps(199_988), undefined],
  [emptyMaps(199_989), tooLarge],
])("draws the line at the same place in a list, a watch and a get (%#)", async (spec, sentence) => {
  const { resource } = await holding(objectText("a", spec));
  const events = resource.watch({ resourceVersion: "1" });
  const objects = [(await resource.list())[0], (await events.next()).value.object, await resource.get(ref)];
  await events.return();
  expect(objects.map(excessOf)).toEqual([sentence, sentence, sentence]);
});

it("leaves out a status or a part of the metadata that is itself past a limit", async () => {
  const metadata = `{"ownerReferences":${emptyMaps(330_000)},"name":"a","finalizers":["x"]}`;
  const { resource } = await holding(`{"metadata":${metadata},"status":${nested(300)}}`);
  expect(JSON.stringify(await resource.get(ref))).toBe('{"metadata":{"name":"a","finalizers":["x"]}}');
});

it("writes a cut-down object only to the status subresource", async () => {
  const { resource, writes } = await holding(objectText("a", nested(300)));
  const object = await resource.get(ref);
  const edit = (stored) => (stored.status = {});
  await expect(resource.replace({ ...object })).rejects.toThrow(LimitError);
  await expect(resource.update(ref, edit)).rejects.toThrow(tooDeep);
  await expect(resource.create(object)).rejects.toThrow(LimitError);
  await expect(resource.patch(ref, object, { type: "apply" })).rejects.toThrow(LimitError);
  await resource.replace(object, { subresource: "status" });
  await resource.update(ref, edit, { subresource: "status" });
  expect(writes).toEqual(Array(2).fill("/api/v1/namespaces/n/configmaps/a/status"));
});

it("keeps the mark through any trim", async () => {
  const { resource } = await holding(objectText("a", nested(300)));
  const seen = [];
  const onChange = ({ key, object, lastState }) => seen.push([key, excessOf(object ?? lastState)]);
  await runCache(new WatchCache(resource, { trim: ({ metadata }) => ({ metadata }), onChange }));
  await expect
    .poll(() => seen)
    .toEqual([
      ["n/a", tooDeep],
      ["n/b", undefined],
      ["n/a", tooDeep],
    ]);
});

it("cuts nothing without limits", async () => {
  const { resource } = await holding(objectText("a", nested(6000, "9223372036854775807")), {});
  const [object] = await resource.list();
  expect([excessOf(object), object.spec.length]).toEqual([undefined, 1]);
});
