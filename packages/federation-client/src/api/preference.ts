import * as z from "zod";
import { condition, selector } from "./federated.js";
import { int32, int64, ours, type ObjectOf } from "./schema.js";

// No bounds, since KubeFed stored any number.
const clusterPreference = z.object({
  minReplicas: int64.optional(),
  maxReplicas: int64.optional().describe("Default: no limit."),
  weight: int64.optional().describe("Default 0."),
});

const labelPreference = clusterPreference.extend({
  clusterSelector: selector,
  weight: int64.optional().describe("For each cluster that matches. Default 1."),
});

export const weighBy = z.enum(["Room"]);

const spec = z.object({
  targetKind: z.string().describe("The kind of the federated object with this namespace and name."),
  totalReplicas: int32,
  rebalance: z.boolean().optional().describe("Whether running replicas may move to match the weights."),
  intersectWithClusterSelector: z
    .boolean()
    .optional()
    .describe("Uses only clusters that the object's selector matches."),
  clusters: z
    .record(z.string(), clusterPreference)
    .optional()
    .describe("By cluster name, or * for the rest. Default: equal weights."),
  clustersByLabel: ours(
    z.array(labelPreference),
    "A cluster that is not named in clusters takes the first entry that matches it, and else that for *.",
  ),
  weighBy: ours(weighBy, "Room multiplies each weight by how many of the pods the cluster has room for."),
});

const clusterShare = z.object({
  name: z.string(),
  replicas: int64.describe("What the cluster is asked to run now, or its autoscaler's minimum."),
  maxReplicas: int64.optional().describe("Its autoscaler's maximum."),
  target: int64.describe("Its share. Replicas above it are being handed over, or wait for room."),
  reason: z.string(),
  message: z.string(),
});

const status = z.object({
  observedGeneration: ours(int64, "The generation that this status is about."),
  conditions: ours(z.array(condition), "Scheduled is true when every replica has a working place."),
  replicas: ours(int32, "How many pods the workload has in the clusters that can be reached."),
  selector: ours(z.string(), "Matches those pods."),
  clusters: ours(z.array(clusterShare), "The split."),
  unplacedReplicas: ours(int64, "Replicas that no cluster takes."),
  problems: ours(
    z.array(z.object({ reason: z.string(), message: z.string() })),
    "Each is also a Warning event.",
  ),
});

export const preferenceSchema = z
  .object({ spec: spec.optional(), status: status.optional() })
  .describe("Divides a workload's replicas among clusters.");

export type ReplicaSchedulingPreference = ObjectOf<typeof preferenceSchema>;
export type PreferenceSpec = z.infer<typeof spec>;
export type PreferenceStatus = z.infer<typeof status>;
export type ClusterShare = z.infer<typeof clusterShare>;
