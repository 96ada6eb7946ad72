export * from "./offline.js";
export type { VersionUpdate } from "./records.js";
export { VersionManager, type SyncOptions, type VersionManagerOptions } from "./version-manager.js";
