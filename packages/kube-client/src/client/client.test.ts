import { getEventListeners, once } from "node:events";
import { CancelledError } from "@fedkit/wait-utils";
import { expect, it, vi } from "vitest";
import { configMaps, serve } from "../../test/servers.js";
import { ApiError, InputError, KubeClient } from "../index.js";

it("waits out a 429 and tries again", async () => {
  const answers = [429, 429, 200];
  const server = await serve((_, response) =>
    response.writeHead(answers.shift(), { "retry-after": "0.01" }).end("{}"),
  );
  expect(await new KubeClient({ server }).request({ method: "POST", path: "/", body: {} })).toEqual({});
  expect(answers).toEqual([]);
});

it("repeats a read after a dropped connection, but not a write", async () => {
  const seen = [];
  const server = await serve(({ method }, response) =>
    seen.push(method) === 2 ? response.end("ok") : response.destroy(),
  );
  const client = new KubeClient({ server });
  expect(await client.text({ path: "/" })).toBe("ok");
  await expect(client.text({ method: "POST", path: "/", body: {} })).rejects.toThrow("Can't reach");
  expect(seen).toEqual(["GET", "GET", "POST"]);
});

it("reads credentials once for concurrent calls, and again after a 401", async () => {
  let valid = "first";
  const server = await serve(({ headers }, response) =>
    response.writeHead(headers.token === valid ? 200 : 401).end("1"),
  );
  const credentials = vi.fn(async () => ({ headers: { token: valid } }));
  const client = new KubeClient({ server, credentials });
  await Promise.all([1, 2, 3].map(() => client.request({ path: "/" })));
  expect(credentials).toHaveBeenCalledTimes(1);
  valid = "second";
  expect(await client.request({ path: "/" })).toBe(1);
});

it("says that a port speaks no TLS", async () => {
  const server = (await serve(() => {})).replace("http:", "https:");
  await expect(new KubeClient({ server }).text({ path: "/" })).rejects.toThrow(/does not speak TLS$/);
});

it("tells a deadline from a cancellation", async () => {
  const client = new KubeClient({ server: await serve(() => {}) });
  await expect(client.text({ path: "/", timeoutMs: 20 })).rejects.toMatchObject({ timedOut: true });
  await expect(client.text({ path: "/", signal: AbortSignal.timeout(20) })).rejects.toThrow(CancelledError);
});

it("explains answers that are not from an API server", async () => {
  const server = await serve(({ url }, response) =>
    response.writeHead(url === "/" ? 502 : 200).end("<p>\n Hello"),
  );
  const client = new KubeClient({ server });
  await expect(client.request({ path: "/" })).rejects.toEqual(new ApiError(502, "<p> Hello"));
  await expect(client.resource(configMaps).list()).rejects.toThrow("Is it a Kubernetes API server?");
});

it("keeps names inside their path segment, under the server's prefix", async () => {
  const server = await serve(({ url }, response) =>
    response.end(JSON.stringify({ metadata: { name: url } })),
  );
  const resource = new KubeClient({ server: `${server}/k8s/` }).resource(configMaps);
  const { metadata } = await resource.get({ namespace: "a", name: "b?watch=1#" });
  expect(metadata.name).toBe("/k8s/api/v1/namespaces/a/configmaps/b%3Fwatch%3D1%23");
  for (const name of ["", "..", "../secrets/x", "a%2Fb"]) {
    await expect(resource.delete({ namespace: "a", name })).rejects.toThrow(InputError);
  }
  await expect(resource.deleteCollection({ namespace: "" })).rejects.toThrow(InputError);
});

it("takes an address with no scheme as https, and hides a bad one's password", () => {
  expect(new KubeClient({ server: "example.test:6443" }).server).toBe("https://example.test:6443");
  expect(() => new KubeClient({ server: "a", proxyUrl: "ftp://me:hunter2@proxy" })).toThrow('"ftp://proxy"');
});

it("sends one request after another over one connection", async () => {
  const server = await serve(({ socket }, response) => response.end(String(socket.remotePort)));
  const client = new KubeClient({ server });
  const ports = new Set();
  for (let count = 0; count < 5; count++) ports.add(await client.text({ path: "/" }));
  expect(ports.size).toBe(1);
});

it("leaves no listener on the caller's signal, and sends nothing once it has aborted", async () => {
  const answer = vi.fn((_, response) => response.end("1"));
  const client = new KubeClient({ server: await serve(answer) });
  const { signal } = new AbortController();
  await expect(client.text({ path: "/", signal: AbortSignal.abort() })).rejects.toThrow(CancelledError);
  await client.text({ path: "/", signal });
  expect(getEventListeners(signal, "abort")).toEqual([]);
  expect(answer).toHaveBeenCalledTimes(1);
});

it("keeps the token out of a refusal that quotes it", async () => {
  const server = await serve(({ headers }, response) =>
    response.writeHead(403).end(`Who is ${headers.authorization}?`),
  );
  const client = new KubeClient({
    server,
    credentials: () => ({ headers: { Authorization: "Bearer marker-token" } }),
  });
  await expect(client.text({ path: "/" })).rejects.toThrow("HTTP 403: Who is Bearer [redacted]?");
});

it("streams more than it buffers, with characters split between chunks, and hangs up when the reader leaves", async () => {
  const line = "€".repeat(50_000);
  let closed;
  const server = await serve((_, response) => {
    closed = once(response, "close");
    response.write(`"${line}"\n`.repeat(20));
  });
  const lines = [];
  for await (const each of new KubeClient({ server }).stream({ path: "/" }))
    if (lines.push(each) === 20) break;
  expect(new Set(lines)).toEqual(new Set([line]));
  await closed;
});

it("fails a stream that is cut, or outlasts its deadline", async () => {
  const server = await serve(({ url }, response) =>
    response.write("1\n", () => url === "/cut" && response.destroy()),
  );
  const read = async (request) => {
    for await (const line of new KubeClient({ server }).stream(request)) expect(line).toBe(1);
  };
  await expect(read({ path: "/cut" })).rejects.toMatchObject({ name: "ConnectionError", timedOut: false });
  await expect(read({ path: "/", timeoutMs: 100 })).rejects.toMatchObject({ timedOut: true });
});
