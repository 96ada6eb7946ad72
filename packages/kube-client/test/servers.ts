import { once } from "node:events";
import { createServer as createHttpServer } from "node:http";
import { connect, createServer } from "node:net";
import { onTestFinished } from "vitest";

export const configMaps = {
  group: "",
  version: "v1",
  kind: "ConfigMap",
  plural: "configmaps",
  namespaced: true,
};

/** Listens on loopback until the test ends, and returns the port. */
export async function listen(server) {
  const sockets = new Set();
  server.on("connection", (socket) => sockets.add(socket.on("error", () => {})));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return server.address().port;
}

export async function serve(handler) {
  return `http://127.0.0.1:${await listen(createHttpServer(handler))}`;
}

export function splice(client, port) {
  const upstream = connect(port, "127.0.0.1").on("error", () => client.destroy());
  client.on("close", () => upstream.destroy());
  client.pipe(upstream).pipe(client);
  return upstream;
}

/** A TCP relay whose open connections can be made to go silent. */
export async function relayTo(server) {
  const links = [];
  const port = await listen(
    createServer((client) => links.push([client, splice(client, new URL(server).port)])),
  );
  const silence = () => links.splice(0).forEach((link) => link.forEach((socket) => socket.unpipe()));
  return { server: `https://127.0.0.1:${port}`, silence };
}

export function runCache(cache) {
  const stop = new AbortController();
  const running = cache.run({ signal: stop.signal });
  onTestFinished(() => {
    stop.abort();
    return running;
  });
  return cache.whenSynced();
}
