export * from "./offline.js";
export type { ClusterAccess, CredentialRequest, Credentials, TlsCheck } from "./access.js";
export { KubeClient, clientFor, type ClientOptions, type Connectable } from "./client.js";
export { customResourceDefinitions, isServed, waitUntilServed } from "./crds.js";
export {
  discover,
  discoverGroupVersion,
  findResource,
  type ApiResource,
  type Discovery,
} from "./discovery.js";
export { ExecPlugin, type ExecConfig, type ExecOptions } from "./exec-plugin.js";
export { heapSizeOf } from "./heap-size.js";
export { accessOf } from "./kubeconfig-access.js";
export {
  runElection,
  type ElectionOptions,
  type ElectionState,
  type ElectionTiming,
} from "./leader-election.js";
export { defaultLimits, type Limits } from "./limits.js";
export { loadKubeConfig, type LoadOptions } from "./load-kubeconfig.js";
export { annotationLock, leaseLock, type Lock, type LockRecord, type LockState } from "./locks.js";
export type { NamespaceSharing } from "./namespace-shares.js";
export type { Request, Requester } from "./request.js";
export {
  ResourceClient,
  type CallOptions,
  type DeleteOptions,
  type ListOptions,
  type PatchOptions,
  type ResourceOptions,
  type WatchEvent,
  type WriteOptions,
} from "./resource-client.js";
export { WatchCache, type CacheChange, type WatchCacheOptions } from "./watch-cache.js";
export { readTextFiles, readYamlFile, type TextFile } from "./yaml/files.js";
export { formatYaml } from "./yaml/format.js";
export { maxBytes as maxInputBytes } from "./yaml/limits.js";
export { lineInYaml, parseYaml, type YamlOptions } from "./yaml/parse.js";
