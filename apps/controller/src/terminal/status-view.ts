import type {
  ObjectReport,
  PlacementReport,
  StatusQuery,
  StatusReport,
} from "@fedkit/federation-client/admin";
import { keyOf } from "@fedkit/kube-client";
import { countRemovals, guardIsOff } from "./removals-view.js";
import { formatTable, paint, type Cell } from "./table.js";

const mostRows = 200;

export const yesOrNo = (ready: boolean | undefined): Cell =>
  ready === undefined ? undefined : { text: ready ? "yes" : "no", colour: ready ? "green" : "red" };
const cause = ({ reason, message }: ObjectReport) => message ?? reason;
const causeOrWarnings = (object: ObjectReport) => cause(object) ?? object.warnings.join("; ");
const caution = (text: string) => paint({ text, colour: "yellow" });

const readiness = (ready: boolean) =>
  paint(ready ? { text: "ready", colour: "green" } : { text: "not ready", colour: "red" });
const replicasIn = (placement: PlacementReport | undefined) =>
  placement?.replicas === undefined ? undefined : `${placement.readyReplicas ?? 0}/${placement.replicas}`;
const tally = (objects: ObjectReport[]) =>
  `${objects.filter(({ ready }) => ready).length} of ${objects.length} federated objects are ready.`;
/** So that a table that is cut short keeps the rows that matter. */
const unreadyFirst = (objects: ObjectReport[]) =>
  objects.length > mostRows ? objects.toSorted((a, b) => Number(a.ready) - Number(b.ready)) : objects;

function tableOf(objects: ObjectReport[], columnsOf: (object: ObjectReport) => Record<string, Cell>): string {
  const rows = objects
    .slice(0, mostRows)
    .map((object) => ({ KIND: object.kind, NAME: keyOf(object), ...columnsOf(object) }));
  const more = objects.length - rows.length;
  return formatTable(rows) + (more > 0 ? `\n... and ${more} more, which -o json lists` : "");
}

function objectTable(objects: ObjectReport[]): string {
  return tableOf(objects, (object) => ({
    READY: yesOrNo(object.ready),
    CLUSTERS: object.summary?.clusters,
    REPLICAS: object.summary?.replicas,
    ADDRESSES: object.summary?.addresses,
    WHY: causeOrWarnings(object),
  }));
}

/** What waits for a person, which is easily lost among many objects that are not ready. */
function reminders({ objects, heldAfterDeletion = 0 }: StatusReport): string[] {
  const held = objects.flatMap(({ heldIn = [] }) => heldIn).length + heldAfterDeletion;
  const suspended = objects
    .filter((object) => object.suspended)
    .map((object) => `${object.kind} ${keyOf(object)}`);
  const lines = [
    held > 0 && `The deletion guard holds ${countRemovals(held)}. See "fedkit removals".`,
    suspended.length > 0 && `Suspended until "fedkit resume": ${suspended.join(", ")}.`,
  ];
  return lines.flatMap((text) => (text ? caution(text) : []));
}

function appTable({ apps = [] }: StatusReport): string[] {
  const rows = apps.slice(0, mostRows).map((app) => ({
    APP: keyOf(app),
    READY: yesOrNo(app.ready),
    CLUSTERS: app.placement?.clusters
      .flatMap(({ name, state }) =>
        state === "Refused" ? [] : state === "Chosen" ? name : `${name} (${state})`,
      )
      .join(", "),
    WHY: app.message ?? app.warnings.join("; "),
  }));
  return rows.length > 0 ? [`${formatTable(rows)}\n"fedkit status app NAME" explains each choice.`] : [];
}

/** One line for the clusters that share a piece of advice. */
function adviceLines({ clusters }: StatusReport): string[] {
  const texts = new Set(clusters.flatMap(({ advice }) => advice ?? []));
  return [...texts].map((text) => {
    const names = clusters.filter(({ advice }) => advice === text).map(({ name }) => name);
    return caution(`${names.length > 1 ? "Clusters" : "Cluster"} ${names.join(", ")}: ${text}`);
  });
}

function fleetView(report: StatusReport): string[] {
  const { clusters, objects, deletionGuard } = report;
  const clusterRows = clusters.map(
    ({ name, ready, unknown, version, credential, drained, suspended, message }) => ({
      CLUSTER: name,
      READY: unknown ? "unknown" : yesOrNo(ready),
      VERSION: version,
      "CREDENTIAL EXPIRES": credential?.kind === "PermanentToken" ? "never" : credential?.expiresAt,
      WHY: [suspended && "Suspended", drained && "Drained", message].filter(Boolean).join("; "),
    }),
  );
  const unready = objects.filter(({ ready }) => !ready);
  const amiss = [...unready, ...objects.filter(({ ready, warnings }) => ready && warnings.length > 0)];
  return [
    clusters.length > 0
      ? formatTable(clusterRows)
      : deletionGuard === undefined
        ? "The clusters are unknown."
        : 'No cluster is joined. "fedkit join" adds one.',
    ...adviceLines(report),
    [tally(objects), ...reminders(report), ...(deletionGuard === false ? [guardIsOff] : [])].join("\n"),
    ...(amiss.length > 0 ? [objectTable(amiss)] : []),
  ];
}

function objectView(object: ObjectReport): string[] {
  const state = readiness(object.ready);
  const rows = (object.clusters ?? []).map((cluster) => ({
    CLUSTER: cluster.name,
    PLACED: cluster.placed ? "yes" : "no",
    WHY: cluster.why,
    READY: yesOrNo(cluster.ready),
    REPLICAS: replicasIn(cluster),
    ADDRESS: cluster.addresses.join(","),
    MESSAGE: cluster.message,
  }));
  const lines = [
    `${paint(`${object.kind} ${keyOf(object)}`)} is ${state}${object.ready ? "" : `: ${paint(cause(object))}`}`,
    ...object.warnings.map((text) => caution(`Warning: ${text}`)),
  ];
  return [lines.join("\n"), ...(rows.length > 0 ? [formatTable(rows)] : [])];
}

function stateIn(placement: PlacementReport | undefined, detail = ""): Cell {
  if (!placement?.state) return undefined;
  const { state, ready, failed } = placement;
  return { text: `${state} ${detail}`, colour: ready ? "green" : failed ? "red" : "yellow" };
}

function clusterView(report: StatusReport): string[] {
  const { clusters, objects } = report;
  const headings = clusters.map(({ name, ready, unknown, drained, suspended, message }) => {
    const remarks = `${suspended ? " (suspended)" : ""}${drained ? " (drained)" : ""}${message ? `: ${paint(message)}` : "."}`;
    return `Cluster ${paint(name)} is ${unknown ? "unknown" : readiness(ready)}${remarks}`;
  });
  headings.push(...adviceLines(report));
  if (objects.length === 0) return [...headings, "No federated object is placed in it."];
  const table = tableOf(unreadyFirst(objects), ({ clusters: [placement] = [], warnings }) => ({
    STATE: stateIn(placement),
    REPLICAS: replicasIn(placement),
    ADDRESSES: placement?.addresses.join(","),
    PLACEMENT: placement?.why,
    // The heading says once why the cluster is down.
    WHY: placement?.state === "ClusterNotReady" ? undefined : (placement?.message ?? warnings.join("; ")),
  }));
  return [...headings, table, tally(objects)];
}

function setView({ objects }: StatusReport): string[] {
  const grid = tableOf(unreadyFirst(objects), ({ ready, clusters = [] }) => ({
    READY: yesOrNo(ready),
    // The space keeps a name such as "1" in its place among the keys, and a cluster that has nothing has a column too.
    ...Object.fromEntries(clusters.map((each) => [`${each.name} `, stateIn(each, replicasIn(each)) ?? "-"])),
  }));
  const amiss = objects.filter(({ ready, warnings }) => !ready || warnings.length > 0);
  const causes = tableOf(amiss, (object) => ({ WHY: causeOrWarnings(object) }));
  return [grid, tally(objects), ...(amiss.length > 0 ? [causes] : [])];
}

export function formatStatus(
  report: StatusReport,
  { type, name, set, cluster }: Pick<StatusQuery, "type" | "name" | "set" | "cluster"> = {},
): string {
  if (cluster !== undefined) return clusterView(report).join("\n\n");
  if (name) return report.objects.flatMap(objectView).join("\n\n");
  if (set !== undefined) return [...setView(report), ...appTable(report)].join("\n\n");
  if (type) return report.objects.length > 0 ? objectTable(report.objects) : "There is no such object.";
  return [...fleetView(report), ...appTable(report)].join("\n\n");
}
