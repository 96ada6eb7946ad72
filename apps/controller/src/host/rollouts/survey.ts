import { isSuspended, readyCondition, type Problem } from "@fedkit/federation-core/api";
import {
  describeEntry,
  type AppSurvey,
  type RolloutRecord,
  type SurveyedCluster,
  type SurveyedObject,
} from "@fedkit/federation-core/apps";
import { isWorkloadType } from "@fedkit/federation-core/health";
import { describeSuspension, suspensionOf } from "@fedkit/federation-core/placement";
import { stopOf } from "@fedkit/federation-core/safety";
import type { FleetView } from "@fedkit/federation-core/view";
import { jsonEqual } from "@fedkit/kube-client";
import type { Claim } from "../../fleet/claim-store.js";
import type { Cluster, MemberList } from "../../fleet/member-list.js";
import type { AppObject } from "./app-objects.js";

/** The object's claim, if that was planned for the object as part of an app that is there. */
export function claimFor({ key, object, source }: AppObject): Claim | undefined {
  const claim = source.probe?.claimOf(key);
  return claim?.object.metadata.uid === object.metadata.uid && claim.desired.pins ? claim : undefined;
}

/** The problem that sorts first, with the name of its object. */
export function firstProblemAmong<T extends AppObject>(
  objects: readonly T[],
  find: (each: T) => Problem | undefined,
) {
  const problems = objects.flatMap((each) => {
    const problem = find(each);
    return problem ? { ...problem, message: `${describeEntry(each.entry)}: ${problem.message}` } : [];
  });
  return problems.sort((a, b) => (a.message < b.message ? -1 : 1))[0];
}

function obstacleIn(
  { object, claim }: AppObject & { claim: Claim | undefined },
  view: FleetView,
): Problem | undefined {
  const { intent, copies } = claim?.desired ?? {};
  // An object's or a namespace's suspension is on every copy. After a start, it must count before there is any claim.
  const [{ suspension } = {}] = copies?.values() ?? [
    { suspension: suspensionOf({ object, namespace: view.namespace(object.metadata.namespace ?? "") }) },
  ];
  if (suspension === "object" || suspension === "namespace")
    return { reason: "Suspended", message: describeSuspension(suspension) };
  return intent && "problem" in intent ? intent.problem : undefined;
}

function heldIn({ desired: { copies, guard } }: Claim): Problem | undefined {
  const stop = [...(guard?.removals.keys() ?? [])]
    .map((cluster) => stopOf(copies.get(cluster)))
    .find((each) => each?.status === "RemovalHeld");
  return stop && { reason: stop.status, message: stop.message };
}

function outageOf({ name, object }: Cluster, members: MemberList): SurveyedCluster["outage"] {
  if (isSuspended(object)) return { health: "Suspended", message: describeSuspension("cluster") };
  if (members.isReady(name)) return undefined;
  return { health: "Unreachable", message: readyCondition(object)?.message ?? "The cluster is not ready" };
}

interface SurveyParts {
  members: MemberList;
  view: FleetView;
  /** The clusters that have been unhealthy since the last survey. */
  lapsed: ReadonlySet<string>;
  /** What keeps the app or some of its objects from being known. */
  obstacle: Problem | undefined;
}

/** What the claims and the members' caches show of an app. */
export function surveyOf(
  objects: readonly AppObject[],
  record: RolloutRecord,
  { members, view, lapsed, obstacle }: SurveyParts,
): AppSurvey {
  const layers = new Map(record.clusters.map(({ name, layers }) => [name, layers]));
  const planned = objects.map((each) => ({ ...each, claim: claimFor(each) }));
  const claims = planned.flatMap(({ claim }) => claim ?? []);

  function roleOf(name: string): SurveyedCluster["role"] {
    // Until every object is planned, a pinned cluster may yet be one of its.
    const isInDoubt = (obstacle !== undefined || claims.length < planned.length) && layers.has(name);
    if (isInDoubt || claims.some(({ desired }) => desired.staging?.placed.has(name))) return "placed";
    return layers.has(name) && claims.some(({ holders }) => holders.includes(name)) ? "leaving" : undefined;
  }

  const surveyed = planned.map(({ key, entry, claim, source: { probe, rules } }): SurveyedObject => {
    const plannedUnder = claim?.desired.pins?.layers;
    return {
      entry,
      isWorkload: isWorkloadType(rules),
      progressIn: (cluster) =>
        claim && jsonEqual(plannedUnder?.get(cluster), layers.get(cluster))
          ? probe?.progressOf(key, claim, cluster)
          : { state: "Pending" },
    };
  });
  return {
    objects: surveyed.sort((a, b) => (a.entry.id < b.entry.id ? -1 : 1)),
    sites: members.clusters.map((cluster) => ({
      name: cluster.name,
      labels: cluster.labels,
      role: roleOf(cluster.name),
      outage: outageOf(cluster, members),
      hasLapsed: lapsed.has(cluster.name),
    })),
    obstacle: obstacle ?? firstProblemAmong(planned, (each) => obstacleIn(each, view)),
    flaw: firstProblemAmong(planned, ({ claim }) => claim && heldIn(claim)),
  };
}
