import type { Readable } from "node:stream";
import type { LimitError } from "../errors/errors.js";
import { ReplyBuffer, type BufferBudget } from "./reply-buffer.js";

const lineFeed = 0x0a;

/** The lines of a stream that are not blank, in batches as they arrive. */
export async function* linesOf(
  body: Readable,
  budget: BufferBudget,
  maxBytes: number,
): AsyncGenerator<string[]> {
  let failure: LimitError | undefined;
  const line = new ReplyBuffer(budget, maxBytes, (error) => body.destroy((failure = error)));
  try {
    for await (const chunk of body as AsyncIterable<Buffer>) {
      const lines: string[] = [];
      let start = 0;
      for (let end = chunk.indexOf(lineFeed); end >= 0; end = chunk.indexOf(lineFeed, start)) {
        if (end > start) line.append(chunk.subarray(start, end));
        const text = line.take().toString();
        if (text.trim()) lines.push(text);
        start = end + 1;
      }
      if (start < chunk.length) line.append(chunk.subarray(start));
      if (lines.length > 0) yield lines;
      if (failure) throw failure;
    }
    const last = line.take().toString();
    if (last.trim()) yield [last];
  } finally {
    line.take();
  }
}
