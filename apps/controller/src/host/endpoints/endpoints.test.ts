import { once } from "node:events";
import { createServer } from "node:http";
import { builtInTypes } from "@fedkit/kube-client";
import { expect, it, onTestFinished, vi } from "vitest";
import { memoryFleet } from "../../../test/memory-fleet.js";
import { signatureOf } from "../notices/signature.js";
import { Endpoints, administrator } from "./endpoints.js";

async function serve(answer = (_request, response) => response.end("ok")) {
  const served = { requests: [], connections: 0 };
  const server = createServer((request, response) => {
    served.requests.push(request);
    answer(request, response);
  }).on("connection", () => served.connections++);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  return Object.assign(served, { close, url: `http://127.0.0.1:${server.address().port}` });
}

/** The first endpoint is named "e", and may have the Secret "e". */
async function clientOf(first, ...others) {
  const { tasks, context, host, clock } = await memoryFleet();
  const { settings, federation } = context;
  settings.set({ ...settings.current, endpoints: [{ name: "e", ...first }, ...others] });
  const endpoints = new Endpoints(tasks, context);
  return {
    clock,
    /** Resolves with the reply, or the failure's message. */
    ask: (request) =>
      endpoints.request({ endpoint: "e", namespace: "shop", ...request }).catch(({ message }) => message),
    async store(values) {
      const data = Object.entries(values).map(([key, text]) => [key, Buffer.from(text).toString("base64")]);
      const secrets = host.resource(builtInTypes.secrets);
      secrets.put({ metadata: federation.systemRef("e"), data: Object.fromEntries(data) });
      await clock.advance(5000);
    },
  };
}
const withSecret = { secretRef: { name: "e" }, namespaces: ["shop"] };

it("stays below the endpoint's URL, keeps its query, and uses one connection", async () => {
  const server = await serve();
  const { ask } = await clientOf({ url: `${server.url}/base/?tenant=a` });
  for (const path of [undefined, "/x?q=1", "a b/é"]) {
    expect(await ask({ path })).toMatchObject({ status: 200, text: "ok" });
    await new Promise(setImmediate);
  }
  for (const path of ["../x", "/a/%2e%2e/%2E./x", "//x", "/a\r\nx: y", "?tenant=b"])
    expect(await ask({ path })).toMatch(/^The endpoint "e" (has no such path|sets a parameter)/);
  expect([server.requests.map(({ url }) => url), server.connections]).toEqual([
    ["/base/?tenant=a", "/base/x?tenant=a&q=1", "/base/a%20b/%C3%A9?tenant=a"],
    1,
  ]);
});

it("follows no redirect", async () => {
  const server = await serve((_request, response) => response.writeHead(307, { location: "/other" }).end());
  const { ask } = await clientOf({ url: server.url });
  expect([(await ask()).status, server.requests.length]).toEqual([307, 1]);
});

it("limits a reply's size, and needs no end to a body that it drops", async () => {
  const server = await serve(({ url }, response) =>
    response.write(url === "/" ? Buffer.alloc(2 ** 21) : "x"),
  );
  const { ask } = await clientOf({ url: server.url });
  expect(await ask()).toBe('The endpoint "e" sent a reply of over 1 MiB');
  for (const path of ["", "/slow"])
    expect(await ask({ path, ignoresBody: true })).toMatchObject({ status: 200 });
});

it("lets slow calls delay no other endpoint or namespace, and gives up on them", async () => {
  const server = await serve(({ url }, response) => url === "/slow" || response.end());
  const { ask, clock } = await clientOf({ url: server.url }, { name: "other", url: server.url });
  const slow = Array.from({ length: 50 }, () => ask({ path: "/slow" }));
  await vi.waitFor(() => expect(server.requests).toHaveLength(32), 20_000);
  expect([await ask({ endpoint: "other" }), await ask({ namespace: "blog" })]).toMatchObject([
    { status: 200 },
    { status: 200 },
  ]);
  await clock.advance(10_000);
  expect(new Set(await Promise.all(slow))).toEqual(new Set(['The endpoint "e" did not answer in 10s']));
  expect(await ask()).toMatchObject({ status: 200 });
});

it("takes a Secret as people make it, and follows its changes", async () => {
  const server = await serve();
  const { ask, store } = await clientOf(withSecret);
  expect(await ask()).toMatch(/"e" does not exist. It must be in the namespace kube-federation-system/);
  const url = `${server.url}/hook\n`;
  const basic = `Basic ${btoa("ann:p@ss ")}`;
  for (const [values, authorization] of [
    [{ url, token: "one\n" }, "Bearer one"],
    [{ url, token: "Bearer two\r\n" }, "Bearer two"],
    [{ url, username: "ann\n", password: "p@ss \n" }, basic],
    [{ url: url.replace("//", "//ann:p%40ss%20@") }, basic],
    [{ url }, undefined],
  ]) {
    await store(values);
    await ask();
    const { url: path, headers } = server.requests.pop();
    expect([path, headers.authorization]).toEqual(["/hook", authorization]);
  }
});

it("names what is wrong without showing any of the Secret", async () => {
  const server = await serve((request) => request.socket.end("hunter2 is no HTTP\r\n\r\n"));
  const closed = await serve();
  closed.close();
  const { ask, store } = await clientOf(withSecret);
  const url = `${server.url}/hunter2`;
  for (const [values, problem] of [
    [{ URL: url }, "has a Secret with none of the keys url, token"],
    [{ token: "hunter2" }, "has no url"],
    [{ url: "file:///hunter2" }, "has a url that is not HTTP or HTTPS"],
    [{ url, token: "hunter2\nx: y" }, "has a token with characters"],
    [{ url, token: "hunter2", password: "hunter2" }, "has both a token"],
    [{ url, "ca.crt": "hunter2" }, "has a CA that is not a certificate"],
    [{ url, signingKey: "whsec_hunter2!" }, "has a signingKey that is not base64"],
    [{ url, signingkey: "hunter2" }, "has a Secret whose key signingKey is spelt differently"],
    [{ url }, "can't be reached"],
    [{ url: `${closed.url}/hunter2` }, "can't be reached (ECONNREFUSED)"],
  ]) {
    await store(values);
    const message = await ask();
    expect(message).toContain(`The endpoint "e" ${problem}`);
    expect(message).not.toMatch(/hunter2|127/);
  }
});

it("sends a Secret's credentials only for a listed namespace and the administrator", async () => {
  const server = await serve();
  const { ask, store } = await clientOf({ url: server.url, ...withSecret });
  await store({ token: "t" });
  expect([await ask({ namespace: "blog" }), await ask({ endpoint: "x", namespace: administrator })]).toEqual([
    'The endpoint "e" does not list the namespace "blog"',
    'The KubeFedConfig has no endpoint "x"',
  ]);
  expect([server.requests.length, (await ask({ namespace: administrator })).status]).toEqual([0, 200]);
});

it("signs as the example of Standard Webhooks does", () => {
  const key = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw";
  expect(signatureOf(key, "msg_p5jXN8AQM9LWM0D4loKWxJek", "1614265330", '{"test": 2432232314}')).toBe(
    "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=",
  );
});
