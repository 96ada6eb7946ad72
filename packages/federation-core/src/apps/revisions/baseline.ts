// What runs is the baseline: an object that enters an app with copies is first recorded as those copies are.
import {
  isJsonObject,
  jsonEqual,
  valueAt,
  type JsonObject,
  type KubeObject,
} from "@fedkit/kube-client/offline";
import { hashJson } from "@fedkit/version-manager/offline";
import { annotationOf, formatAnnotations } from "../../api/annotations.js";
import { pickKeys } from "../../api/lists.js";
import { appKeyOf } from "../../api/resources/app.js";
import type { ClusterLabels } from "../../api/resources/joined-cluster.js";
import { selectClusters } from "../../placement/placement.js";
import { appliedPartOf } from "../../render/managed-fields.js";
import type { Content } from "../../render/renderings.js";
import type { Entry } from "./content.js";
import { isHook, runsOnce, steps } from "./order.js";
import { placementIn } from "./placement.js";
import type { Revisions } from "./revision.js";

/** One cluster's copy of an object that enters an app. */
export interface RunningCopy {
  cluster: string;
  /** Whether it is what the object says. */
  isCurrent: boolean;
  /** With its `managedFields`, if any of the object's copies is not current. */
  copy?: KubeObject | undefined;
}

export interface Arrival {
  /** The object as it is now. */
  entry: Entry;
  /** The last good revision of it in the app that it comes from. */
  inherited?: Entry | undefined;
  copies: readonly RunningCopy[];
  /** The clusters that its namespace and team allow. */
  usable: readonly ClusterLabels[];
  /** Whether it is being deleted. It is recorded even if nothing runs, since its deletion waits for that. */
  isPruned: boolean;
}

/** The revision for which the copy's pods were last rolled. */
export function restartOf(copy: KubeObject | undefined): number {
  const metadata = valueAt(copy, "spec", "template", "metadata");
  return Number(annotationOf(isJsonObject(metadata) ? { metadata } : undefined, "restartedFor")) || 0;
}

/** The template that, sent again, leaves the copy as it is. */
function templateOf(copy: KubeObject, isApplied: boolean): JsonObject {
  const { status, ...whole } = copy;
  const written = isApplied ? appliedPartOf(copy) : whole;
  const annotations = pickKeys(copy.metadata.annotations, (key) =>
    annotationOf(copy, "ownedAnnotations").includes(key),
  );
  const { name, namespace } = copy.metadata;
  const labels = valueAt(written, "metadata", "labels");
  const { apiVersion, kind } = copy;
  return { ...written, apiVersion, kind, metadata: { name, namespace, labels, annotations } };
}

/** Each cluster's template replaces the whole of the first one's. */
function contentOf({ content: { retainReplicas } }: Entry, copies: readonly RunningCopy[]): Content {
  const read = copies.flatMap(({ cluster, copy }) => (copy ? { cluster, copy } : []));
  const isApplied = read.every(({ copy }) => appliedPartOf(copy));
  const [first, ...others] = read.map(({ cluster, copy }) => ({
    clusterName: cluster,
    clusterOverrides: [{ path: "", value: templateOf(copy, isApplied) }],
  }));
  return {
    template: first?.clusterOverrides[0]?.value ?? {},
    overrideRules: others.filter((each) => !jsonEqual(each.clusterOverrides, first?.clusterOverrides)),
    ...(retainReplicas && { retainReplicas }),
    annotations: formatAnnotations({
      updateStrategy: isApplied ? "ServerSideApply" : "Replace",
      templateAnnotations: "Propagate",
    }),
  };
}

function runningEntry({ entry, inherited, copies }: Arrival): Entry | undefined {
  if (inherited) return inherited;
  const restarts = copies.map(({ cluster, copy }) => ({ cluster, revision: restartOf(copy) }));
  const isMarked = restarts.some(({ revision }) => revision);
  const marked: Entry = isMarked ? { ...entry, restartedIn: restarts, hasFirmMark: true } : entry;
  if (copies.every(({ isCurrent }) => isCurrent)) return marked;
  // Writing one of these again would run it again.
  if (runsOnce(entry)) return undefined;
  const content = contentOf(entry, copies);
  return { ...marked, content, digest: hashJson(content) };
}

/** The object as the members run it, and in just those members. `undefined` if there is nothing to go back to. */
export function baselineOf(arrival: Arrival, chosen?: readonly string[]): Entry | undefined {
  const { entry, inherited, copies, usable } = arrival;
  // A hook is not among the things that run, and runs again only in a rollout.
  if (isHook(entry)) return inherited ?? entry;
  const running = copies.length > 0 ? runningEntry(arrival) : undefined;
  if (!running) return arrival.isPruned ? { ...entry, placement: placementIn([]) } : undefined;
  const holders = copies.map(({ cluster }) => cluster);
  const { placement } = running;
  if (chosen && !placement?.preferred && holders.some((name) => !chosen.includes(name)))
    return { ...running, cameWithCopies: true, placement: { ...placementIn(holders), ignoresChoice: true } };
  // A cluster that joins later must not get values that were read from another one's copy.
  const isTied = running.content !== (inherited ?? entry).content && running.content.overrideRules?.length;
  const isAsPlaced =
    placement?.preferred ?? (!isTied && selectClusters(placement, usable).join() === holders.join());
  return { ...running, cameWithCopies: true, placement: isAsPlaced ? placement : placementIn(holders) };
}

/** A Namespace or a CRD that is there already, as the object says, does not make an install an upgrade. */
export function isInstall(arrivals: readonly Arrival[]): boolean {
  return arrivals.every(({ entry, inherited, copies }) =>
    copies.every(
      ({ isCurrent }) =>
        entry.step === steps.definitions && (inherited ? inherited.digest === entry.digest : isCurrent),
    ),
  );
}

/** Whether the objects say something else than the members run. `choosesClusters` is for an app with a placement. */
export function differFromCopies(arrivals: readonly Arrival[], choosesClusters: boolean): boolean {
  return arrivals.some((arrival) => {
    const { entry } = arrival;
    const running = baselineOf(arrival);
    return running?.digest !== entry.digest || (!choosesClusters && running.placement !== entry.placement);
  });
}

/** What `fedkit.io/last-app` says of an object that comes from no app. */
export const noFormerApp = "none";

/** The key of the app that the object is leaving, until its new one has recorded what runs of it. */
export function formerAppOf(object: KubeObject): string | undefined {
  const former = annotationOf(object, "lastApp");
  return former === appKeyOf(object) || former === noFormerApp ? undefined : former;
}

/** Whether the object was deleted as it entered its app, which has yet to record what runs of it. */
export function isPrunedOnArrival(object: KubeObject, id: string, revisions: Revisions): boolean {
  return (
    (formerAppOf(object) !== undefined || annotationOf(object, "lastApp") === noFormerApp) &&
    object.metadata.deletionTimestamp !== undefined &&
    ![...revisions.values()].some(({ entries }) => entries.has(id))
  );
}
