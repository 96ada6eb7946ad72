import * as z from "zod";
import { clusterSourceSchema } from "./cluster-source.js";
import { durationPattern, parseDuration } from "../duration.js";
import { celRules, dnsLabel, ours, scope, toggle, type ObjectOf } from "../schema.js";
import { endpoint } from "../gates/endpoint.js";
import { freeze } from "../gates/window.js";
import { teamSchema } from "./team.js";

/** KubeFed's defaults, spelled as its webhook stored them. */
export const configDefaults = {
  controllerDuration: { availableDelay: "20s", unavailableDelay: "1m0s", cacheSyncTimeout: "5m0s" },
  leaderElect: { leaseDuration: "15s", renewDeadline: "10s", retryPeriod: "5s", resourceLock: "configmaps" },
  clusterHealthCheck: { period: "10s", timeout: "3s", failureThreshold: 3, successThreshold: 1 },
  syncController: { maxConcurrentReconciles: 1, adoptResources: "Enabled" },
  statusController: { maxConcurrentReconciles: 1 },
} as const;

export const featureGateDefaults = {
  PushReconciler: "Enabled",
  RawResourceStatusCollection: "Disabled",
  SchedulerPreferences: "Enabled",
} as const;

/** Kubernetes deletes all that these contain, even a copy whose removal is held. */
export const alwaysGuardedKinds: readonly string[] = ["Namespace", "CustomResourceDefinition"];

/** The other kinds that hold data. */
export const defaultGuardedKinds: readonly string[] = [
  "PersistentVolumeClaim",
  "PersistentVolume",
  "StatefulSet",
];

const positive = "must be a positive duration such as 30s";
const duration = (description: string) =>
  z
    .string()
    .refine((text) => (parseDuration(text) ?? 0) > 0, positive)
    .optional()
    .meta({
      description,
      pattern: durationPattern.source,
      ...celRules({ [positive]: "duration(self) > duration('0s')" }),
    });
const defaultIs = (value: string | number) => `The default is \`${value}\`.`;
const oneIsAutomatic =
  'KubeFed stores 1 here by default, so fedkit treats 1 as "not set" and uses a limit of 16.';
const count = (description: string) => z.int().min(1).optional().meta({ description, format: "int64" });

type LeaseTime = "leaseDuration" | "renewDeadline" | "retryPeriod";
const inCel = (field: LeaseTime, times = 1) =>
  Array<string>(times)
    .fill(`duration(has(self.${field}) ? self.${field} : '${configDefaults.leaderElect[field]}')`)
    .join(" + ");
const inMs = (times: Partial<Record<LeaseTime, string>>, field: LeaseTime) =>
  parseDuration(times[field] ?? configDefaults.leaderElect[field]) ?? NaN;
const outlastsRenewal = "leaseDuration must be longer than renewDeadline";
const allowsRetry = "renewDeadline must be longer than 1.2 times retryPeriod";

const leaderElect = z
  .object({
    leaseDuration: duration(
      `A standby takes over once the leader has not renewed its lock for this long. The value must be longer than \`renewDeadline\`. ${defaultIs(configDefaults.leaderElect.leaseDuration)}`,
    ),
    renewDeadline: duration(
      `A leader that can't renew its lock stops writing after this long. The value must be longer than 1.2 times \`retryPeriod\`. ${defaultIs(configDefaults.leaderElect.renewDeadline)}`,
    ),
    retryPeriod: duration(
      `Each replica waits this long between attempts to take or renew the lock. ${defaultIs(configDefaults.leaderElect.retryPeriod)}`,
    ),
    resourceLock: z
      .enum(["configmaps", "endpoints"])
      .optional()
      .describe(
        `Besides a Lease, the leader holds KubeFed's lock, which is an object of this type. The chart's \`resourceLock\` value must match. ${defaultIs(configDefaults.leaderElect.resourceLock)}`,
      ),
  })
  .refine((times) => inMs(times, "leaseDuration") > inMs(times, "renewDeadline"), outlastsRenewal)
  .refine((times) => inMs(times, "renewDeadline") > 1.2 * inMs(times, "retryPeriod"), allowsRetry)
  .meta(
    celRules({
      [outlastsRenewal]: `${inCel("leaseDuration")} > ${inCel("renewDeadline")}`,
      // CEL can add durations but not multiply them.
      [allowsRetry]: `${inCel("renewDeadline", 5)} > ${inCel("retryPeriod", 6)}`,
    }),
  );

// Any name is accepted, since old configs hold gates that KubeFed later removed.
const featureGate = z.object({
  name: z
    .string()
    .describe(
      "`PushReconciler` writes copies to the members. `SchedulerPreferences` divides replicas. `RawResourceStatusCollection` puts the status of copies into their federated objects. Any other name only causes a warning.",
    ),
  configuration: toggle.describe("This turns the feature on or off."),
});
const gateDefaults = Object.entries(featureGateDefaults).map(([name, value]) => `\`${name}: ${value}\``);

const spec = z.object({
  scope: scope
    .describe(
      "With `Cluster`, the controller manages every namespace. With `Namespaced`, it manages only the system namespace. You can't change this field.",
    )
    .meta(celRules({ "scope can't be changed": "self == oldSelf" })),
  controllerDuration: z
    .object({
      availableDelay: duration(
        `A member that has recovered must stay healthy for this long before it is given more replicas. ${defaultIs(configDefaults.controllerDuration.availableDelay)}`,
      ),
      unavailableDelay: duration(
        `A member that has failed keeps its share of the replicas for this long, and then the other members take them over. ${defaultIs(configDefaults.controllerDuration.unavailableDelay)}`,
      ),
      cacheSyncTimeout: duration(
        `Only KubeFed uses this field, and fedkit ignores it. ${defaultIs(configDefaults.controllerDuration.cacheSyncTimeout)}`,
      ),
    })
    .optional()
    .describe("These delays keep a short outage from moving replicas."),
  leaderElect: leaderElect
    .optional()
    .describe(
      "One replica of the controller leads while the others stand by. These settings control that election.",
    ),
  featureGates: z
    .array(featureGate)
    .optional()
    .describe(`Each entry turns one feature on or off. The defaults are ${gateDefaults.join(", ")}.`)
    .meta({ "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"] }),
  clusterHealthCheck: z
    .object({
      period: duration(
        `The controller probes each member this often. ${defaultIs(configDefaults.clusterHealthCheck.period)}`,
      ),
      timeout: duration(
        `A probe fails if it takes longer than this. ${defaultIs(configDefaults.clusterHealthCheck.timeout)}`,
      ),
      failureThreshold: count(
        `A member stops being ready after this many failed probes in a row. ${defaultIs(configDefaults.clusterHealthCheck.failureThreshold)}`,
      ),
      successThreshold: count(
        `A member becomes ready again after this many successful probes in a row. ${defaultIs(configDefaults.clusterHealthCheck.successThreshold)}`,
      ),
    })
    .optional()
    .describe("These settings control the health probes that decide whether a member is ready."),
  syncController: z
    .object({
      maxConcurrentReconciles: count(
        `The controller sends at most this many writes to each member at once. ${oneIsAutomatic} In a fleet of more than 25 members, the limit shrinks in proportion to the fleet's size, but not below 4. ${defaultIs(configDefaults.syncController.maxConcurrentReconciles)}`,
      ),
      adoptResources: toggle
        .optional()
        .describe(
          `This applies when a member already has an object with a copy's name. With \`Enabled\`, the controller takes the object over, provided that this changes nothing in it or someone has agreed. With \`Disabled\`, it leaves the object alone and reports \`AlreadyExists\`. ${defaultIs(configDefaults.syncController.adoptResources)}`,
        ),
      templateAnnotations: ours(
        z.enum(["Drop", "Propagate"]),
        "With `Propagate`, the annotations in a template reach its copies. With `Drop`, they don't, as in KubeFed. On a new host, `fedkit install` sets `Propagate`. The default is `Drop`.",
      ),
    })
    .optional()
    .describe("These settings control how the controller writes copies to the members."),
  statusController: z
    .object({
      maxConcurrentReconciles: count(
        `For each federated type, the controller sends at most this many status writes to the host at once. ${oneIsAutomatic} ${defaultIs(configDefaults.statusController.maxConcurrentReconciles)}`,
      ),
    })
    .optional()
    .describe("These settings control how the controller writes status to the host."),
  scheduler: ours(
    z.object({
      mode: z
        .enum(["KubeFed", "Proportional"])
        .optional()
        .describe(
          "`KubeFed` divides replicas exactly as KubeFed did, so that a migration moves nothing. `Proportional` divides them more fairly, and uses only clusters where the namespace is placed. On a new host, `fedkit install` sets `Proportional`. The default is `KubeFed`.",
        ),
      unschedulablePeriod: duration(
        "A member counts as full for a workload once one of the workload's pods has found no place there for this long. The default is `1m`.",
      ),
      capacityRetryPeriod: duration(
        "After this long, the scheduler offers a full member its whole share of the replicas again. The default is `10m`.",
      ),
    }),
    "These settings control the scheduler, which divides replicas among the members.",
  ),
  deletionGuard: ours(
    z.object({
      enabled: z
        .boolean()
        .optional()
        .describe(
          "With `false`, the controller deletes copies and overwrites the members' own objects as KubeFed did, apart from a few protections for volumes and teams. The default is `true`.",
        ),
      kinds: z
        .array(z.string())
        .optional()
        .describe(
          `Every removal of these kinds waits for an approval, whatever its cause. Write a kind as \`StatefulSet\`, or with its group as \`Cluster.postgresql.cnpg.io\`. Your list replaces the default list (${defaultGuardedKinds.join(", ")}). ${alwaysGuardedKinds.join(" and ")} are guarded whatever it says.`,
        ),
    }),
    "The deletion guard makes a removal that may be an accident, or that would lose data, wait for an approval. It also makes the takeover of a member's own object wait, if that would change the object.",
  ),
  clusterSources: ours(
    z.array(clusterSourceSchema),
    "Each entry selects objects on the host that describe clusters, and the controller imports those clusters as members. Without this field, it imports none.",
  ),
  endpoints: ours(
    z.array(endpoint).meta({ "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"] }),
    "These are the only addresses that apps can use for their checks and notifications.",
  ),
  notify: ours(
    z.array(z.object({ endpoint: dnsLabel.describe("This is the name of one of the `endpoints`.") })).max(8),
    "The controller tells these endpoints of every held removal and every lost member in the fleet.",
  ),
  freezes: ours(
    z.array(freeze).max(64),
    "During each of these periods, no app's rollout starts to update a cluster.",
  ),
  teams: ours(
    z
      .array(teamSchema)
      .meta({ "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["namespace"] }),
    "Each entry limits what one namespace's objects may do in the members. A namespace without an entry has no limits.",
  ),
});

export const configSchema = z
  .object({ spec })
  .describe(
    "A KubeFedConfig holds the controller's settings. The controller reads only the KubeFedConfig named `kubefed` in the system namespace.",
  );
export type KubeFedConfig = ObjectOf<typeof configSchema>;
