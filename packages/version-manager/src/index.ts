export * from "./offline.js";
export {
  VersionManager,
  type SyncOptions,
  type VersionManagerOptions,
  type VersionUpdate,
} from "./version-manager.js";
