import * as z from "zod";
import { int32, int64, ours, selector, type ObjectOf } from "../schema.js";
import { condition } from "./federated.js";

export const replicaLimits = (count: z.ZodInt) => ({
  minReplicas: count
    .optional()
    .describe("The cluster gets at least this many replicas, if the total allows. The default is `0`."),
  maxReplicas: count
    .optional()
    .describe("The cluster gets at most this many replicas. Without this field, there is no maximum."),
});

// No bounds, since KubeFed stored any number.
const clusterPreference = z.object({
  ...replicaLimits(int64),
  weight: int64
    .optional()
    .describe(
      "Clusters get replicas in proportion to their weights. Give each entry a weight, because a missing weight counts as zero. The default is `0`.",
    ),
});

const labelPreference = clusterPreference.extend({
  clusterSelector: selector.describe("The entry applies to each cluster that matches this selector."),
  weight: int64.optional().describe("Each cluster that matches gets this weight. The default is `1`."),
});

export const weighBy = z.enum(["Room"]);

const spec = z.object({
  targetKind: z.string().describe("This is the kind of the federated object, such as `FederatedDeployment`."),
  totalReplicas: int32.describe(
    "The scheduler divides this many replicas. `kubectl scale` and an autoscaler on the host can set this field.",
  ),
  rebalance: z
    .boolean()
    .optional()
    .describe(
      "If true, the scheduler moves running replicas to match the weights. If false, a new or recovered cluster gets only its minimum and a part of any later growth. The default is `false`.",
    ),
  intersectWithClusterSelector: z
    .boolean()
    .optional()
    .describe(
      "If true, the scheduler uses only the clusters that match the federated object's `placement.clusterSelector`. If false, it ignores the object's own placement. The default is `false`.",
    ),
  clusters: z
    .record(z.string(), clusterPreference)
    .optional()
    .describe(
      "Each key is a cluster's name, or `*` for every cluster that no other entry covers. If neither this field nor `clustersByLabel` has an entry, all clusters weigh the same.",
    ),
  clustersByLabel: ours(
    z.array(labelPreference),
    "A cluster that is not named in `clusters` uses the first of these entries that matches it. If none matches, the cluster uses the entry for `*`.",
  ),
  weighBy: ours(
    weighBy,
    "With `Room`, each cluster's weight is multiplied by the number of the workload's pods that fit in the cluster.",
  ),
});

const clusterShare = z.object({
  name: z.string().describe("This is the member's name."),
  replicas: int64.describe(
    "The member is asked to run this many replicas now. If the workload has an autoscaler, this is the autoscaler's minimum in the member, or 1 where that is 0.",
  ),
  maxReplicas: int64
    .optional()
    .describe("If the workload has an autoscaler, this is the autoscaler's maximum in the member."),
  target: int64.describe(
    "This is the member's share. Any replicas above the share are moving to another member, or are waiting for room.",
  ),
  reason: z.string().describe("This gives the cause of the share in one word."),
  message: z.string().describe("This explains the share."),
});

const status = z.object({
  observedGeneration: ours(int64, "The status describes this generation of the preference."),
  conditions: ours(
    z.array(condition),
    "`Scheduled` is true when every replica is assigned to a cluster that can run it.",
  ),
  replicas: ours(int32, "The workload has this many pods in the clusters that can be reached."),
  selector: ours(z.string(), "This label selector matches the workload's pods."),
  clusters: ours(z.array(clusterShare), "Each entry shows one member's part of the replicas."),
  unplacedReplicas: ours(int64, "No cluster can take this many of the replicas."),
  problems: ours(
    z.array(
      z.object({
        reason: z.string().describe("This names the problem in one word."),
        message: z.string().describe("This explains the problem."),
      }),
    ),
    "These are the preference's problems. Each is also a Warning event.",
  ),
});

export const preferenceSchema = z
  .object({ spec: spec.optional(), status: status.optional() })
  .describe(
    "A ReplicaSchedulingPreference divides a workload's replicas among the members. It applies to the federated object that has the same namespace and name.",
  );

export type ReplicaSchedulingPreference = ObjectOf<typeof preferenceSchema>;
export type PreferenceSpec = z.infer<typeof spec>;
export type PreferenceStatus = z.infer<typeof status>;
export type ClusterShare = z.infer<typeof clusterShare>;
