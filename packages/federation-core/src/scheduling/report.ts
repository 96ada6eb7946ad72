import type { Problem } from "../api/problem.js";
import { withCondition } from "../api/resources/conditions.js";
import type { FederatedObject } from "../api/resources/federated.js";
import type { ClusterShare, PreferenceStatus } from "../api/resources/preference.js";

/** What the scale subresource reports. */
export type Scale = Pick<PreferenceStatus, "replicas" | "selector">;

export interface Schedule {
  /** The federated object to store, if it must change. */
  update?: FederatedObject | undefined;
  /** Its autoscaler, if the division that is stored there must change. Store it first. */
  autoscalerUpdate?: FederatedObject | undefined;
  clusters: ClusterShare[];
  unplaced: number;
  braked: boolean;
  /** What keeps the preference from being met. */
  failures: Problem[];
  warnings: Problem[];
  /** When time alone can change the answer. */
  recheckAtMs?: number | undefined;
}

/** The last placement and overrides stay, which is safer than scaling to nothing. */
export function refusal(reason: string, message: string, warnings: Problem[] = []): Schedule {
  return { clusters: [], unplaced: 0, braked: false, failures: [{ reason, message }], warnings };
}

export function planPreferenceStatus(
  { clusters, unplaced, failures, warnings }: Schedule,
  {
    previous,
    generation,
    scale,
    nowMs,
  }: {
    previous: PreferenceStatus | undefined;
    generation?: number;
    scale?: Scale | undefined;
    nowMs: number;
  },
): PreferenceStatus {
  const [failure] = failures;
  const problems = [...failures, ...warnings];
  const scheduled = { type: "Scheduled", status: failure ? "False" : "True", ...failure };
  return {
    observedGeneration: generation,
    ...scale,
    conditions: withCondition(previous?.conditions, scheduled, { nowMs }),
    ...(clusters.length > 0 && { clusters, unplacedReplicas: unplaced }),
    ...(problems.length > 0 && { problems }),
  };
}
