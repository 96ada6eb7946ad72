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
