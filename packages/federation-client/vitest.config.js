import { withClusters } from "../../vitest.base.js";

// Loading the modules anew for each file takes longer than the tests do.
export default { test: { ...withClusters.test, isolate: false } };
