import { keyOf, type ObjectMeta, type ObjectRef } from "@fedkit/kube-client/offline";
import * as z from "zod";
import { annotationOf } from "../annotations.js";
import { appLabel } from "../names.js";
import {
  celRules,
  dateTime,
  dnsLabel,
  dnsSubdomain,
  durationText,
  int32,
  int64,
  strict,
  strictSelector,
  withDistinctNames,
  type ObjectOf,
} from "../schema.js";
import { action, heldSettings, review } from "../gates/audit.js";
import { checkRun, checkStatus, checks } from "../gates/check.js";
import { window } from "../gates/window.js";
import { appPlacement, placementStatus } from "./app-placement.js";
import { condition } from "./federated.js";

const positive = "must be longer than 0s";

const stage = strict({
  name: dnsLabel.describe("This is the stage's name, which must be unique within the app."),
  clusterSelector: strictSelector.describe(
    "This selects the stage's clusters. A cluster belongs to the first stage that matches it, and `{}` matches every cluster.",
  ),
  soak: durationText
    .optional()
    .describe(
      "All the stage's clusters must be healthy for this long without a break before the stage passes. Without this field, the stage passes as soon as they are healthy.",
    ),
  maxConcurrency: int32
    .min(1)
    .optional()
    .describe(
      "At most this many of the stage's clusters update at once. Without this field, they all update together.",
    ),
  maxUnreachable: int32
    .min(0)
    .optional()
    .describe(
      "The stage may skip this many unreachable or suspended clusters, which catch up when they are back. The default is `0`.",
    ),
  approval: z
    .boolean()
    .optional()
    .describe(
      "If true, the stage does not start until someone runs `fedkit rollout approve`. The default is `false`.",
    ),
  independentApproval: z
    .boolean()
    .optional()
    .describe(
      "If true, the stage needs the approval of someone who is no author of the change, whatever `approval` says. An edit that weakens the app's stages then needs such an approval too. The default is `false`.",
    ),
  checks,
  windows: z
    .array(window)
    .min(1)
    .max(16)
    .optional()
    .describe(
      "The stage starts to update a cluster only while one of these windows is open. Without this field, it may start at any time.",
    ),
});

const rollout = strict({
  stages: withDistinctNames(
    z.array(stage).max(32).optional(),
    "stages",
    "A new revision goes through these stages in order. The clusters that match no stage form a last stage, named `(others)`.",
  ),
  deadline: durationText
    .refine((text) => /[1-9]/.test(text), positive)
    .optional()
    .meta({
      description:
        "The rollout fails if a cluster takes longer than this to become healthy, and asks for a person if a check has no result for this long. The value must be above zero. The default is `10m`.",
      ...celRules({ [positive]: "self.matches('[1-9]')" }),
    }),
  onFailure: z
    .enum(["Rollback", "Pause"])
    .optional()
    .describe(
      "When a rollout fails, `Rollback` returns every cluster to the last good revision, and `Pause` leaves every cluster as it is. The default is `Rollback`.",
    ),
  restartOnConfigChange: z
    .boolean()
    .optional()
    .describe(
      "If true, a change to the data of one of the app's ConfigMaps or Secrets restarts the pods of the app's Deployments, StatefulSets, DaemonSets and Argo Rollouts that use it. The default is `true`.",
    ),
});

/** What a person writes, in a FleetApp or in a policy. */
export const appSettings = strict({
  rollout: rollout
    .optional()
    .describe(
      "These settings say how a new revision reaches the clusters. A revision is one version of all the app's objects, with their overrides and their placement.",
    ),
  placement: appPlacement
    .optional()
    .describe(
      "With this field, the app chooses its clusters, and each object goes only to the chosen clusters that its own placement also selects. Without it, each object's own placement decides.",
    ),
  dependsOn: z
    .array(
      strict({
        name: dnsSubdomain.describe("This is the name of the other app."),
        namespace: dnsLabel
          .optional()
          .describe("This is its namespace. The default is this app's namespace."),
      }),
    )
    .max(32)
    .optional()
    .describe("In each cluster, the app is installed or updated only once these apps are ready there."),
  notify: z
    .array(strict({ endpoint: dnsLabel.describe("This is the name of an endpoint in the KubeFedConfig.") }))
    .max(8)
    .optional()
    .describe("The controller tells these endpoints what happens to the app."),
  revisionHistoryLimit: int32
    .min(2)
    .max(100)
    .optional()
    .describe(
      "The controller keeps this many revisions, and also any revision that a cluster still needs. The default is `10`.",
    ),
});

export const appSpecSchema = strict({
  ...appSettings.shape,
  input: z
    .array(z.string())
    .optional()
    .describe(
      "fedkit writes this list when it converts manifests. It has a digest of each object, and the controller makes no revision until all those objects have reached the host.",
    ),
  installedIn: z
    .array(z.string())
    .optional()
    .describe(
      "fedkit writes this list when it applies a chart. Helm had installed the release in these members, so the app's first revision is an upgrade there.",
    ),
});

const cluster = z.object({
  name: z.string().describe("This is the member's name."),
  revision: int64.describe(
    "The member has this revision, or is being given it. It is `0` while the install waits for `dependsOn`.",
  ),
  pinnedRevision: int64
    .optional()
    .describe("The member gets this revision once it can be reached, and nothing is suspended."),
  stage: z.string().describe("The member belongs to this stage."),
  health: z
    .string()
    .describe(
      "The app's health in the member is `Pending`, `Unhealthy`, `Healthy`, `Failed`, `Unreachable` or `Suspended`.",
    ),
  message: z.string().optional().describe("This explains the app's health in the member."),
});

const stageStatus = z.object({
  name: z.string().describe("This is the stage's name."),
  state: z
    .string()
    .describe(
      "The stage is `Waiting`, `AwaitingApproval`, `AwaitingWindow`, `AwaitingDependencies`, `Updating`, `Soaking`, `Checking`, `Held`, `Untested`, `Passed`, `Failed` or `Skipped`.",
    ),
  soakSeconds: int64
    .optional()
    .describe(
      "The stage soaks for this many seconds. That can be longer than its own `soak`, because a stage inherits the soak of an earlier stage that tested nothing.",
    ),
  soakEndsAt: dateTime.optional().describe("The soak ends at this time if the clusters stay healthy."),
  opensAt: dateTime
    .optional()
    .describe(
      "If the stage's windows or a freeze keep it from updating its clusters, the first update may start at this time.",
    ),
  approval: z.string().optional().describe("If the stage needs an approval, this is `Required` or `Given`."),
  independentApproval: z
    .boolean()
    .optional()
    .describe("This is true if that approval must come from someone who is no author of the change."),
  message: z.string().optional().describe("This explains the stage's state."),
});

const revision = z.object({
  revision: int64.describe("This is the revision's number."),
  createdAt: dateTime.describe("The revision was made at this time."),
  objects: int64.describe("The revision has this many objects."),
  restartOf: int64
    .optional()
    .describe("If the revision only restarts the app's pods, it has the content of this revision."),
  result: z
    .string()
    .optional()
    .describe("Once the revision's rollout has ended, this is `Complete`, `Failed` or `Undone`."),
  wasGood: z
    .boolean()
    .optional()
    .describe("This is true if the revision has passed every stage, so that an undo may return to it."),
  actions: z
    .array(action)
    .optional()
    .describe(
      "These say who made the revision, and who did what while it was the latest. The oldest comes first.",
    ),
});

const change = z.object({
  action: z.string().describe("The action is `create`, `update`, `restart`, `move` or `delete`."),
  kind: z.string().describe("This is the kind of the copies."),
  namespace: z.string().optional().describe("This is the namespace of the copies."),
  name: z.string().describe("This is the name of the copies."),
});

const status = z.object({
  observedGeneration: int64.optional().describe("The status describes this generation of the FleetApp."),
  phase: z
    .string()
    .optional()
    .describe(
      "The rollout is `Progressing`, `AwaitingApproval`, `Paused`, `Complete`, `Failed`, `RolledBack` or `Suspended`.",
    ),
  paused: z
    .boolean()
    .optional()
    .describe("This is true while the app's rollouts are paused, even if no update is waiting."),
  revision: int64.optional().describe("This revision matches the app's objects as they are on the host now."),
  lastGoodRevision: int64.optional().describe("A failed rollout returns the clusters to this revision."),
  rollout: z
    .string()
    .optional()
    .describe(
      "This is the ID of the current rollout attempt. The annotations that approve, undo or retry a rollout must name this ID.",
    ),
  conditions: z
    .array(
      condition.extend({
        observedGeneration: int64
          .optional()
          .describe("The condition describes this generation of the FleetApp."),
      }),
    )
    .optional()
    .describe(
      "`Ready` is true when the rollout is complete and the app is healthy. `Reconciling` is true while the rollout is in progress, and `Stalled` is true when it has failed.",
    ),
  stages: z.array(stageStatus).optional().describe("Each entry shows the progress of one stage."),
  clusters: z.array(cluster).optional().describe("Each entry shows the app in one member."),
  checks: z
    .array(checkStatus)
    .optional()
    .describe(
      "Each entry shows the latest measurements of one check in one member. The list has at most a hundred entries, with those that are not good first.",
    ),
  checkRun,
  placement: placementStatus.optional().describe("This shows which clusters the app has chosen, and why."),
  review: review
    .optional()
    .describe(
      "If a stage has `independentApproval`, this says who has made the changes that the revision has over the last good one.",
    ),
  heldSettings: heldSettings
    .optional()
    .describe(
      "This is present while `spec.rollout` is not in force, because it weakens stages that ask for an independent approval.",
    ),
  history: z
    .array(revision)
    .optional()
    .describe("These are the stored revisions. The revision that was rolled out most recently comes last."),
  changes: z
    .array(change)
    .optional()
    .describe("These are the first hundred objects that the rollout changes, or that its rollback changes."),
  warnings: z.array(z.string()).optional().describe("These are problems that don't stop the rollout."),
});

export const appSchema = z
  .object({
    spec: appSpecSchema.optional(),
    // Helm's --wait takes an object that has no status for ready.
    status: status.optional().meta({ default: { observedGeneration: -1 } }),
  })
  .describe(
    "A FleetApp rolls out a group of federated objects in stages, and can choose their clusters. An object belongs to the app that its label `fedkit.io/app` names.",
  );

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
  return { namespace: annotationOf({ metadata }, "appNamespace") ?? metadata.namespace, name };
}

/** As `appOf`, as `namespace/name`. It is empty for an object that is in no app. */
export function appKeyOf(object: { metadata: ObjectMeta }): string {
  return keyOf(appOf(object) ?? { name: "" });
}
