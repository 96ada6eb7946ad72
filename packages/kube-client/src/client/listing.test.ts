import { gzipSync } from "node:zlib";
import { expect, it } from "vitest";
import { configMaps, serve } from "../../test/servers.js";
import { KubeClient } from "../index.js";

const names = Array.from({ length: 250 }, (_, index) => `item-${index}`);

/** Lists from a server whose pages of more than `largest` objects begin, and then meet `mishap`. */
async function listOver({ largest, mishap, timeoutMs }) {
  const limits = [];
  const server = await serve(({ url }, response) => {
    const query = new URLSearchParams(url.split("?")[1]);
    const [start, limit] = [Number(query.get("continue")), Number(query.get("limit"))];
    limits.push(limit);
    const items = names.slice(start, start + limit).map((name) => ({ metadata: { name } }));
    const metadata = { continue: start + limit < names.length ? String(start + limit) : "" };
    if (limit > largest) response.write('{"items":[', () => mishap(response));
    else response.end(JSON.stringify({ metadata, items }));
  });
  const listed = await new KubeClient({ server })
    .resource(configMaps)
    .list({ timeoutMs })
    .then(
      (items) => items.map(({ metadata }) => metadata.name),
      (error) => error.name,
    );
  return { listed, limits };
}

it("asks for smaller pages when one does not end in time", async () => {
  const { listed, limits } = await listOver({ largest: 100, mishap: () => {}, timeoutMs: 3000 });
  expect(listed).toEqual(names);
  expect(limits.slice(0, 2)).toEqual([500, 100]);
});

it("asks for smaller pages when one is cut off, down to a single object", async () => {
  const mishap = (response) => response.socket.end();
  expect(await listOver({ largest: 100, mishap })).toEqual({ listed: names, limits: [500, 100, 100, 100] });
  expect(await listOver({ largest: 0, mishap })).toEqual({
    listed: "ConnectionError",
    limits: [500, 100, 20, 4, 1],
  });
});

it("takes a list with no items field as empty", async () => {
  const server = await serve((_, response) => response.end('{"kind":"ConfigMapList","metadata":{}}'));
  expect(await new KubeClient({ server }).resource(configMaps).list()).toEqual([]);
});

it("unpacks a refusal too, and reports a damaged answer", async () => {
  const server = await serve(({ url }, response) =>
    response
      .writeHead(url === "/refused" ? 403 : 200, { "content-encoding": "gzip" })
      .end(url === "/refused" ? gzipSync('{"message":"not yours"}') : "not gzip"),
  );
  const client = new KubeClient({ server });
  await expect(client.text({ path: "/refused" })).rejects.toThrow("not yours");
  await expect(client.text({ path: "/" })).rejects.toMatchObject({ name: "ConnectionError" });
});

it("does not ask for a compressed stream", async () => {
  const server = await serve(({ headers }, response) => response.end(JSON.stringify(headers)));
  const { value } = await new KubeClient({ server }).stream({ path: "/" }).next();
  expect(value).not.toHaveProperty("accept-encoding");
});
