export type { IngressOptions } from "./servers/add-ons.js";
export { findBinaries, findProgram, type BinaryOptions } from "./binaries/binaries.js";
export { MissingBinariesError, type CacheOptions } from "./binaries/cache.js";
export type { LocalCluster } from "./servers/control-plane.js";
export type { CrdSource } from "./access/crds.js";
export { defaultControllers, startFleet, type Fleet, type FleetOptions } from "./fleet/fleet.js";
export { startFleetPool, type FleetPool, type FleetPoolOptions } from "./fleet/pool.js";
export { reservePort } from "./processes/ports.js";
export type { NodeOptions, NodeResources, SimulatedNode } from "./servers/simulated-node.js";
