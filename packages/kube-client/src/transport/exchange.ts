import type { Writable } from "node:stream";
import { createGunzip, type Gunzip } from "node:zlib";
import type { Dispatcher } from "undici";
import type { Carrier } from "../auth/access.js";
import { formatBytes } from "../limits/limits.js";
import { ReplyBuffer, type BufferBudget } from "./reply-buffer.js";

type Controller = Dispatcher.DispatchController;

export interface Reply {
  statusCode: number;
  headers: Record<string, string | string[] | undefined>;
  /** Empty if the body goes to a stream. */
  text: string;
}

export interface ReplyLimits {
  budget: BufferBudget;
  maxBytes: number;
  maxRefusalBytes: number;
}

/** A small reply can unpack to any size, so this holds even for a client with no limits. */
const maxUnpackedBytes = 256 * 2 ** 20;

/** One HTTP request and its reply. It makes no stream of its own, which for a small reply is most of the cost. */
export class Exchange implements Dispatcher.DispatchHandler {
  readonly #stream: Writable | undefined;
  readonly #reply: Reply = { statusCode: 0, headers: {}, text: "" };
  readonly #limits: ReplyLimits;
  #body: ReplyBuffer | undefined;
  #gunzip: Gunzip | undefined;
  #promised: { resolve(reply: Reply): void; reject(error: Error): void } | undefined;
  #controller: Controller | undefined;
  #abortReason: Error | undefined;
  #isOver = false;

  /** With a `stream`, a success resolves at once, and its body goes there. */
  constructor(limits: ReplyLimits, stream?: Writable) {
    this.#limits = limits;
    this.#stream = stream;
  }

  /** Whether the server has started to reply. */
  get hasReplyBegun(): boolean {
    return this.#reply.statusCode >= 200;
  }

  send(pool: Carrier, options: Dispatcher.DispatchOptions): Promise<Reply> {
    return new Promise((resolve, reject) => {
      this.#promised = { resolve, reject };
      pool.dispatch(options, this);
    });
  }

  /** A request that is still connecting is never sent. */
  abort(reason?: Error): void {
    if (this.#gunzip) this.#discard();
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
    if (!this.#sink) {
      this.#body = this.#newBuffer();
      return;
    }
    this.#sink.on("drain", () => controller.resume());
    this.#promised?.resolve(this.#reply);
  }

  onResponseData(controller: Controller, chunk: Buffer): void {
    if (!this.#sink) this.#body?.append(chunk);
    else if (!this.#sink.write(chunk)) controller.pause();
  }

  onResponseEnd(): void {
    this.#isOver = true;
    this.#sink?.end();
    const body = this.#body?.take();
    if (body?.length && this.#reply.headers["content-encoding"] === "gzip") this.#unpack(body);
    else this.#finish(body);
  }

  onResponseError(_controller: Controller, error: Error): void {
    this.#isOver = true;
    this.#sink?.destroy(error);
    this.#fail(error);
  }

  #newBuffer(): ReplyBuffer {
    const { budget, maxBytes, maxRefusalBytes } = this.#limits;
    return new ReplyBuffer(budget, this.#reply.statusCode < 300 ? maxBytes : maxRefusalBytes, (error) => {
      this.#fail(error);
      // Another reply's bytes may have caused this, and undici's connections share one parser.
      queueMicrotask(() => this.abort(error));
    });
  }

  #unpack(packed: Buffer) {
    let unpackedBytes = 0;
    const maxBytes = Number.isFinite(this.#limits.maxBytes) ? Infinity : maxUnpackedBytes;
    this.#gunzip = createGunzip({ chunkSize: 64 * 1024 })
      .on("data", (chunk: Buffer) => {
        unpackedBytes += chunk.length;
        if (unpackedBytes > maxBytes) this.#fail(new Error(`it unpacks to over ${formatBytes(maxBytes)}`));
        else this.#body?.append(chunk);
      })
      .on("end", () => this.#finish(this.#body?.take()))
      .on("error", (error) => this.#fail(error))
      .end(packed);
  }

  #fail(error: Error) {
    this.#discard();
    this.#promised?.reject(error);
  }

  #discard() {
    this.#gunzip?.destroy();
    this.#body?.take();
    this.#body = undefined;
  }

  #finish(body: Buffer | undefined) {
    this.#reply.text = body?.toString() ?? "";
    // undici frees the connection in an immediate. A request that followed any sooner would open another.
    queueMicrotask(() => setImmediate(() => this.#promised?.resolve(this.#reply)));
  }

  get #sink(): Writable | undefined {
    const { statusCode } = this.#reply;
    return statusCode >= 200 && statusCode < 300 ? this.#stream : undefined;
  }
}
