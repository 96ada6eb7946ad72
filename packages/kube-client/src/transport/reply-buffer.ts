import { LimitError } from "../errors/errors.js";
import { formatBytes } from "../limits/limits.js";

const empty = Buffer.alloc(0);

/** Smaller buffers are not counted together, which spares ordinary replies the cost. */
const countedBytes = 64 * 1024;

/** What the unfinished replies of one client take together. */
export class BufferBudget {
  readonly server: string;
  readonly #maxBytes: number;
  readonly #sizes = new Map<ReplyBuffer, number>();
  #totalBytes = 0;

  constructor(server: string, maxBytes: number) {
    this.server = server;
    this.#maxBytes = maxBytes;
  }

  /** Past the limit the largest buffer fails, so that endless replies don't crowd out the rest. */
  count(buffer: ReplyBuffer, bytes: number): void {
    this.#totalBytes += bytes - (this.#sizes.get(buffer) ?? 0);
    this.#sizes.set(buffer, bytes);
    if (this.#totalBytes <= this.#maxBytes) return;
    const [largest] = [...this.#sizes].reduce((most, each) => (each[1] > most[1] ? each : most));
    const limit = formatBytes(this.#maxBytes);
    largest.fail(
      new LimitError(`The unfinished answers of ${this.server} pass the limit of ${limit} together`),
    );
  }

  release(buffer: ReplyBuffer): void {
    this.#totalBytes -= this.#sizes.get(buffer) ?? 0;
    this.#sizes.delete(buffer);
  }
}

/** Collects one reply, or one line of a stream. Its owner must end with `take`, which frees its share of the budget. */
export class ReplyBuffer {
  readonly #budget: BufferBudget;
  readonly #maxBytes: number;
  readonly #onFailure: (error: LimitError) => void;
  #bytes: Buffer = empty;
  #length = 0;
  #hasFailed = false;

  /** `onFailure` is called at most once, perhaps while another buffer grows. This one stays empty from then on. */
  constructor(budget: BufferBudget, maxBytes: number, onFailure: (error: LimitError) => void) {
    this.#budget = budget;
    this.#maxBytes = maxBytes;
    this.#onFailure = onFailure;
  }

  append(chunk: Buffer): void {
    if (this.#hasFailed) return;
    const length = this.#length + chunk.length;
    if (length > this.#maxBytes) {
      const limit = formatBytes(this.#maxBytes);
      this.fail(new LimitError(`An answer of ${this.#budget.server} is longer than the limit of ${limit}`));
      return;
    }
    // Later chunks are copied, since even a one-byte chunk keeps all that was read with it in memory.
    if (this.#length === 0) this.#bytes = chunk;
    else {
      if (length > this.#bytes.length) this.#grow(Math.min(2 * length, this.#maxBytes));
      this.#bytes.set(chunk, this.#length);
    }
    this.#length = length;
    if (length > countedBytes) this.#budget.count(this, length);
  }

  /** Returns what was collected, and starts afresh. */
  take(): Buffer {
    const taken = this.#length === this.#bytes.length ? this.#bytes : this.#bytes.subarray(0, this.#length);
    if (this.#length > countedBytes) this.#budget.release(this);
    this.#bytes = empty;
    this.#length = 0;
    return taken;
  }

  fail(error: LimitError): void {
    this.#hasFailed = true;
    this.take();
    this.#onFailure(error);
  }

  #grow(capacity: number) {
    const larger = Buffer.allocUnsafe(capacity);
    this.#bytes.copy(larger, 0, 0, this.#length);
    this.#bytes = larger;
  }
}
