/** For tests that only compute. They share the cores with other packages' tests, so the limit is only there to end a hang. */
export const inMemory = { test: { testTimeout: 120_000 } };

/** For packages whose tests start real control planes. The first hook may have to install the binaries. */
export const withClusters = {
  test: {
    maxWorkers: 2,
    testTimeout: 90_000,
    hookTimeout: 600_000,
    // Kubernetes's programs trade memory for less garbage collection. With a GOMEMLIMIT, large objects stall them.
    env: { GOGC: "300" },
  },
};
