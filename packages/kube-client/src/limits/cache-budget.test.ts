import { expect, it, onTestFinished } from "vitest";
import { eventText, objectText, pour, queryOf, sendPage } from "../../test/endless.js";
import { configMaps, runCache, serve } from "../../test/servers.js";
import { KubeClient, LimitError, WatchCache, defaultLimits, excessOf } from "../index.js";

const patience = { timeout: 20_000 };
const padding = (length) => `"${"x".repeat(length)}"`;
const oneObject = { count: 1, textOf: objectText };

/** `list` gives the options of `sendPage` for a request, and `watch` answers a watch. */
async function typeOn({ list = () => oneObject, watch = (response) => response.flushHeaders() }, limits) {
  const server = await serve((request, response) =>
    queryOf(request).has("watch") ? watch(response) : sendPage(request, response, list(request)),
  );
  return new KubeClient({ server }, { limits: { ...defaultLimits, ...limits } }).resource(configMaps);
}

function start(resource, options) {
  const errors = [];
  const cache = new WatchCache(resource, {
    backoff: { initialMs: 1 },
    onStateChange: () => errors.push(cache.error?.name),
    ...options,
  });
  const stop = new AbortController();
  const running = cache.run({ signal: stop.signal });
  const end = () => (stop.abort(), running);
  onTestFinished(end);
  return { cache, errors, end };
}

let serial = 0;
const distinct = (length) => () => eventText("ADDED", objectText(`new-${serial++}`, padding(length)));

it.each([
  ["an endless line", { maxObjectBytes: 2 ** 20 }, "1 MiB", () => padding(50_000)],
  ["endless small objects", { maxObjects: 100 }, "100 objects", distinct(1)],
  ["endless larger objects", { maxCacheBytes: 2 ** 20 }, "1 MiB", distinct(10_000)],
  ["endless huge objects", { maxCacheBytes: 2 ** 20 }, "1 MiB", distinct(300_000)],
])("keeps its error while a watch sends %s, and then recovers", patience, async (_, limits, limit, next) => {
  let [watches, isBroken] = [0, true];
  const watch = (response) => (isBroken && ++watches ? pour(response, next) : response.flushHeaders());
  const { cache, errors } = start(await typeOn({ watch }, limits));
  await expect.poll(() => watches, patience).toBeGreaterThan(3);
  expect(cache.error).toBeInstanceOf(LimitError);
  expect(cache.error.message).toContain(`limit of ${limit}`);
  expect(errors).toEqual([undefined, "LimitError"]);

  isBroken = false;
  await expect.poll(() => errors, patience).toEqual([undefined, "LimitError", undefined]);
  expect([...cache.objects.keys()]).toEqual(["n/0"]);
});

it("keeps its error while a list has no end, and then recovers", patience, async () => {
  let [lists, count] = [0, Infinity];
  const list = (request) => {
    if (!queryOf(request).has("continue")) lists++;
    return { count, textOf: objectText };
  };
  const { cache, errors } = start(await typeOn({ list }, { maxCacheBytes: 2 ** 20 }));
  await expect.poll(() => lists, patience).toBeGreaterThan(3);
  expect([cache.synced, errors]).toEqual([false, ["LimitError"]]);
  count = 1;
  await expect.poll(() => errors, patience).toEqual(["LimitError", undefined]);
});

it("cuts down the large objects that have no room, and keeps the small ones whole", async () => {
  const list = () => ({ count: 21, textOf: (index) => objectText(index, padding(index < 20 ? 1e6 : 10)) });
  const cache = new WatchCache(await typeOn({ list }, { maxCacheBytes: 8 * 2 ** 20 }));
  await runCache(cache);
  const whole = [...cache.objects.values()].filter((object) => !excessOf(object));
  expect(whole.map(({ metadata }) => Number(metadata.name))).toEqual([0, 1, 2, 3, 4, 5, 20]);
  expect(cache.get("n/19")).not.toHaveProperty("spec");
  expect(excessOf(cache.get("n/19"))).toContain("limit of 8 MiB");
});

it("counts only what trim leaves and what has not been deleted", patience, async () => {
  let events = 0;
  const comeAndGo = () => {
    const text = objectText(`new-${events++}`, padding(100_000));
    return eventText("ADDED", text) + eventText("DELETED", text);
  };
  const list = () => ({ count: 50, textOf: (index) => objectText(index, "{}", padding(100_000)) });
  const resource = await typeOn(
    { list, watch: (response) => pour(response, comeAndGo) },
    { maxCacheBytes: 2 ** 20 },
  );
  const { errors } = start(resource, { trim: ({ metadata, spec }) => ({ metadata, spec }) });
  await expect.poll(() => events, patience).toBeGreaterThan(200);
  expect(errors).toEqual([undefined]);
});

it("shares the room among a client's running caches, and spares small ones", patience, async () => {
  const list = ({ url }) => ({
    count: url.includes("small") ? 6 : 90,
    textOf: (index) => objectText(index, padding(10_000)),
  });
  const resource = await typeOn({ list }, { maxCacheBytes: 2 ** 20 });
  const first = start(resource);
  await first.cache.whenSynced();
  await start(resource, { namespace: "small" }).cache.whenSynced();
  const second = start(resource, { pageSize: 50 });
  await expect.poll(() => second.cache.error, patience).toBeInstanceOf(LimitError);
  await first.end();
  await second.cache.whenSynced();
});
