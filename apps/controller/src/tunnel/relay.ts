// Passes one request on, and its reply back. The gateway does this for a command, and the agent for the gateway.
import type { IncomingHttpHeaders, OutgoingHttpHeaders } from "node:http";
import type { Readable, Writable } from "node:stream";
import { wasDropped, type RawRequest, type ReplyHandler } from "@fedkit/kube-client";

/** An API server takes 3 MiB. */
const longestBodyBytes = 4 * 2 ** 20;

/**
 * Each time undici resumes, it reads up to 64 KiB more and copies all that it holds. So a pause must come only after
 * more than that has gone out, or its backlog would grow for as long as the reply lasts.
 */
const pauseAtBytes = 2 ** 18;

/** No credential is among them. */
const passedOn = /^(accept|accept-encoding|content-type|user-agent|impersonate-.*)$/;
const passedBack = /^(content-type|content-encoding|content-length|date|retry-after|warning)$/;

function only(names: RegExp, headers: IncomingHttpHeaders): Record<string, string | string[]> {
  const kept: Record<string, string | string[]> = {};
  for (const name in headers) if (headers[name] !== undefined && names.test(name)) kept[name] = headers[name];
  return kept;
}

/** The side that asks, over HTTP/1.1 or HTTP/2. */
export interface Caller {
  body: Readable;
  reply: Writable;
  /** Sends the status and the headers at once, as a watch needs. */
  beginReply(status: number, headers: OutgoingHttpHeaders): void;
  hasLeft(): boolean;
  breakOff(): void;
}

/** Answers as an API server would, so that clients show the message. */
export function refuse(caller: Caller, code: number, message: string): void {
  if (caller.hasLeft()) return;
  caller.beginReply(code, { "content-type": "application/json" });
  caller.reply.end(JSON.stringify({ kind: "Status", apiVersion: "v1", status: "Failure", code, message }));
}

/** Calls back with the whole body, unless the caller leaves or sends too much. */
export function readBody(caller: Caller, maxBytes: number, use: (body: Buffer) => void): void {
  const chunks: Buffer[] = [];
  let length = 0;
  // Node also ends the body of a request that is cut off, and a deletion without its body has no preconditions.
  const finish = () => caller.hasLeft() || use(Buffer.concat(chunks));
  const collect = (chunk: Buffer) => {
    chunks.push(chunk);
    length += chunk.length;
    if (length <= maxBytes) return;
    caller.body.off("data", collect).off("end", finish).pause();
    refuse(caller, 413, `The request is longer than ${maxBytes} bytes`);
  };
  caller.body.on("data", collect).on("end", finish);
}

export interface Destination {
  send(request: RawRequest, handler: ReplyHandler): void | Promise<void>;
  /** The message of the 502 that tells the caller why no reply came. */
  explain(error: Error): string;
}

export function relay(
  caller: Caller,
  { method, path, headers }: { method: string; path: string; headers: IncomingHttpHeaders },
  destination: Destination,
): void {
  const { reply } = caller;
  let state: "asking" | "replying" | "over" = "asking";
  function fail(error: Error) {
    // A client repeats a read whose connection was dropped, so it must see that as it is.
    if (state === "replying" || wasDropped(error)) caller.breakOff();
    else refuse(caller, 502, destination.explain(error));
    state = "over";
  }
  const handler: ReplyHandler = {
    onRequestStart(exchange) {
      const leave = () => state === "over" || exchange.abort(new Error("The caller has left"));
      if (caller.hasLeft()) leave();
      else reply.on("close", leave).on("drain", () => exchange.resume());
    },
    onResponseStart(_, status, replyHeaders) {
      if (status < 200 || caller.hasLeft()) return;
      state = "replying";
      caller.beginReply(status, only(passedBack, replyHeaders));
    },
    onResponseData(exchange, chunk) {
      if (reply.writable && !reply.write(chunk) && reply.writableLength >= pauseAtBytes) exchange.pause();
    },
    onResponseEnd() {
      state = "over";
      reply.end();
    },
    onResponseError: (_, error) => fail(error),
  };
  readBody(caller, longestBodyBytes, (body) => {
    const request = { method, path, headers: only(passedOn, headers), body: body.length > 0 ? body : null };
    void destination.send(request, handler)?.catch(fail);
  });
}
