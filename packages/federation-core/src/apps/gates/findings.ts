import type { Gate, RolloutPlan } from "@fedkit/rollout-planner";
import type { FleetFreeze } from "../../api/gates/window.js";
import type { Problem } from "../../api/problem.js";
import type { FleetApp } from "../../api/resources/app.js";
import type { ClusterLabels } from "../../api/resources/joined-cluster.js";
import type { AppStrategy } from "../progress/strategy.js";
import { checkStatuses, describeCheck, type Measured } from "./check-status.js";
import { describeClosure, zoneProblemOf } from "./closures.js";
import { dependencyFault, type Neighbours } from "./dependencies.js";

/** What an app's gates go by. */
export interface GateInput {
  app: FleetApp;
  strategy: AppStrategy;
  /** Of the last plan's probes. */
  measured: readonly Measured[];
  freezes: readonly FleetFreeze[] | undefined;
  neighbours: Neighbours;
  dateMs: number;
}

/** A plan's gates and checks, in the words of status. */
export function gateFindings(
  { rollout: { attempt, halt }, gates, probes }: RolloutPlan<number>,
  clusters: readonly (ClusterLabels & { blocker: Problem | undefined })[],
  { app, strategy, measured, freezes, neighbours, dateMs }: GateInput,
) {
  const blockers = new Map(clusters.map(({ name, blocker }) => [name, blocker]));
  const zoneProblems = new Map(clusters.map((each) => [each.name, zoneProblemOf(each, strategy)]));
  const problemAt = (gate: Gate): Problem =>
    blockers.get(gate.cluster) ??
    (gate.untilMs === undefined ? zoneProblems.get(gate.cluster) : undefined) ??
    describeClosure(gate, freezes, dateMs);
  const checks = checkStatuses(probes, measured, attempt);
  const failed = checks.find(
    ({ name, cluster, result }) => name === halt?.check && cluster === halt.cluster && result === "Bad",
  );
  return {
    gates: new Map(gates.map((gate) => [gate.cluster, problemAt(gate)])),
    checks,
    failure: failed && describeCheck(failed),
    warnings: [dependencyFault(app, neighbours), ...zoneProblems.values()].flatMap(
      (each) => each?.message ?? [],
    ),
  };
}
