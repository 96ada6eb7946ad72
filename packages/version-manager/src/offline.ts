// The entry `./offline`: the hashes and the shape of the records. Nothing here may import network code.
export { clusterPropagatedVersions, propagatedVersions, versionCrds } from "./crds.js";
export { hashJson, hashesOf, versionOf, type Hashes } from "./hashes.js";
export type { ClusterVersion, Owner, PropagatedVersion, VersionStatus } from "./records.js";
