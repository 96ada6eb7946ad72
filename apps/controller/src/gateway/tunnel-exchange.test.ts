import { connect, performServerHandshake } from "node:http2";
import { Duplex, PassThrough } from "node:stream";
import { expect, it, onTestFinished } from "vitest";
import { TunnelExchange } from "./tunnel-exchange.js";

/** A session that is handed its bytes from within JavaScript, so that Node runs no deferred event between two frames. */
function sessionAnswering(body: string) {
  const [there, back] = [new PassThrough(), new PassThrough()];
  const server = performServerHandshake(Duplex.from({ readable: there, writable: back }));
  server.on("stream", (stream) => {
    stream.respond({ ":status": 200 });
    stream.end(body);
  });
  const createConnection = () => Duplex.from({ readable: back, writable: there });
  const client = connect("https://agent", { createConnection });
  onTestFinished(() => [client, server].forEach((session) => session.on("error", () => undefined).destroy()));
  return client;
}

it.each([
  ["ok", ["200", "ok"]],
  ["", ["200"]],
])("gives the status before the body %j, although both arrive at once", async (body, expected) => {
  const seen: string[] = [];
  await new Promise((resolve, reject) => {
    const exchange = new TunnelExchange(
      { method: "GET", path: "/readyz" },
      {
        onResponseStart: (_, status) => void seen.push(String(status)),
        onResponseData: (_, chunk) => void seen.push(chunk.toString()),
        onResponseEnd: resolve,
        onResponseError: (_, error) => reject(error),
      },
      () => undefined,
    );
    exchange.send(sessionAnswering(body));
  });
  expect(seen).toEqual(expected);
});
