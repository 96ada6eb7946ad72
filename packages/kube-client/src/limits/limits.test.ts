import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { emptyMaps, eventText, nested, objectText, pour, queryOf, sendPage } from "../../test/endless.js";
import { configMaps, serve } from "../../test/servers.js";
import { KubeClient, LimitError, defaultLimits, excessOf } from "../index.js";

const filler = Buffer.alloc(2 ** 16, "x");
const ref = { namespace: "n", name: "a" };

async function clientOf(handler, limits) {
  return new KubeClient({ server: await serve(handler) }, { limits: { ...defaultLimits, ...limits } });
}

async function expectLimit(call, limit) {
  await expect(call).rejects.toThrow(LimitError);
  await expect(call).rejects.toThrow(`limit of ${limit}`);
}

describe("a reply", () => {
  it.each([
    ["text", 200, "64 MiB", (client) => client.text({ path: "/" })],
    ["probe", 200, "4 KiB", (client) => client.text({ path: "/readyz", maxBytes: 4096 })],
    ["probe's refusal", 500, "4 KiB", (client) => client.text({ path: "/readyz", maxBytes: 4096 })],
    ["refusal", 403, "16 MiB", (client) => client.text({ path: "/" })],
    ["watch's refusal", 403, "16 MiB", (client) => client.stream({ path: "/" }).next()],
    ["line", 200, "16 MiB", (client) => client.resource(configMaps).watch({ resourceVersion: "1" }).next()],
    ["write's reply", 200, "16 MiB", (client) => client.resource(configMaps).patch(ref, {})],
    ["delete's reply", 200, "16 MiB", (client) => client.resource(configMaps).delete(ref)],
  ])("fails and hangs up if it is an endless %s", async (_, code, limit, call) => {
    let hungUp;
    const client = await clientOf((_, response) => (hungUp = pour(response.writeHead(code), () => filler)));
    await expectLimit(call(client), limit);
    await hungUp;
  });

  it("obeys maxBytes on a client with no limits", async () => {
    const client = new KubeClient({ server: await serve((_, response) => response.end("12345")) });
    expect(await client.text({ path: "/", maxBytes: 5 })).toBe("12345");
    await expectLimit(client.text({ path: "/", maxBytes: 4 }), "4 bytes");
  });

  it("is measured unpacked", async () => {
    const bomb = Buffer.concat(Array(1000).fill(gzipSync(Buffer.alloc(2 ** 20))));
    const client = await clientOf((_, response) =>
      response.writeHead(200, { "content-encoding": "gzip" }).end(bomb),
    );
    await expectLimit(client.text({ path: "/" }), "64 MiB");
  });

  it("is not parsed if it holds too much", async () => {
    const client = await clientOf(({ url }, response) =>
      response.writeHead(url === "/refused" ? 403 : 200).end(url === "/deep" ? nested(300) : emptyMaps(2e6)),
    );
    await expectLimit(client.request({ path: "/" }), "1,000,000 values");
    await expectLimit(client.stream({ path: "/deep" }).next(), "256 levels");
    await expect(client.request({ path: "/refused" })).rejects.toThrow("HTTP 403: [{},");
  });

  it("that is a long refusal keeps its reason and the start of its message", async () => {
    const status = JSON.stringify({ reason: "Invalid", message: "x".repeat(3e6), details: { causes: [] } });
    const client = await clientOf((_, response) => response.writeHead(422).end(status));
    const refusal = { code: 422, reason: "Invalid", message: "x".repeat(4096), details: undefined };
    await expect(client.text({ path: "/" })).rejects.toMatchObject(refusal);
  });

  it("shares one budget with the client's others, and gives its part back", async () => {
    const metrics = "x".repeat(60 * 2 ** 20);
    const client = await clientOf(({ url }, response) =>
      url === "/endless" ? pour(response, () => filler) : response.end(url === "/readyz" ? "ok" : metrics),
    );
    const calls = Array.from({ length: 24 }, (_, index) =>
      index % 2 ? client.text({ path: "/endless" }) : client.stream({ path: "/endless" }).next(),
    );
    const failures = Promise.all(calls.map((call) => call.catch((error) => error)));
    expect(await client.text({ path: "/readyz" })).toBe("ok");
    expect((await failures).filter((error) => !(error instanceof LimitError))).toEqual([]);
    expect((await failures).join()).toContain("limit of 96 MiB together");
    expect((await client.text({ path: "/metrics" })).length).toBe(metrics.length);
  });

  it("may hold the largest object that an API server takes, with every character escaped", async () => {
    const text = objectText("a", `"${"\\u003c".repeat(1.5 * 2 ** 20)}"`);
    const client = await clientOf((_, response) => response.end(eventText("ADDED", text)));
    const { value } = await client.resource(configMaps).watch({ resourceVersion: "1" }).next();
    expect(value.object.spec.length).toBe(1.5 * 2 ** 20);
  });
});

describe("a list", () => {
  const pagesOf = async (options, limits) =>
    (await clientOf((request, response) => sendPage(request, response, options), limits)).resource(
      configMaps,
    );

  it("of 500 objects of 1 MB arrives in smaller pages", { timeout: 120_000 }, async () => {
    const spec = `"${"x".repeat(1e6)}"`;
    const resource = await pagesOf({ count: 500, textOf: (index) => objectText(index, spec) });
    let whole = 0;
    for await (const { items } of resource.pages()) whole += items.filter((item) => item.spec).length;
    expect(whole).toBe(500);
  });

  it("arrives from a server that ignores the page size", { timeout: 120_000 }, async () => {
    const spec = JSON.stringify(Array(100).fill({ name: "a-usual-name" }));
    const resource = await pagesOf({
      count: 12_000,
      textOf: (index) => objectText(index, spec),
      ignoresLimit: true,
    });
    const items = await resource.list();
    expect(items.map(({ metadata }) => Number(metadata.name))).toEqual([...Array(12_000).keys()]);
    expect(items.some(excessOf)).toBe(false);
  });

  it("is parsed in parts if its objects together are large", async () => {
    const resource = await pagesOf({ count: 5, textOf: (index) => objectText(index, emptyMaps(190_000)) });
    const sizes = [];
    for await (const { items } of resource.pages()) sizes.push(items.length);
    expect(sizes).toEqual([2, 2, 1]);
  });

  it.each([
    ["2,000 objects", { maxObjects: 2000 }],
    ["1 MiB", { maxListBytes: 2 ** 20 }],
    ["1 MiB for one cluster", { maxCacheBytes: 2 ** 20 }],
  ])("with endless pages fails at %s", async (limit, limits) => {
    await expectLimit((await pagesOf({ count: Infinity, textOf: objectText }, limits)).list(), limit);
  });

  it("shares its room with the client's other lists, and gives it back", async () => {
    const textOf = (index) => objectText(index, `"${"x".repeat(10_000)}"`);
    const resource = await pagesOf({ count: 80, textOf }, { maxCacheBytes: 2 ** 20 });
    const lists = await Promise.allSettled([1, 2, 3, 4].map(() => resource.list({ pageSize: 2 })));
    expect(lists.some(({ reason }) => reason instanceof LimitError)).toBe(true);
    expect(await resource.list()).toHaveLength(80);
  });

  it("with endless empty pages fails", { timeout: 60_000 }, async () => {
    const client = await clientOf((_, response) => response.end('{"items":[],"metadata":{"continue":"x"}}'));
    await expectLimit(client.resource(configMaps).list(), "1,000 pages");
  });

  it("fails if even a page of one object never ends", async () => {
    const sizes = [];
    const handler = (request, response) => {
      sizes.push(Number(queryOf(request).get("limit")));
      pour(response, () => filler);
    };
    await expectLimit(
      (await clientOf(handler, { maxReplyBytes: 2 ** 20 })).resource(configMaps).list(),
      "1 MiB",
    );
    expect(sizes).toEqual([500, 100, 20, 4, 1]);
  });

  it("with a malformed item is a connection error", async () => {
    const resource = await pagesOf({
      count: 2,
      textOf: (index) => objectText("a", index ? "oops" : nested(300)),
    });
    await expect(resource.list()).rejects.toThrow("did not answer with JSON");
  });
});
