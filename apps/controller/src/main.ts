#!/usr/bin/env node
import { keepHeapSmall } from "./runtime/v8-flags.js";

// An agent runs in every member, and merely loading the other commands would take more memory than all its work.
if (process.argv[2] === "agent") {
  keepHeapSmall();
  await import("./fedkit-agent.js");
} else await import("./fedkit-commands.js");
