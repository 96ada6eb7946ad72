import { keyOf, type ObjectMeta, type ObjectRef } from "@fedkit/kube-client/offline";
import * as z from "zod";
import { appPlacement, placementStatus } from "./app-placement.js";
import { condition } from "./federated.js";
import { annotations, appLabel } from "./names.js";
import {
  celRules,
  dateTime,
  dnsLabel,
  durationText,
  int32,
  int64,
  strict,
  strictSelector,
  type ObjectOf,
} from "./schema.js";

const positive = "must be longer than 0s";
const distinct = "two stages have the same name";

const stage = strict({
  name: dnsLabel,
  clusterSelector: strictSelector.describe(
    "A cluster is in the first stage that matches it. {} matches all.",
  ),
  soak: durationText.optional().describe("How long all its clusters must be healthy without a break."),
  maxConcurrency: int32.min(1).optional().describe("How many clusters update at once. Default: all."),
  maxUnreachable: int32.min(0).optional().describe("How many unreachable clusters it may skip. Default 0."),
  approval: z
    .boolean()
    .optional()
    .describe('Whether it waits for "fedkit rollout approve" before it starts.'),
});

const rollout = strict({
  stages: z
    .array(stage)
    .max(32)
    .refine((stages) => new Set(stages.map(({ name }) => name)).size === stages.length, distinct)
    .optional()
    .meta({
      description: "The clusters that match none form a last stage.",
      ...celRules({ [distinct]: "self.all(a, self.exists_one(b, a.name == b.name))" }),
    }),
  deadline: durationText
    .refine((text) => /[1-9]/.test(text), positive)
    .optional()
    .meta({
      description: "How long one cluster may take to turn healthy. Default 10m.",
      ...celRules({ [positive]: "self.matches('[1-9]')" }),
    }),
  onFailure: z.enum(["Rollback", "Pause"]).optional().describe("Default Rollback."),
  restartOnConfigChange: z
    .boolean()
    .optional()
    .describe("Whether the pods that use a ConfigMap or Secret of the app roll when its data changes."),
});

/** What a person writes, in a FleetApp or in a policy. */
export const appSettings = strict({
  rollout: rollout.optional(),
  placement: appPlacement.optional().describe("Default: each object goes where its own placement says."),
  revisionHistoryLimit: int32.min(2).max(100).optional().describe("How many revisions are kept. Default 10."),
});

export const appSpecSchema = strict({
  ...appSettings.shape,
  input: z
    .array(z.string())
    .optional()
    .describe("Written by fedkit: a digest of each object that was converted together with the app."),
});

const cluster = z.object({
  name: z.string(),
  revision: int64.describe("The revision that it is pinned to."),
  stage: z.string(),
  health: z.string().describe("Pending, Unhealthy, Healthy, Failed, Unreachable or Suspended."),
  message: z.string().optional(),
});

const stageStatus = z.object({
  name: z.string(),
  state: z.string().describe("Waiting, AwaitingApproval, Updating, Soaking, Passed, Failed or Skipped."),
  soakSeconds: int64.optional().describe("Its own soak, or a longer one that it has inherited."),
  soakEndsAt: dateTime.optional(),
  approval: z.string().optional().describe("Required or Given."),
  message: z.string().optional(),
});

const revision = z.object({
  revision: int64,
  createdAt: dateTime,
  objects: int64,
  result: z.string().optional().describe("Complete, Failed or Undone. Absent if its rollout has not ended."),
  wasGood: z
    .boolean()
    .optional()
    .describe("Whether the whole fleet has had it, so that an undo may return to it."),
});

const status = z.object({
  observedGeneration: int64.optional(),
  phase: z
    .string()
    .optional()
    .describe("Progressing, AwaitingApproval, Complete, Failed, RolledBack or Suspended."),
  revision: int64.optional().describe("The revision of the objects as they are."),
  lastGoodRevision: int64.optional().describe("What a failure returns to."),
  rollout: z.string().optional().describe("Names this attempt, in an approval, an undo or a retry."),
  conditions: z.array(condition.extend({ observedGeneration: int64.optional() })).optional(),
  stages: z.array(stageStatus).optional(),
  clusters: z.array(cluster).optional(),
  placement: placementStatus.optional(),
  history: z.array(revision).optional().describe("The one that was rolled out last comes last."),
  warnings: z.array(z.string()).optional(),
});

export const appSchema = z
  .object({
    spec: appSpecSchema.optional(),
    // Helm's --wait takes an object that has no status for ready.
    status: status.optional().meta({ default: { observedGeneration: -1 } }),
  })
  .describe("Places and rolls out the federated objects that name it in the label fedkit.io/app.");

export type FleetApp = ObjectOf<typeof appSchema>;
export type AppSpec = z.infer<typeof appSpecSchema>;
export type AppStatus = z.infer<typeof status>;
export type AppCluster = z.infer<typeof cluster>;
export type AppStage = z.infer<typeof stageStatus>;
export type AppRevision = z.infer<typeof revision>;

/** The app that a federated object names. A cluster-scoped object that gives it no namespace names one that can't exist. */
export function appOf({ metadata }: { metadata: ObjectMeta }): ObjectRef | undefined {
  const name = metadata.labels?.[appLabel];
  if (name === undefined) return undefined;
  return { namespace: metadata.annotations?.[annotations.appNamespace] ?? metadata.namespace, name };
}

/** As `appOf`, as `namespace/name`. It is empty for an object that is in no app. */
export function appKeyOf(object: { metadata: ObjectMeta }): string {
  return keyOf(appOf(object) ?? { name: "" });
}
