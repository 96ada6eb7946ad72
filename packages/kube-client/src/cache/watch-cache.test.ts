import { CancelledError } from "@fedkit/wait-utils";
import { expect, it } from "vitest";
import { configMaps, runCache, serve } from "../../test/servers.js";
import { KubeClient, WatchCache } from "../index.js";

const item = (name, resourceVersion) => ({ metadata: { namespace: "n", name, resourceVersion } });
const list =
  (version, ...items) =>
  (response) =>
    response.end(JSON.stringify({ metadata: { resourceVersion: version }, items }));
const line = (type, object) => `${JSON.stringify({ type, object })}\n`;

/** A cache on a server that gives these answers in turn, and then none. */
async function scripted(answers, options) {
  const requests = [];
  const server = await serve(({ url }, response) => {
    const query = new URLSearchParams(url.split("?")[1]);
    requests.push(query.has("watch") ? `watch ${query.get("resourceVersion")}` : "list");
    answers.shift()?.(response);
  });
  const resource = new KubeClient({ server }).resource(configMaps);
  return { requests, cache: new WatchCache(resource, { backoff: { initialMs: 1 }, ...options }) };
}

it("resumes from a bookmark, survives resets and errors, and lists again after 410", async () => {
  const { cache, requests } = await scripted([
    (response) => response.writeHead(500).end(),
    (response) => response.destroy(),
    list("1", item("gone", "1")),
    (response) => response.end(line("BOOKMARK", { metadata: { resourceVersion: "7" } })),
    (response) => response.end(`${line("ADDED", item("added", "8"))}{"type":"ADD`),
    (response) => response.end(line("ERROR", { code: 410, reason: "Expired" })),
    list("9", item("added", "8")),
  ]);
  await runCache(cache);
  await expect
    .poll(() => requests, { timeout: 30_000 })
    .toEqual(["list", "list", "list", "watch 1", "watch 7", "watch 8", "list", "watch 9"]);
  expect([...cache.objects.keys()]).toEqual(["n/added"]);
});

it("does not swallow a listener's exception", async () => {
  const onChange = () => {
    throw new Error("listener bug");
  };
  const { cache } = await scripted([list("1"), (response) => response.write(line("ADDED", item("a", "2")))], {
    onChange,
  });
  await expect(cache.run({ signal: new AbortController().signal })).rejects.toThrow("listener bug");
});

it("is settled by a failed try, and synced only by a list", async () => {
  let answer;
  const { cache } = await scripted([
    (response) => response.writeHead(500).end(),
    (response) => (answer = () => list("1")(response)),
  ]);
  const synced = runCache(cache);
  await cache.whenSettled();
  expect([cache.synced, cache.error.code]).toEqual([false, 500]);
  await expect(cache.whenSynced({ timeoutMs: 20 })).rejects.toMatchObject({
    name: "WaitTimeoutError",
    message: "Timed out after 20 ms waiting for the list of configmaps; last seen: HTTP 500",
  });
  await expect.poll(() => answer).toBeDefined();
  answer();
  await synced;
  expect([cache.synced, cache.error]).toEqual([true, undefined]);
});

it("is settled by a list, with its objects in place", async () => {
  const { cache } = await scripted([list("1", item("a", "1"))]);
  void runCache(cache);
  await cache.whenSettled();
  expect([...cache.objects.keys()]).toEqual(["n/a"]);
});

it.each(["whenSynced", "whenSettled"])("ends %s when its signal aborts", async (wait) => {
  const { cache } = await scripted([]);
  await expect(cache[wait]({ signal: AbortSignal.timeout(1) })).rejects.toThrow(CancelledError);
});
