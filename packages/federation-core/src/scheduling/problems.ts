import { planReplicas } from "@fedkit/replica-planner";
import { collecting } from "../api/input-problems.js";
import { asProblems, type MessagesByReason, type Problem } from "../api/problem.js";
import { selectClusters } from "../placement/placement.js";
import { replicasPatchOf } from "../render/overrides.js";
import { isDown } from "./availability.js";
import { candidatesOf, clustersOfNamespace } from "./candidates.js";
import type { Assignment } from "./handover.js";
import type { ScheduleInput } from "./input.js";
import { isDismissed, type Situation } from "./targets.js";

/** The sentence about these clusters, if there are any. */
function about(clusters: readonly (string | { name: string })[], sentence: (names: string) => string) {
  const names = clusters.map((cluster) => (typeof cluster === "string" ? cluster : cluster.name));
  return names.length > 0 && sentence(names.join(", "));
}

export function failuresOf(
  split: readonly Assignment[],
  unplaced: number,
  { braked, total, outOfRange }: Situation,
): Problem[] {
  const down = split.filter((site) => isDown(site.health) && !isDismissed(site) && site.target > 0);
  const stranded = split.filter(({ leaving, target }) => leaving && target > 0);
  const causes = split.map(({ name, reason }) => `${name} (${reason})`).join(", ");
  const [tooLarge, ...more] = outOfRange;
  const others = more.length > 0 ? ` (and ${more.length} more like it)` : "";
  return asProblems({
    FailoverBraked:
      braked &&
      about(
        down,
        (names) =>
          `${names} failed together, so the fault may be the host's own network and the split is held. Drain those that are really lost`,
      ),
    NowhereToGo: about(stranded, (names) => `Replicas stay in ${names}, since no other cluster takes them`),
    UnplacedReplicas:
      unplaced > 0 && `${unplaced} of ${total} replicas have no place. The limits are: ${causes}`,
    InvalidPreference: tooLarge && `${tooLarge}${others}. The split uses the limit instead`,
  });
}

/** What KubeFed mode leaves wrong, since correcting it would move replicas. */
function keptDefects(
  input: ScheduleInput,
  split: readonly Assignment[],
  situation: Situation,
): MessagesByReason {
  const { object, paths, preference } = input;
  const inNamespace = clustersOfNamespace(input);
  const [candidates = [], better = []] = (["KubeFed", "Proportional"] as const).map((mode) =>
    candidatesOf(input, mode, preference.spec?.intersectWithClusterSelector),
  );
  const clusters = split.filter(({ takesPart }) => takesPart).map(({ name }) => name);
  const [rounded, fair] = (["KubeFed", "Proportional"] as const).map(
    (mode) => planReplicas({ ...situation, clusters, mode }).plan,
  );
  const defect = (clusters: Parameters<typeof about>[0], sentence: (names: string) => string) =>
    about(clusters, (names) => `${sentence(names)}. The scheduler's Proportional mode corrects this`);
  return {
    ExcludedByNamespace: defect(
      split.filter(({ name, replicas }) => replicas > 0 && !inNamespace.includes(name)),
      (names) => `Replicas in ${names} never run, since the namespace is not placed there`,
    ),
    NamespacePlacementIgnored: defect(
      better.filter((name) => !candidates.includes(name)),
      (names) =>
        `The intersection leaves out ${names}, since it heeds only a FederatedNamespace's clusterSelector`,
    ),
    RemoveOverride: defect(
      split.filter(({ name }) => replicasPatchOf(object, name, paths.replicasPath)?.op === "remove"),
      (names) => `The share of ${names} has no effect, since an override removes ${paths.replicasPath}`,
    ),
    StarvedByRounding:
      !input.autoscaler &&
      defect(
        split.filter(
          ({ name, reason, target }) => reason === "Weight" && !target && !rounded?.[name] && fair?.[name],
        ),
        (names) => `Rounding up for the others leaves ${names} without replicas`,
      ),
  };
}

function autoscalingFindings(
  { autoscaler, clusters, preference }: ScheduleInput,
  split: readonly Assignment[],
  keptTotal: number | undefined,
): MessagesByReason {
  if (!autoscaler)
    return {
      AutoscalerMissing:
        keptTotal !== undefined &&
        `Its autoscaler is gone, so the ${keptTotal} replicas that ran then stay until the preference changes. Its totalReplicas is ${preference.spec?.totalReplicas ?? 0}`,
    };
  // A bad selector is the autoscaler's to report, and must not stop a failover.
  const placed = collecting([], () => selectClusters(autoscaler.spec.placement, clusters)) ?? [];
  const unscaled = split.filter(({ name, replicas }) => replicas > 0 && !placed.includes(name));
  return {
    AutoscalerNotPlaced: about(
      unscaled,
      (names) => `The placement of its autoscaler leaves out ${names}, so nothing scales it there`,
    ),
  };
}

export function warningsOf(
  input: ScheduleInput,
  split: readonly Assignment[],
  situation: Situation & { keptTotal: number | undefined },
): Problem[] {
  const { preferences, mode, unmatched } = situation;
  const weighedByRoom = input.preference.spec?.weighBy === "Room" ? input.clusters : [];
  const unmeasured = weighedByRoom.filter(
    ({ name, object }) => !object.status?.room && split.some((site) => site.name === name && site.takesPart),
  );
  const unread = [...input.counts].filter(([, { podError }]) => podError);
  return asProblems({
    RetainReplicasOverridden:
      input.object.spec.retainReplicas &&
      !input.autoscaler &&
      "retainReplicas has no effect: the preference sets the replicas, and will undo a member's autoscaler",
    MinimumAboveMaximum: about(
      Object.entries(preferences)
        .filter(([, { minReplicas = 0, maxReplicas = Infinity }]) => minReplicas > maxReplicas)
        .map(([name]) => name),
      (names) =>
        `minReplicas is above maxReplicas for ${names}. ${mode === "KubeFed" ? "In KubeFed mode either may win" : "The maximum wins"}`,
    ),
    UnknownCluster: about(
      Object.keys(preferences).filter(
        (key) => key !== "*" && !input.clusters.some(({ name }) => name === key),
      ),
      (names) => `spec.clusters names ${names}, which no joined cluster is called`,
    ),
    UnmatchedSelector: about(unmatched, (places) => `No joined cluster has the labels of ${places}`),
    RoomUnknown: about(
      unmeasured,
      (names) => `The room in ${names} is not known, and is taken to be average`,
    ),
    ...autoscalingFindings(input, split, situation.keptTotal),
    PodsNotCounted: about(
      unread.map(([name, { podError = "" }]) => `${name} (${podError})`),
      (causes) => `Pods can't be counted in ${causes}, so a lack of room there goes unnoticed`,
    ),
    ...(mode === "KubeFed" && keptDefects(input, split, situation)),
  });
}
