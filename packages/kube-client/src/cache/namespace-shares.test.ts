import { expect, it } from "vitest";
import { eventText, queryOf, sendPage } from "../../test/endless.js";
import { configMaps, runCache, serve } from "../../test/servers.js";
import { KubeClient, WatchCache, defaultLimits, excessOf } from "../index.js";

const patience = { timeout: 20_000 };
const sharing = {
  fraction: 0.5,
  essentialKeys: /^ours\//,
  hadNoRoom: ({ metadata }) => metadata.labels?.late,
};
const objectsOf = (namespace, count, length, metadata) =>
  Array.from({ length: count }, (_, index) => ({
    metadata: { namespace, name: `${length}-${index}`, uid: `${index}`, resourceVersion: "1", ...metadata },
    data: "x".repeat(length),
  }));

/** Each list is one type's objects. All the caches are of one client, with 4 MiB. */
async function cachesOf(...lists) {
  const watches = [];
  const server = await serve((request, response) => {
    const [, namespace, index] = /(?:namespaces\/([^/]+)\/)?type(\d)/.exec(request.url);
    if (queryOf(request).has("watch")) return (watches[index] = response).flushHeaders();
    const name = queryOf(request).get("fieldSelector")?.split("=")[1];
    const items = lists[index].filter(
      ({ metadata }) => !name || (metadata.name === name && metadata.namespace === namespace),
    );
    sendPage(request, response, { count: items.length, textOf: (at) => JSON.stringify(items[at]) });
  });
  const client = new KubeClient({ server }, { limits: { ...defaultLimits, maxCacheBytes: 4 * 2 ** 20 } });
  const caches = lists.map(
    (_, index) => new WatchCache(client.resource({ ...configMaps, plural: `type${index}` }), { sharing }),
  );
  for (const cache of caches) await runCache(cache);
  await expect.poll(() => Object.keys(watches).length).toBe(lists.length);
  const cutIn = (namespace) =>
    caches
      .flatMap(({ objects }) => [...objects.values()])
      .filter((object) => object.metadata.namespace === namespace && excessOf(object));
  const send = (type, object) => watches[0].write(eventText(type, JSON.stringify(object)));
  return { caches, cutIn, send };
}

it("cuts down only the large objects of a namespace that passes its share, over all types", async () => {
  const { cutIn } = await cachesOf(objectsOf("full", 15, 100_000), [
    ...objectsOf("full", 85, 100_000),
    ...objectsOf("full", 20, 5000),
    ...objectsOf("other", 3, 300_000),
  ]);
  expect([cutIn("full").length, cutIn("other").length]).toEqual([80, 0]);
  expect(excessOf(cutIn("full")[0])).toMatch(/"full" has used up its share of the limit of 4 MiB/);
});

it("keeps the essential annotations of an object whose bulk is in another", async () => {
  const kept = { "ours/holders": "a".repeat(5000), note: "short" };
  const annotations = { bulk: "x".repeat(100_000), ...kept };
  const { cutIn } = await cachesOf(objectsOf("full", 60, 1, { annotations }));
  expect(cutIn("full")[0].metadata.annotations).toEqual(kept);
});

it.for([
  ["are gone", "DELETED", {}],
  ["are being deleted", "MODIFIED", { deletionTimestamp: "2030-01-01T00:00:00Z" }],
])("reads objects whole again once others %s", patience, async ([, type, marks]) => {
  const objects = objectsOf("full", 30, 100_000);
  const { cutIn, send } = await cachesOf(objects);
  const waiting = () => cutIn("full").filter(({ metadata }) => !metadata.deletionTimestamp).length;
  expect(waiting()).toBe(10);
  for (const { metadata, data } of objects.splice(0, 12))
    send(type, { metadata: { ...metadata, resourceVersion: "2", ...marks }, data });
  await expect.poll(waiting, patience).toBe(0);
});

it("gives room last to the objects that had none before", patience, async () => {
  const { cutIn } = await cachesOf([
    ...objectsOf("full", 20, 100_001, { labels: { late: "yes" } }),
    ...objectsOf("full", 15, 100_000),
  ]);
  await expect
    .poll(() => cutIn("full").map(({ metadata }) => metadata.labels?.late), patience)
    .toEqual(Array(15).fill("yes"));
});

it("takes room back from the namespaces that were listed first", patience, async () => {
  const { cutIn } = await cachesOf([
    ...["a", "b", "c"].flatMap((namespace) => objectsOf(namespace, 40, 100_000)),
    ...objectsOf("modest", 10, 50_000),
  ]);
  expect(cutIn("modest")).not.toEqual([]);
  await expect.poll(() => cutIn("modest"), patience).toEqual([]);
});
