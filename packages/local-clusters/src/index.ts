export type { IngressOptions } from "./add-ons.js";
export { findBinaries, findProgram, type BinaryOptions } from "./binaries.js";
export { MissingBinariesError, type CacheOptions } from "./cache.js";
export type { LocalCluster } from "./control-plane.js";
export type { CrdSource } from "./crds.js";
export { defaultControllers, startFleet, type Fleet, type FleetOptions } from "./fleet.js";
export { startFleetPool, type FleetPool, type FleetPoolOptions } from "./pool.js";
export { reservePort } from "./ports.js";
export type { NodeOptions, NodeResources, SimulatedNode } from "./simulated-node.js";
