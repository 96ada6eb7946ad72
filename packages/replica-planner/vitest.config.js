export { inMemory as default } from "../../vitest.base.js";
