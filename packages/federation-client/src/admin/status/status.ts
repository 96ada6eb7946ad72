import {
  appKeyOf,
  fleetApps,
  isClusterReady,
  isDrained,
  qualifiedName,
  resolveTypeConfig,
  uniqueBy,
  type FederatedTypeConfig,
} from "@fedkit/federation-core/api";
import { InputError, discover, keyOf, type Connectable } from "@fedkit/kube-client";
import { Witness, type DoubtOf } from "../../client/freshness/witness.js";
import { mayI, unlessForbidden } from "../../client/requests/forbidden.js";
import { AdminClient, checkOptions, managedNamespace } from "../host/admin-client.js";
import { listApps } from "../host/apps.js";
import { followReport } from "../host/follow-report.js";
import {
  clustersNamed,
  clustersReportedBy,
  typeConfigReader,
  typeConfigsIn,
  visibleSettings,
} from "../host/hidden-fleet.js";
import { directLister, readingController, watchingLister, type Lister } from "../host/lister.js";
import {
  resolveTypeName,
  selectObjects,
  selectionOf,
  typesNamed,
  type Found,
  type ObjectQuery,
} from "../host/selection.js";
import { reportOnApp, type AppReport } from "../reports/app-report.js";
import { clusterNamed, clusterWarnings, reportOnCluster } from "../reports/cluster-report.js";
import { doubtedApp, doubtedCluster, doubtedObject } from "../reports/doubted.js";
import { reportOn, type ClusterReport, type ObjectReport } from "../reports/object-report.js";
import { listOpenHolds } from "../safety/hold-records.js";
import { unknownKindWarnings } from "../safety/unknown-kinds.js";
import { hookWarner } from "./helm-hooks.js";
import { detailReader } from "./status-details.js";

export interface StatusQuery extends ObjectQuery {
  /**
   * Default: every namespace, and the cluster-scoped objects. With `set` it is the namespace that the set was applied
   * in, and defaults to `default`.
   */
  namespace?: string | undefined;
  /** Takes the place of every namespace for a user who may not list them all. */
  ownNamespace?: string | undefined;
  /** Only the objects that `apply` made under this name, wherever they are. */
  set?: string | undefined;
  /** Only what this member holds or should hold. Each object's `ready`, `failed` and `message` are then its copy's. */
  cluster?: string | undefined;
}

export interface StatusReport {
  /** Whether a controller vouches that every object is ready. For the whole fleet, every cluster that is not drained must be too, and so must a cluster that was asked for. */
  ready: boolean;
  /** Whether some object has failed, so that there is no point in waiting. */
  failed?: boolean | undefined;
  /** Whether the deletion guard is on. Absent if the user may not see that. */
  deletionGuard?: boolean | undefined;
  /** How many copies of objects that have left the host wait for an approval. Absent if there are none. */
  heldAfterDeletion?: number | undefined;
  clusters: ClusterReport[];
  objects: ObjectReport[];
  /** Those of the objects' apps that have a placement, unless one type, name or cluster is asked for. They must be ready too. */
  apps?: AppReport[] | undefined;
  warnings: string[];
}

async function mayListEverywhere({ host, signal }: AdminClient, configs: FederatedTypeConfig[]) {
  for (const config of configs)
    if (await mayI(host, "list", resolveTypeConfig(config).federated, { signal })) return true;
  return configs.length === 0;
}

/** Does what needs doing once, and returns the function that builds a report. */
async function reporterFor(
  federation: AdminClient,
  given: StatusQuery,
  baseList: Lister,
): Promise<(list: Lister, doubtOf: DoubtOf) => Promise<StatusReport>> {
  const { signal, ownNamespace } = given;
  const { systemNamespace } = federation;
  const { settings, isHidden: areSettingsHidden } = await visibleSettings(federation, { signal });
  const { scope, deletionGuard } = settings;
  const discovery = await discover(federation.host, { signal });
  const readConfigs = typeConfigReader(federation, {
    signal,
    list: baseList,
    discovery: Promise.resolve(discovery),
  });
  // The objects of a type whose config has gone are still on the host, and nothing keeps them ready.
  let known = typeConfigsIn(discovery).map(resolveTypeConfig);
  const isConfined =
    ownNamespace &&
    !given.namespace &&
    scope === "Cluster" &&
    !(await mayListEverywhere(federation, await readConfigs()));
  const query = isConfined ? { ...given, namespace: ownNamespace } : given;
  const typeName = await resolveTypeName(federation, query);
  const selection = selectionOf(query, managedNamespace(federation, scope));
  const { cluster } = query;
  const isDetailed = [query.name, query.set, cluster].some((given) => given !== undefined);
  const hookWarnings = hookWarner(federation, baseList);

  return async (list, doubtOf) => {
    const [visible, configs] = await Promise.all([
      areSettingsHidden
        ? undefined
        : unlessForbidden(list(federation.clusters, { namespace: systemNamespace })),
      readConfigs(),
    ]);
    const isHidden = !visible;
    const enabled = configs.map(resolveTypeConfig);
    known = uniqueBy([...enabled, ...known], ({ federated }) => qualifiedName(federated));
    const types = typesNamed(typeName, known, selection);

    const source = { federation, list, types, mayOmitTypes: !typeName };
    const { found, warnings } = await selectObjects(source, selection);
    const joined = visible ?? clustersNamed(found.flatMap(({ object }) => clustersReportedBy(object)));
    joined.sort((a, b) => a.metadata.name.localeCompare(b.metadata.name));
    const clusters = cluster === undefined ? joined : [clusterNamed(cluster, joined, isHidden)];
    warnings.push(...clusters.flatMap(clusterWarnings));
    if (isConfined)
      warnings.push(`You may not list every namespace, so this is about "${ownNamespace}" alone.`);
    warnings.push(...(await hookWarnings(found.map(({ object }) => object))));
    // One list serves every namespace, where the user may read them all.
    const listedIn = selection.set || query.name ? undefined : () => selection.namespace;
    const detailed = detailReader({
      federation,
      list,
      enabled,
      settings,
      joined,
      isHidden,
      listedIn,
      cluster,
    });
    const vouchedFor = ({ type, object }: Found, report: ObjectReport | undefined) =>
      report && doubtedObject(report, doubtOf({ type: type.federated, uid: object.metadata.uid }));
    const reports = isDetailed
      ? await Promise.all(found.map(async (each) => vouchedFor(each, await detailed(each))))
      : found.map((each) => vouchedFor(each, reportOn(each.object)));
    const sortKey = (report: ObjectReport) => `${keyOf(report)} ${report.kind}`;
    const objects = reports
      .flatMap((report) => report ?? [])
      .sort((a, b) => (sortKey(a) < sortKey(b) ? -1 : 1));
    if (objects.length === 0 && (query.name || selection.set)) {
      const what = query.name ? `"${query.name}"` : `the set "${query.set ?? ""}"`;
      throw new InputError(
        `Nothing of ${what} is placed in cluster "${cluster ?? ""}". Leave out --cluster to see why.`,
      );
    }

    const named = new Set(typeName || cluster ? [] : found.flatMap(({ object }) => appKeyOf(object) || []));
    const apps = (named.size > 0 ? await listApps(federation, list, selection.namespace) : [])
      .filter(({ metadata, spec }) => spec?.placement && named.has(keyOf(metadata)))
      .map((app) => doubtedApp(reportOnApp(app), doubtOf({ type: fleetApps, uid: app.metadata.uid })));

    const heldAfterDeletion = (isDetailed ? [] : await listOpenHolds(federation, list, selection.namespace))
      .filter(({ spec: { object } }) => object.namespace === (selection.namespace ?? object.namespace))
      .flatMap(({ spec }) => spec.removals).length;
    if (!areSettingsHidden) warnings.push(...unknownKindWarnings(deletionGuard, enabled));
    const doubt = doubtOf();
    if (doubt) warnings.push(`${doubt.message}, so this may be out of date.`);
    const isWholeFleet = !typeName && !query.namespace && !selection.set;
    const areClustersReady =
      // A copy in a cluster that is not ready says so itself.
      isHidden ||
      (cluster === undefined
        ? !isWholeFleet || clusters.every((each) => isClusterReady(each) || isDrained(each))
        : clusters.every(isClusterReady));
    return {
      ready: [...objects, ...apps].every(({ ready }) => ready) && areClustersReady && !doubt,
      ...(objects.some(({ failed }) => failed) && { failed: true }),
      ...(!areSettingsHidden && { deletionGuard: deletionGuard !== undefined }),
      ...(heldAfterDeletion > 0 && { heldAfterDeletion }),
      clusters: clusters.map((each) => doubtedCluster(reportOnCluster(each, isHidden), doubt)),
      objects,
      ...(apps.length > 0 && { apps }),
      warnings: warnings.sort(),
    };
  };
}

/** The health of the fleet, or of some of its objects. It talks to the host alone. */
export async function status(host: Connectable, query: StatusQuery = {}): Promise<StatusReport> {
  checkOptions(query);
  const reading = readingController(query.signal);
  const { signal } = reading;
  try {
    const [federation, list] = [new AdminClient(host, { ...query, signal }), directLister({ signal })];
    const report = await reporterFor(federation, { ...query, signal }, list);
    return await Witness.once(federation, (doubtOf) => report(list, doubtOf), { signal });
  } finally {
    reading.abort();
  }
}

/** A report at once, and another after each change. While the host is away, the last one gets a warning and is not ready. */
export async function* watchStatus(host: Connectable, query: StatusQuery = {}): AsyncGenerator<StatusReport> {
  checkOptions(query);
  const watching = readingController(query.signal);
  const { signal } = watching;
  try {
    const [federation, watched] = [new AdminClient(host, { ...query, signal }), watchingLister(signal)];
    const report = await reporterFor(federation, { ...query, signal }, watched);
    const warning = "The host does not answer, so this may be out of date.";
    yield* followReport(federation, report, { watched, intervalMs: 500, warning, signal });
  } finally {
    watching.abort();
  }
}
