import { inMemory } from "../../vitest.base.js";

// Loading the modules anew for each file takes longer than the tests do.
export default { test: { ...inMemory.test, isolate: false } };
