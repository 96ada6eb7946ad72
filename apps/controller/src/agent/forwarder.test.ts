import { once } from "node:events";
import { connect, constants } from "node:http2";
import { connect as connectTcp, createServer } from "node:net";
import { text } from "node:stream/consumers";
import { expect, it, onTestFinished } from "vitest";
import { serveTunnel } from "./forwarder.js";

/** The gateway's end of a tunnel to an agent whose member answers as `answer` does. */
async function tunnelTo(
  answer = (_, handler) => (handler.onResponseStart({}, 200, {}), handler.onResponseEnd()),
) {
  const forwarded = [];
  const member = {
    forward: async (request, handler) => void (forwarded.push(request), answer(request, handler)),
  };
  const server = createServer((socket) => serveTunnel(socket, member, { name: "key" }).on("error", () => {}));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const session = connect("https://agent", {
    createConnection: () => connectTcp(server.address().port, "127.0.0.1"),
  });
  onTestFinished(() => void (session.destroy(), server.close()));
  return { session, forwarded };
}

it("passes on no credential, and no other host", async () => {
  const { session, forwarded } = await tunnelTo();
  const headers = {
    ":authority": "other.test",
    authorization: "Bearer a",
    cookie: "b",
    "impersonate-user": "c",
  };
  await text(session.request({ ":path": "/api", ...headers }));
  expect(forwarded).toEqual([
    { method: "GET", path: "/api", headers: { "impersonate-user": "c" }, body: null },
  ]);
});

it("forwards no deletion that was cut off before its preconditions", async () => {
  const { session, forwarded } = await tunnelTo();
  const [cutting, target] = [
    new AbortController(),
    { ":method": "DELETE", ":path": "/api/v1/namespaces/shop" },
  ];
  session.request(target, { endStream: false, signal: cutting.signal }).on("error", () => {});
  await text(session.request({ ":path": "/before" }));
  cutting.abort();
  await text(session.request({ ":path": "/between" }));
  await text(session.request({ ":path": "/after" }));
  expect(forwarded.map(({ path }) => path)).toEqual(["/before", "/between", "/after"]);
});

it("does not tell the host the member's address", async () => {
  const refused = Object.assign(new Error("connect ECONNREFUSED 10.1.2.3:6443"), { code: "ECONNREFUSED" });
  const { session } = await tunnelTo((_, handler) => handler.onResponseError({}, refused));
  expect(JSON.parse(await text(session.request({ ":path": "/api" })))).toMatchObject({
    code: 502,
    message: "its agent can't reach the API server (ECONNREFUSED)",
  });
});

it("lets no reply that was cut off pass for a whole one", async () => {
  const { session } = await tunnelTo((_, handler) => {
    handler.onResponseStart({}, 200, {});
    handler.onResponseError({}, new Error("lost"));
  });
  const stream = session.request({ ":path": "/api" });
  await expect(text(stream)).rejects.toThrow();
  expect(stream.rstCode).toBe(constants.NGHTTP2_INTERNAL_ERROR);
});
