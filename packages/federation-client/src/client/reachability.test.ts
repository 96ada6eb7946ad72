import { once } from "node:events";
import { createServer } from "node:http";
import { expect, it, onTestFinished, vi } from "vitest";
import { routesOf, waitUntilReachable } from "./reachability.js";

const rules = [
  { host: "bare.example.com" },
  { host: "*.example.com", http: { paths: [{ path: "/a b" }, {}] } },
];

it("probes each path, or else the default backend", () => {
  expect(routesOf({ spec: { rules, defaultBackend: {} } })).toEqual([
    { host: "probe.example.com", path: "/a b" },
    { host: "probe.example.com", path: "/" },
  ]);
  expect(routesOf({ spec: { template: { spec: { rules: [rules[0]], defaultBackend: {} } } } })).toEqual([
    { path: "/" },
  ]);
});

it("refuses to pass without a request", async () => {
  await expect(waitUntilReachable({ spec: {} }, { address: "127.0.0.1" })).rejects.toThrow("no path");
});

it("sends the rule's host, and accepts only 200", async () => {
  let status = 302;
  const server = createServer(({ headers, url }, response) =>
    response.writeHead(status).end(headers.host + url),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const probe = (timeoutMs) =>
    waitUntilReachable({ spec: { rules } }, { address: "127.0.0.1", port: server.address().port, timeoutMs });
  await expect(probe(1000)).rejects.toThrow("status 302");
  status = 200;
  expect((await probe()).map(({ body }) => body)).toEqual(["probe.example.com/a%20b", "probe.example.com/"]);
});

it("probes many paths under one signal without Node's warning of a leak", async () => {
  const warn = vi.spyOn(process, "emitWarning");
  const server = createServer((_, response) => response.end());
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const paths = Array.from({ length: 20 }, (_, index) => ({ path: `/${index}` }));
  const { signal } = new AbortController();
  await waitUntilReachable(
    { spec: { rules: [{ http: { paths } }] } },
    { address: "127.0.0.1", port: server.address().port, signal },
  );
  expect(warn).not.toHaveBeenCalled();
});
