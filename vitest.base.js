/** For packages whose tests start real control planes. The first hook may have to install the binaries. */
export const withClusters = {
  test: {
    maxWorkers: 2,
    testTimeout: 90_000,
    hookTimeout: 600_000,
    // Kubernetes's programs trade some memory for less garbage collection.
    env: { GOGC: "400", GOMEMLIMIT: "600MiB" },
  },
};
