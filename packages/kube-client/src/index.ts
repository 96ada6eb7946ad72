export * from "./offline.js";
export type {
  Carrier,
  ClusterAccess,
  CredentialRequest,
  Credentials,
  RawRequest,
  ReplyHandler,
  TlsCheck,
} from "./auth/access.js";
export { KubeClient, clientFor, type ClientOptions, type Connectable } from "./client/client.js";
export { customResourceDefinitions, isServed, waitUntilServed } from "./client/crds.js";
export {
  discover,
  discoverGroupVersion,
  findResource,
  type ApiResource,
  type Discovery,
} from "./client/discovery.js";
export { ExecPlugin, type ExecConfig, type ExecOptions } from "./auth/exec-plugin.js";
export { heapSizeOf } from "./limits/heap-size.js";
export { accessOf } from "./auth/kubeconfig-access.js";
export {
  runElection,
  type ElectionOptions,
  type ElectionState,
  type ElectionTiming,
} from "./election/leader-election.js";
export { defaultLimits, type Limits } from "./limits/limits.js";
export { loadKubeConfig, type LoadOptions } from "./auth/load-kubeconfig.js";
export { annotationLock, leaseLock, type Lock, type LockRecord, type LockState } from "./election/locks.js";
export type { NamespaceSharing } from "./cache/namespace-shares.js";
export { openPool, type Pool } from "./transport/open-pool.js";
export { wasDropped } from "./transport/retry-policy.js";
export type { Request, Requester } from "./transport/request.js";
export {
  ResourceClient,
  type CallOptions,
  type DeleteOptions,
  type ListOptions,
  type PatchOptions,
  type ResourceOptions,
  type WatchEvent,
  type WriteOptions,
} from "./client/resource-client.js";
export type { CacheChange } from "./cache/object-store.js";
export { WatchCache, type WatchCacheOptions } from "./cache/watch-cache.js";
export { readTextFiles, readYamlFile, type TextFile } from "./yaml/files.js";
export { formatYaml } from "./yaml/format.js";
export { maxBytes as maxInputBytes } from "./yaml/limits.js";
export { lineInYaml, parseYaml, type YamlOptions } from "./yaml/parse.js";
