import { inMemory } from "../../vitest.base.js";

// The files share their modules, so the mock must be there whichever of them runs first.
export default { test: { ...inMemory.test, setupFiles: ["test/synchronous-zlib.ts"] } };
