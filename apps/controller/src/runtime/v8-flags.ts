import { setFlagsFromString } from "node:v8";

/** It must precede the first request, which compiles undici's HTTP parser from WebAssembly. */
export function tuneV8(): void {
  // Optimizing that parser takes more time and memory than it wins back.
  setFlagsFromString("--no-wasm-tier-up --no-wasm-dynamic-tiering");
  // On a large machine, V8 would let the heap grow to four times what is in use.
  setFlagsFromString("--heap-growing-percent=50");
}
