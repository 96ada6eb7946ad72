import type { JsonObject } from "@fedkit/kube-client/offline";
import * as z from "zod";
import { anyObject, dateTime, int64, keepsUnknownFields, ours, type ObjectOf } from "./schema.js";

// KubeFed checked no more than this. A stricter rule could stop a stored object from losing its finalizer.
export const selector = z.object({
  matchLabels: z.record(z.string(), z.string()).optional(),
  matchExpressions: z
    .array(z.object({ key: z.string(), operator: z.string(), values: z.array(z.string()).optional() }))
    .optional(),
});

export const placement = z.object({
  clusters: z
    .array(z.object({ name: z.string() }))
    .optional()
    .describe("If present, even empty, the selector is ignored."),
  clusterSelector: selector.optional().describe("Matches the labels of KubeFedClusters. {} selects all."),
});

const patch = z.object({
  op: z
    .string()
    .regex(/^(add|remove|replace)?$/)
    .optional()
    .describe("Default replace."),
  path: z.string(),
  value: z.unknown().optional().meta(keepsUnknownFields),
});

const override = z.object({
  clusterName: z.string().optional(),
  clusterOverrides: z.array(patch).optional(),
});

const overrideRule = override.extend({ clusterSelector: selector.optional() });

const spec = z.object({
  template: anyObject.optional().describe("The copy, without its name, namespace and kind."),
  placement: placement.optional().describe("The clusters that get a copy. Default: none."),
  overrides: z.array(override).optional().describe("JSON patches for single clusters."),
  overrideRules: ours(
    z.array(overrideRule),
    "JSON patches for the clusters that each selects, applied in order before overrides.",
  ),
  retainReplicas: z.boolean().optional().describe("Leaves spec.replicas of existing copies to the members."),
});

export const condition = z.object({
  type: z.string(),
  status: z.string(),
  reason: z.string().optional(),
  message: ours(z.string(), "The reason in words."),
  lastUpdateTime: dateTime.optional(),
  lastTransitionTime: dateTime.optional(),
});

const address = z
  .looseObject({ ip: z.string().optional(), hostname: z.string().optional() })
  .meta(keepsUnknownFields);

const clusterEntry = z.object({
  name: z.string(),
  status: z.string().optional().describe("Absent when the copy is current."),
  message: ours(z.string(), "What went wrong, in the member's own words if it refused."),
  remoteStatus: anyObject.optional(),
});

const memberHealth = z.object({
  name: z.string(),
  ready: z.boolean().describe("Whether the copy is current and healthy."),
  message: z.string().optional().describe("Why a current copy is not healthy."),
  reason: z.string().optional().describe("The same in one word, where Kubernetes has one."),
  failed: z.boolean().optional().describe("Whether waiting is unlikely to help."),
  replicas: int64.optional(),
  readyReplicas: int64.optional(),
  addresses: z.array(address).optional().describe("The copy's status.loadBalancer.ingress."),
});

const status = z.object({
  observedGeneration: int64.optional(),
  conditions: z.array(condition).optional(),
  clusters: z.array(clusterEntry).optional(),
  health: ours(z.array(memberHealth), "How the copy in each selected cluster is doing."),
  loadBalancer: ours(
    z.object({ ingress: z.array(address).optional() }),
    "The addresses in the ready, selected members.",
  ),
  summary: ours(
    z.object({
      clusters: z.string().optional(),
      replicas: z.string().optional(),
      addresses: z.string().optional(),
    }),
    "Text for kubectl's columns.",
  ),
});

export const federatedSchema = z.object({
  spec,
  // Helm's --wait takes an object that has no status for ready.
  status: status.optional().meta({ default: { observedGeneration: -1 } }),
});

/** For targets that have no `spec.replicas`. */
export const federatedSchemaWithoutReplicas = federatedSchema.extend({
  spec: spec.omit({ retainReplicas: true }),
});

export type Placement = z.infer<typeof placement>;
export type Patch = z.infer<typeof patch>;
export type Override = z.infer<typeof override>;
export type OverrideRule = z.infer<typeof overrideRule>;
export type Condition = z.infer<typeof condition>;
export type LoadBalancerIngress = z.infer<typeof address>;
export type MemberHealth = z.infer<typeof memberHealth>;
export type ClusterEntry = z.infer<typeof clusterEntry>;
export type FederatedStatus = z.infer<typeof status>;

/** An object of any federated kind. */
export type FederatedObject<Template = JsonObject> = Omit<ObjectOf<typeof federatedSchema>, "spec"> & {
  spec: Omit<z.infer<typeof spec>, "template"> & { template?: Template };
};

/** Whether the entry is for a copy that fedkit leaves alone on purpose. */
export function isStopped({ status }: Pick<ClusterEntry, "status">): boolean {
  return status === "Suspended" || status === "RemovalHeld";
}
