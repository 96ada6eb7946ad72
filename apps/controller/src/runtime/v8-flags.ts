import { setFlagsFromString } from "node:v8";

/** It must precede the first request, which compiles undici's HTTP parser from WebAssembly. */
export function tuneV8(): void {
  // Optimizing that parser takes more time and memory than it wins back.
  setFlagsFromString("--no-wasm-tier-up --no-wasm-dynamic-tiering");
  // On a large machine, V8 would let the heap grow to four times what is in use.
  setFlagsFromString("--heap-growing-percent=50");
}

/** For a process that only passes bytes on. It must precede the loading of its code, which would grow the heap. */
export function keepHeapSmall(): void {
  // The space for new objects would grow to 32 MiB or more, and the optimizing compilers take several more.
  setFlagsFromString("--semi-space-growth-factor=1 --no-opt --no-maglev");
  // On Node 24, these save 4 MiB more. Each thread that helps to collect garbage keeps memory of its own.
  setFlagsFromString("--optimize-for-size --no-parallel-scavenge --no-concurrent-array-buffer-sweeping");
}
