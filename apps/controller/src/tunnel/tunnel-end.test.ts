import { once } from "node:events";
import { connect, performServerHandshake } from "node:http2";
import { connect as connectTcp, createServer } from "node:net";
import { poll } from "@fedkit/wait-utils";
import { expect, it, onTestFinished, vi } from "vitest";
import { TunnelEnd } from "./tunnel-end.js";

async function listen(onConnection) {
  const server = createServer(onConnection).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close());
  return () => connectTcp(server.address().port, "127.0.0.1");
}

/** An end that answers one request, through a relay that `freeze` stops. */
async function answering() {
  const link = [];
  let end;
  const dialEnd = await listen((socket) => (end = new TunnelEnd(socket, performServerHandshake(socket))));
  const dialRelay = await listen((socket) => {
    link.push(socket, dialEnd());
    link[0].pipe(link[1]).pipe(link[0]);
    for (const each of link) each.on("error", () => {});
  });
  const peer = connect("http://agent", {
    createConnection: dialRelay,
    settings: { initialWindowSize: 2 ** 30 },
  });
  peer.on("error", () => {});
  onTestFinished(() => [peer, ...link].forEach((each) => each.destroy()));
  await Promise.all([poll(() => end), once(peer, "localSettings")]);
  peer.setLocalWindowSize(2 ** 30);
  peer.request({ ":path": "/" }).on("error", () => {});
  const [stream] = await once(end.session, "stream");
  stream.on("error", () => {}).respond();
  return { end, stream, freeze: () => link.forEach((socket) => socket.unpipe()) };
}

function waitForAnswer(end) {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => vi.useRealTimers());
  end.checkAlive();
  return () => vi.runAllTimers();
}

it.for([
  ["is open", () => {}],
  ["is closing", (session) => session.close()],
  ["has been destroyed", (session) => session.destroy()],
])("ends a frozen link in the middle of a write, when its session %s", async ([, change]) => {
  const { end, stream, freeze } = await answering();
  freeze();
  stream.write(Buffer.alloc(2 ** 26));
  await poll(() => end.session.socket.bytesWritten > 2 ** 25);
  change(end.session);
  waitForAnswer(end)();
  expect(await end.ended).toBe("it has gone silent");
});

it("keeps a link that answers", async () => {
  const { end } = await answering();
  const letTimePass = waitForAnswer(end);
  await new Promise((resolve) => end.session.ping(resolve));
  letTimePass();
  expect(end.isOpen).toBe(true);
});
