import { fileURLToPath } from "node:url";
import { againstFloor } from "./against-floor.js";
import { throughAgents } from "./agents.js";
import { churn, frozenMember, manyObjects } from "./growth.js";
import { imports } from "./imports.js";
import { manifests } from "./manifests.js";
import { plumbing } from "./plumbing.js";
import { chartGroups } from "./scale/charts.js";
import { thousandChecks } from "./scale/checks.js";
import { stagedRollout } from "./scale/rollout.js";
import { hundredMembers, tenfold } from "./scale/scale.js";

const chartPath = fileURLToPath(new URL("../../../docs/performance.svg", import.meta.url));
const rounds = Number(process.env.FEDKIT_BENCH_ROUNDS ?? 3);

const scenarios = {
  floor: () => againstFloor({ members: 3, rounds, chartPath }),
  apply: () => againstFloor({ members: 3, rounds, applies: true }),
  agents: () => throughAgents(rounds),
  scale: () => hundredMembers(rounds),
  rollout: () => stagedRollout(rounds),
  charts: () => chartGroups(rounds),
  checks: () => thousandChecks(rounds),
  tenfold,
  members: () => againstFloor({ members: 10, rounds }),
  objects: manyObjects,
  frozen: frozenMember,
  churn,
  manifests,
  imports,
  plumbing,
};

const names =
  process.argv.length > 2
    ? process.argv.slice(2)
    : ["imports", "manifests", "floor", "apply", "agents", "scale", "rollout", "charts", "checks"];
const unknown = names.find((name) => !Object.hasOwn(scenarios, name));
if (unknown)
  throw new Error(`There is no scenario "${unknown}". Choose from: ${Object.keys(scenarios).join(", ")}`);
for (const name of names) await scenarios[name]();
