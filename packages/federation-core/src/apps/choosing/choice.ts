// What choosing an app's clusters takes and gives.
import type { Labels } from "@fedkit/kube-client/offline";
import type { ClusterVerdict } from "../../api/resources/app-placement.js";
import type { ClusterLabels } from "../../api/resources/joined-cluster.js";
import type { Availability } from "../../scheduling/availability.js";

type Matcher = (labels: Labels | undefined) => boolean;

export interface Group {
  name: string;
  matches: Matcher;
  count: number | undefined;
  spreadBy: string | undefined;
  prefer: { selector: string; matches: Matcher }[];
}

export interface PlacementRules {
  groups: readonly Group[];
  replaceAfterMs: number;
  /** A cluster that is new to the app has at least this long to turn healthy. */
  deadlineMs: number;
}

export interface ChoiceEntry extends ClusterVerdict {
  /** "Arriving" has yet to be healthy. "Stranded" should leave, but has no replacement. */
  state: "Chosen" | "Arriving" | "Leaving" | "Stranded";
  /** The app has never been healthy in it. */
  isNew?: true | undefined;
  /** A cause of leaving that stands even if the cluster looks well again. */
  cause?: "Sick" | "Rebalanced" | undefined;
}

/** What is stored of an app's clusters. */
export interface Choice {
  /** Those that the app's objects go to, by name. */
  clusters: ChoiceEntry[];
  /** Those where the app was sick, so that two of them don't replace each other in turn. */
  avoided: { name: string; untilMs: number }[];
  /** While some cluster is leaving: how many healthy ones the app had before. */
  healthyBefore?: number | undefined;
  braked?: true | undefined;
  rebalanced?: string | undefined;
}

/** How an app is doing in one cluster. */
export interface Presence {
  /** Whether the objects' own placements and namespaces let the app go there. */
  isInReach: boolean;
  lacksDependencies: boolean;
  /** Whether it may have a copy. Only a first choice asks. */
  holdsCopies: boolean;
  /** "Idle" is healthy with no replicas, which proves nothing about the app. */
  state: "Healthy" | "Idle" | "Unhealthy" | "Unknown";
  /** Whether a rollout may be the reason if it is unhealthy. */
  isRollingOut: boolean;
  /** Whether a preference still gives it replicas. */
  hasScheduledReplicas: boolean;
}

export interface Candidate extends ClusterLabels, Presence {
  health: Availability;
  isDrained: boolean;
  isSuspended: boolean;
  /** In any unit. */
  room: number;
}

export interface ChoiceInput {
  /** The app's, to break ties. */
  key: string;
  rules: PlacementRules;
  /** Every joined cluster, by name. */
  clusters: readonly Candidate[];
  stored: Choice | undefined;
  /** The value of the app's rebalance annotation. */
  rebalance?: string | undefined;
  /** Clusters that fail within this time of each other fail together. Absent if the brake is off. */
  brakeWindowMs?: number | undefined;
  /** By cluster, from the last plan. Without them, the time that the app has been sick starts now. */
  sickSinceMs?: ReadonlyMap<string, number> | undefined;
  nowMs: number;
}

export interface ChoicePlan {
  choice: Choice;
  sickSinceMs: ReadonlyMap<string, number>;
  /** When time alone can change the answer. */
  recheckAtMs: number;
}

export const isMember = ({ state }: Pick<ClusterVerdict, "state">) =>
  state === "Chosen" || state === "Arriving";
export const isHealthy = ({ state }: Presence) => state === "Healthy" || state === "Idle";
