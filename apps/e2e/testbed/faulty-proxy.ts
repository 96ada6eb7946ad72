import { once } from "node:events";
import { createServer } from "node:http";
import { Agent, request } from "node:https";
import { pipeline } from "node:stream";

const refusals = { throttle: 429, fail: 500 };

/** Stands between the controller and one API server. While `fault` is set, every other request suffers it. */
export class FaultyProxy {
  /** "throttle", "fail" or "dropReplies". */
  fault;
  /** The path of every DELETE that was passed on. */
  deletes = [];
  /** Awaited before each request is passed on. */
  onRequest;
  /** Each is told of every write that is passed on, as `{ method, path, headers, text }`. */
  writeListeners = [];
  #requests = 0;
  /** The path of each open watch, by its reply. */
  #watches = new Map();
  #forbidden;

  static async before({ server, certificateAuthority }) {
    const proxy = new FaultyProxy();
    proxy.upstream = { server, agent: new Agent({ ca: certificateAuthority, keepAlive: true }) };
    proxy.server = createServer((incoming, outgoing) => proxy.#serve(incoming, outgoing));
    // Closing an idle connection could break a request that no fault was meant for.
    proxy.server.keepAliveTimeout = 0;
    await once(proxy.server.listen(0, "127.0.0.1"), "listening");
    proxy.url = `http://127.0.0.1:${proxy.server.address().port}`;
    return proxy;
  }

  close() {
    this.server.close().closeAllConnections();
    this.upstream.agent.destroy();
  }

  /** Holds back the events of every open watch, until the returned function is called. */
  delayWatches() {
    const held = [...this.#watches.keys()];
    for (const outgoing of held) outgoing.cork();
    return () => held.forEach((outgoing) => outgoing.uncork());
  }

  /** Ends the matching watches, and answers 403 to matching paths until the returned function is called. */
  forbid(pattern) {
    this.#forbidden = pattern;
    for (const [outgoing, path] of this.#watches) if (pattern.test(path)) outgoing.destroy();
    return () => (this.#forbidden = undefined);
  }

  async #serve(incoming, outgoing) {
    const { method, url: path, headers } = incoming;
    if (this.#forbidden?.test(path)) return outgoing.writeHead(403).end("Forbidden");
    const fault = this.#requests++ % 2 === 0 ? this.fault : undefined;
    if (fault in refusals) return outgoing.writeHead(refusals[fault], { "retry-after": "1" }).end("No");

    if (this.onRequest) await this.onRequest(incoming);
    if (path.includes("watch=true"))
      this.#watches.set(
        outgoing.on("close", () => this.#watches.delete(outgoing)),
        path,
      );
    if (method === "DELETE") this.deletes.push(path);
    const { server, agent } = this.upstream;
    const { host, ...passed } = headers;
    const passedOn = request(server, { method, path, headers: passed, agent }, (reply) => {
      if (fault === "dropReplies") return outgoing.destroy();
      outgoing.writeHead(reply.statusCode, reply.headers).flushHeaders();
      pipeline(reply, outgoing, () => {});
    });
    passedOn.on("error", () => outgoing.destroy());
    outgoing.on("close", () => outgoing.writableFinished || passedOn.destroy());
    incoming.pipe(passedOn);
    if (method === "GET") return;
    let text = "";
    const tell = () => this.writeListeners.forEach((listener) => listener({ method, path, headers, text }));
    incoming.on("data", (chunk) => (text += chunk)).on("end", tell);
  }
}
