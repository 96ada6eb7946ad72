// Runs before each file. A worker takes one file after another, so nothing of one may reach the next.
import { afterAll } from "vitest";
import { killRuns } from "./binary.js";
import { stopFleets } from "./fleets.js";

const clearUp = () => killRuns().then(stopFleets);

// A file that fails while it loads runs none of its hooks.
await clearUp();
afterAll(clearUp);
