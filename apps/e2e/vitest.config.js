import { basename } from "node:path";
import { BaseSequencer } from "vitest/node";
import { withClusters } from "../../vitest.base.js";

/** A test that hangs is ended by one of its waits, which says what was missing. This limit is the last resort. */
const testTimeout = 900_000;
const project = (name, options) => ({
  test: { ...withClusters.test, name, dir: name, testTimeout, ...options },
});

/** These start first, so that none is left to run alone at the end. */
const longest = [
  "demo",
  "namespace-share",
  "elastic",
  "credentials",
  "agents",
  "agent-outages",
  "teams",
  "oracle",
  "health",
  "operator-health",
  "faults",
  "scheduling",
  "joining",
  "apply",
  "rollouts",
  "helm",
  "helm-rollback",
  "limits",
  "recovery",
  "failover",
  "storm",
  "guard",
  "slips",
  "week",
  "takeovers",
  "waits",
  "updates",
  "secret-sources",
  "charts",
];

class LongestFirst extends BaseSequencer {
  async sort(files) {
    const rank = ({ moduleId }) => longest.indexOf(basename(moduleId, ".test.ts")) + 1 || longest.length + 1;
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

export default {
  test: {
    sequence: { sequencer: LongestFirst },
    projects: [
      // A file waits about as much as it computes, so four keep two cores busy.
      // A worker outlives its files, so that they can share its API servers.
      project("test", {
        maxWorkers: 4,
        isolate: false,
        globalSetup: ["testbed/precompile.ts"],
        setupFiles: ["testbed/each-file.ts"],
      }),
      project("packaging", {
        fileParallelism: false,
        maxWorkers: 1,
        maxConcurrency: 2,
      }),
    ],
  },
};
