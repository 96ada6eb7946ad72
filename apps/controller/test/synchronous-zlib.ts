import { vi } from "vitest";

// The manual clock can't wait for work on other threads.
vi.mock("node:zlib", async (original) => {
  const zlib = await original();
  const gzip = (text, done) => done(null, zlib.gzipSync(text));
  return { ...zlib, gzip, gunzip: (bytes, options, done) => done(null, zlib.gunzipSync(bytes, options)) };
});
