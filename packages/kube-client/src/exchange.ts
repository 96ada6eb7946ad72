import type { Writable } from "node:stream";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import type { Dispatcher } from "undici";

type Controller = Dispatcher.DispatchController;

export interface Reply {
  statusCode: number;
  headers: Record<string, string | string[] | undefined>;
  /** Empty if the body goes to a stream. */
  text: string;
}

/** A small reply can unpack to any size. */
const maxUnpackedBytes = 256 * 2 ** 20;

const unpack = (body: Buffer) => promisify(gunzip)(body, { maxOutputLength: maxUnpackedBytes });

/** One HTTP request and its reply. It makes no stream of its own, which for a small reply is most of the cost. */
export class Exchange implements Dispatcher.DispatchHandler {
  readonly #stream: Writable | undefined;
  readonly #reply: Reply = { statusCode: 0, headers: {}, text: "" };
  readonly #chunks: Buffer[] = [];
  #promised: { resolve(reply: Reply): void; reject(error: Error): void } | undefined;
  #controller: Controller | undefined;
  #abortReason: Error | undefined;
  #isOver = false;

  /** With a `stream`, a success resolves at once, and its body goes there. */
  constructor(stream?: Writable) {
    this.#stream = stream;
  }

  /** Whether the server has started to reply. */
  get hasReplyBegun(): boolean {
    return this.#reply.statusCode >= 200;
  }

  send(pool: Dispatcher, options: Dispatcher.DispatchOptions): Promise<Reply> {
    return new Promise((resolve, reject) => {
      this.#promised = { resolve, reject };
      pool.dispatch(options, this);
    });
  }

  /** A request that is still connecting is never sent. */
  abort(reason?: Error): void {
    if (this.#isOver) return;
    this.#abortReason = reason ?? new Error("The reply is no longer wanted");
    this.#controller?.abort(this.#abortReason);
  }

  onRequestStart(controller: Controller): void {
    this.#controller = controller;
    if (this.#abortReason) controller.abort(this.#abortReason);
  }

  onResponseStart(controller: Controller, statusCode: number, headers: Reply["headers"]): void {
    this.#reply.statusCode = statusCode;
    this.#reply.headers = headers;
    if (!this.#sink) return;
    this.#sink.on("drain", () => controller.resume());
    this.#promised?.resolve(this.#reply);
  }

  onResponseData(controller: Controller, chunk: Buffer): void {
    if (!this.#sink) this.#chunks.push(chunk);
    else if (!this.#sink.write(chunk)) controller.pause();
  }

  onResponseEnd(): void {
    this.#isOver = true;
    this.#sink?.end();
    const body = Buffer.concat(this.#chunks);
    if (this.#reply.headers["content-encoding"] !== "gzip" || body.length === 0) {
      this.#finish(body);
      return;
    }
    unpack(body).then(
      (unpacked) => this.#finish(unpacked),
      (error: unknown) => this.#promised?.reject(error as Error),
    );
  }

  onResponseError(_controller: Controller, error: Error): void {
    this.#isOver = true;
    this.#sink?.destroy(error);
    this.#promised?.reject(error);
  }

  #finish(body: Buffer) {
    this.#reply.text = body.toString();
    // undici frees the connection in an immediate. A request that followed any sooner would open another.
    queueMicrotask(() => setImmediate(() => this.#promised?.resolve(this.#reply)));
  }

  get #sink(): Writable | undefined {
    const { statusCode } = this.#reply;
    return statusCode >= 200 && statusCode < 300 ? this.#stream : undefined;
  }
}
