import {
  annotationOf,
  appOf,
  clusterSchema,
  configName,
  hasAnnotation,
  isClusterReady,
  hasAgent,
  isDrained,
  isSuspended,
  typeConfigSchema,
  type FederatedTypeConfig,
  type FleetApp,
  type KubeFedCluster,
  type Settings,
} from "@fedkit/federation-core/api";
import { wantsDns } from "@fedkit/federation-core/health";
import { overridesByKey } from "@fedkit/federation-core/manifests";
import {
  autoscaledPathOf,
  copyNameOf,
  namedStrategy,
  needsFilling,
  sendsAnnotations,
} from "@fedkit/federation-core/render";
import { reportedTakeover } from "@fedkit/federation-core/safety";
import { coverageOf, divisionOf } from "@fedkit/federation-core/scheduling";
import { keyOf, type Stored } from "@fedkit/kube-client";
import { credentialStatusOf, type MemberCredential } from "../../client/members/member-credential.js";
import type { InventoryItem } from "../host/inventory.js";

/** One way in which KubeFed would treat an object differently. */
export interface Difference {
  kind: string;
  key: string;
  effect: string;
  /** Marks what KubeFed would release as soon as it ran. That can't be accepted. */
  isBlocking?: boolean;
}

interface HostState {
  settings: Settings;
  clusters: Stored<KubeFedCluster>[];
  typeConfigs: Stored<FederatedTypeConfig>[];
  inventory: InventoryItem[];
  apps?: Stored<FleetApp>[];
  /** By cluster, as far as they can be read. */
  credentials?: ReadonlyMap<string, MemberCredential | undefined>;
  /** The clusters that get a permanent token on the way. */
  permanentTokens?: readonly string[];
}

/** By effect. A feature that KubeFed lacks needs a row in one of these tables. */
type Checks<Subject> = Record<string, (subject: Subject, host: HostState) => unknown>;

const refused = "KubeFed's webhook would refuse every change to it";

const clusterBlockers: Checks<KubeFedCluster> = {
  "It is suspended, and KubeFed would write to it again": isSuspended,
};

const appBlockers: Checks<FleetApp> = {
  "It is suspended, and KubeFed would write to its objects' copies again": isSuspended,
  "Its rollout is not complete, and KubeFed would send its objects to every cluster at once": (app) =>
    !isSuspended(app) && app.status?.revision !== undefined && app.status.phase !== "Complete",
};

const appChecks: Checks<FleetApp> = {
  "KubeFed would ignore it, and send each edit of its objects to every cluster at once": () => true,
  "KubeFed would ignore its placement, and send its objects to the clusters that it has not chosen too": (
    app,
  ) => app.spec?.placement,
  "KubeFed would send none of its notifications": (app) => app.spec?.notify?.length,
};

const clusterChecks: Checks<KubeFedCluster> = {
  "It is drained, and KubeFed would give it replicas again": isDrained,
  "KubeFed would not use its proxy, since it has a caBundle and a disabled TLS check": ({ spec }) =>
    spec.proxyURL && spec.caBundle && spec.disabledTLSValidations?.length,
  "KubeFed would reach it by plain http, since it has no scheme and no caBundle": ({ spec }) =>
    !spec.apiEndpoint.includes("://") && !spec.caBundle && !spec.disabledTLSValidations?.length,
  "KubeFed could not reach it, since it has no gateway for agents": hasAgent,
  "KubeFed could not log in, since it has no token": ({ metadata }, { credentials }) =>
    ["Certificate", "Plugin"].includes(credentials?.get(metadata.name ?? "")?.kind ?? ""),
  "KubeFed would not renew its token": ({ metadata: { name = "" } }, { credentials, permanentTokens }) => {
    const current = credentials?.get(name);
    return (
      current?.kind === "Token" && credentialStatusOf(current)?.expiresAt && !permanentTokens?.includes(name)
    );
  },
  "KubeFed would no longer follow its source": ({ metadata }) => annotationOf({ metadata }, "source"),
  "KubeFed would ignore its tls-server-name": ({ metadata }) => annotationOf({ metadata }, "tlsServerName"),
  "It has another host too, and KubeFed would take that host's copies for its own": ({ metadata }) =>
    annotationOf({ metadata }, "host"),
  [refused]: ({ spec }) => !clusterSchema.safeParse({ spec }).success,
};

const typeChecks: Checks<FederatedTypeConfig> = {
  "A member can't list the type, which would make KubeFed's controller exit": ({ metadata }, { inventory }) =>
    inventory.some((item) => item.type.name === metadata.name && hasEntry(item, "CachedRetrievalFailed")),
  [refused]: ({ spec }) => !typeConfigSchema.safeParse({ spec }).success,
};

const hasEntry = ({ object }: InventoryItem, status: string) =>
  object.status?.clusters?.some((entry) => entry.status === status);
const kubefedSchedules = ({ type }: InventoryItem) =>
  ["deployments.apps", "replicasets.apps"].includes(type.name);

/** Whether an edit is held back by the object's app, or may be, since the controller has not seen it. */
function awaitsRollout(item: InventoryItem): boolean {
  const { metadata, status } = item.object;
  const isUnseen = status?.observedGeneration !== metadata.generation;
  const lacksApp = status?.conditions?.some(
    ({ reason }) => reason === "AppNotFound" || reason === "AppUnknown",
  );
  return (
    appOf(item.object) !== undefined &&
    (isUnseen || lacksApp === true || hasEntry(item, "AwaitingRollout") === true)
  );
}

const objectBlockers: Checks<InventoryItem> = {
  "It has not been rolled out, and KubeFed would send it to every cluster at once": awaitsRollout,
  "It is suspended, and KubeFed would write to its copies again": ({ object }) => isSuspended(object),
  "KubeFed would overwrite a member's own object of this name": ({ object }) =>
    object.status?.clusters?.some(({ name }) => reportedTakeover(object, name)),
  "KubeFed would delete the copies whose removal is held": (item) =>
    hasEntry(item, "RemovalHeld") === true || hasAnnotation(item.object, "heldRemovals"),
};

const objectChecks: Checks<InventoryItem> = {
  "KubeFed would no longer send its template's annotations": ({ object }, { settings }) =>
    sendsAnnotations({ object, templateAnnotations: settings.templateAnnotations }),
  "KubeFed would ignore its overrideRules": ({ object }) => object.spec.overrideRules?.length,
  "KubeFed would give every cluster the same input's copy": ({ object: { spec } }) =>
    spec.variants ?? spec.placement?.exceptions,
  "KubeFed would not fill in its variables": ({ object }) => needsFilling(object.spec),
  "An override picks a list's item by key, so KubeFed would fail to write that cluster's copy": ({
    object,
  }) => overridesByKey(object.spec),
  "KubeFed would replace its copies, and wipe the fields that members have set": (item) =>
    namedStrategy(item) !== "Replace",
  "KubeFed would give its copies its own name, in place of theirs": ({ object }) =>
    copyNameOf(object) !== object.metadata.name,
  "KubeFed would run this Job again each time that a member deletes it": ({ object }) =>
    hasAnnotation(object, "runs"),
  "KubeFed would no longer make a copy again when an immutable field changes": ({ object }) =>
    annotationOf(object, "recreate") === true,
  "KubeFed would ignore create-only, and overwrite the members' objects": ({ object }) =>
    annotationOf(object, "createOnly"),
  "KubeFed would no longer keep its DNS records current": ({ object }) => wantsDns(object),
  "An override is wrong for one cluster, and KubeFed may fail all of them": (item) =>
    hasEntry(item, "ApplyOverridesFailed"),
  "KubeFed would ignore its preference, and leave the last split": (item) =>
    item.scheduled && !kubefedSchedules(item),
  "KubeFed would divide its replicas by its own method, which can move some": (item, { settings }) =>
    item.scheduled && kubefedSchedules(item) && settings.scheduler.mode !== "KubeFed",
  "KubeFed would ignore its preference's clustersByLabel and weighBy, and divide by the names alone": ({
    scheduled,
  }) => scheduled?.preference.spec?.clustersByLabel ?? scheduled?.preference.spec?.weighBy,
  "KubeFed would set its replicas, and undo the members' autoscalers": ({ object }) =>
    autoscaledPathOf(object),
  "KubeFed would give each cluster the whole of its minimum and maximum": ({ object }) => divisionOf(object),
  "KubeFed would give each cluster the whole of this budget": ({ type, object }, { inventory }) =>
    type.name === "poddisruptionbudgets.policy" &&
    inventory.some(
      ({ object: workload, scheduled }) =>
        scheduled &&
        workload.metadata.namespace === object.metadata.namespace &&
        coverageOf(object.spec)({ object: workload, paths: scheduled.paths }),
    ),
  "Its replicas are on the move, and KubeFed would not wait for the replacements": ({ object, scheduled }) =>
    scheduled && annotationOf(object, "split")?.clusters.some(({ growsFrom }) => growsFrom !== undefined),
  "KubeFed would take a cluster that is not ready out of its placement, and may delete that copy": (
    item,
    { clusters },
  ) =>
    item.scheduled &&
    item.object.spec.placement?.clusters?.some(({ name }) =>
      clusters.some((cluster) => cluster.metadata.name === name && !isClusterReady(cluster)),
    ),
};

export function differencesOf(host: HostState): Difference[] {
  const check = <Subject>(checks: Checks<Subject>, subject: Subject, { kind, metadata }: Stored<object>) =>
    Object.entries(checks)
      .filter(([, applies]) => applies(subject, host))
      .map(([effect]) => ({ kind, key: keyOf(metadata), effect }));
  const teams = (host.settings.teams ?? []).map(({ namespace }) => ({
    kind: "KubeFedConfig",
    key: configName,
    effect: `KubeFed would ignore the team ${namespace}, and write its objects with admin rights in any cluster`,
  }));
  const notify = (host.settings.notify ?? []).map(({ endpoint }) => ({
    kind: "KubeFedConfig",
    key: configName,
    effect: `KubeFed would send no notifications to the endpoint ${endpoint}`,
  }));
  const { apps = [] } = host;
  const blockers = [
    ...host.clusters.flatMap((cluster) => check(clusterBlockers, cluster, cluster)),
    ...apps.flatMap((app) => check(appBlockers, app, app)),
    ...host.inventory.flatMap((item) => check(objectBlockers, item, item.object)),
  ];
  return [
    ...blockers.map((difference) => ({ ...difference, isBlocking: true })),
    ...apps.flatMap((app) => check(appChecks, app, app)),
    ...teams,
    ...notify,
    ...host.clusters.flatMap((cluster) => check(clusterChecks, cluster, cluster)),
    ...host.typeConfigs.flatMap((config) => check(typeChecks, config, config)),
    ...host.inventory.flatMap((item) => check(objectChecks, item, item.object)),
  ];
}
