// A check run measures an app's checks once, for `fedkit rollout check`. No rollout goes by it.
import { resultOf } from "@fedkit/rollout-planner";
import type { AnnotationValues } from "../api/annotations.js";
import type { AppCheck, CheckRun } from "../api/gates/check.js";
import type { AppCluster, FleetApp } from "../api/resources/app.js";
import { shown, type Finding } from "./findings.js";

export type CheckRequest = NonNullable<AnnotationValues["check"]>;

interface Target {
  check: AppCheck;
  stage: string;
  cluster: string;
}

/** The results share the FleetApp with all the rest. */
const mostBytes = 128 * 1024;
const urgency = ["Bad", "Unknown", "Good"];

/** Each check in each cluster of its own stage, as far as the request names them. */
export function targetsOf(
  { spec }: FleetApp,
  clusters: readonly Pick<AppCluster, "name" | "stage">[],
  only: Omit<CheckRequest, "id">,
): Target[] {
  const all = (spec?.rollout?.stages ?? []).flatMap(({ name: stage, checks = [] }) =>
    checks.flatMap((check) =>
      clusters.flatMap((each) => (each.stage === stage ? { check, stage, cluster: each.name } : [])),
    ),
  );
  return all.filter(
    ({ check: { name }, cluster }) => name === (only.check ?? name) && cluster === (only.cluster ?? cluster),
  );
}

export function finishedRun(id: string, found: readonly (Target & { finding: Finding })[]): CheckRun {
  const all = found.map(({ check, stage, cluster, finding }) => ({
    name: check.name,
    stage,
    cluster,
    result: resultOf(check, finding.outcome),
    query: finding.query,
    ...shown(finding),
  }));
  let bytes = 0;
  const results = all
    .toSorted((a, b) => urgency.indexOf(a.result) - urgency.indexOf(b.result))
    .filter((each) => (bytes += new TextEncoder().encode(JSON.stringify(each)).length) <= mostBytes);
  return { id, measured: all.length, good: all.filter(({ result }) => result === "Good").length, results };
}
