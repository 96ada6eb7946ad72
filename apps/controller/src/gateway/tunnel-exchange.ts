import type { ClientHttp2Session, ClientHttp2Stream, OutgoingHttpHeaders } from "node:http2";
import type { RawRequest, ReplyHandler } from "@fedkit/kube-client";
import { cancel } from "../tunnel/session.js";

/** With this code, a client repeats a read, as it does when a direct connection is dropped. */
const dropped = () => Object.assign(new Error("the agent broke off"), { code: "ECONNRESET" });

/** One request through a tunnel, as undici's handlers expect it. */
export class TunnelExchange {
  aborted = false;
  paused = false;
  reason: Error | null = null;
  readonly #request: RawRequest;
  readonly #handler: ReplyHandler;
  readonly #onOver: () => void;
  #stream: ClientHttp2Stream | undefined;
  #isOver = false;

  constructor(request: RawRequest, handler: ReplyHandler, onOver: () => void) {
    this.#request = request;
    this.#handler = handler;
    this.#onOver = onOver;
  }

  /** From here on the handler can abort it, even while it waits for a tunnel. */
  begin(): void {
    this.#handler.onRequestStart?.(this, undefined);
  }

  send(session: ClientHttp2Session): void {
    if (this.#isOver) return;
    const { method, path, headers, body } = this.#request;
    const handler = this.#handler;
    let stream: ClientHttp2Stream;
    try {
      const all = { ":method": method, ":path": path, ...(headers as OutgoingHttpHeaders) };
      stream = this.#stream = session.request(all, { endStream: !body });
    } catch (error) {
      this.abort(error as Error);
      return;
    }
    let hasReply = false;
    stream
      .on("response", (replyHeaders) => {
        hasReply = true;
        if (!this.#isOver) handler.onResponseStart?.(this, replyHeaders[":status"] ?? 502, replyHeaders);
        // Node defers this event, so a stream that flowed already could give its data first.
        stream.on("data", (chunk: Buffer) => this.#isOver || handler.onResponseData?.(this, chunk));
      })
      // Node ends a stream that is cut off too.
      .on(
        "end",
        () =>
          hasReply &&
          !stream.rstCode &&
          !session.destroyed &&
          this.#finish() &&
          handler.onResponseEnd?.(this, {}),
      )
      .on("error", () => this.abort(dropped()))
      .on("close", () => this.#isOver || this.abort(dropped()));
    if (body) stream.end(body);
  }

  abort(reason: Error): void {
    if (!this.#finish()) return;
    [this.aborted, this.reason] = [true, reason];
    if (this.#stream) cancel(this.#stream.resume());
    this.#handler.onResponseError?.(this, reason);
  }

  pause(): void {
    this.paused = true;
    this.#stream?.pause();
  }

  resume(): void {
    this.paused = false;
    this.#stream?.resume();
  }

  /** False if it was over already. */
  #finish(): boolean {
    if (this.#isOver) return false;
    this.#isOver = true;
    this.#onOver();
    return true;
  }
}
