import { keyOf } from "@fedkit/kube-client/offline";
import type { Problem } from "../api/problem.js";
import type { FederatedObject } from "../api/resources/federated.js";
import type { FederatedType } from "../api/resources/federated-type.js";
import type { Content } from "../render/renderings.js";
import { divideBudget, type DividedBudget } from "../scheduling/budgets/budget.js";
import { coverageOf, isBudgetType, sharesOf } from "../scheduling/budgets/coverage.js";
import type { FleetView } from "./fleet-view.js";

/** How a PodDisruptionBudget is divided now, given this content. It is not stored, but follows the workloads' splits. */
export function budgetFor(
  view: FleetView,
  { target }: FederatedType,
  { metadata, spec }: FederatedObject,
  content: Content = spec,
): DividedBudget | "pending" | undefined {
  if (!isBudgetType(target) || !view.settings.scheduler.enabled) return undefined;
  const workloads = view.workloads(metadata.namespace ?? "");
  if (workloads === "pending") return workloads;
  const covered = workloads
    .filter(coverageOf(content))
    .filter(({ object }) => !object.metadata.deletionTimestamp);
  const preferences = covered.map(({ key }) => view.preference(key));
  if (preferences.includes("pending")) return "pending";
  const governed = covered.map((workload, index) => {
    const preference = preferences[index];
    const kind = typeof preference === "object" ? preference.spec?.targetKind : undefined;
    return { hasPreference: kind === workload.type.federated.kind, ...workload };
  });
  const coverage = sharesOf(
    governed,
    view.clusters.map(({ name }) => name),
  );
  const key = keyOf({ name: "", ...metadata });
  return coverage && divideBudget(content, coverage, { key, mode: view.settings.scheduler.mode });
}

export function budgetWarnings({ blocked }: DividedBudget): Problem[] {
  const message = `Its minAvailable leaves fewer pods to spare than there are clusters, so none can be evicted in ${blocked.join(", ")}. Lower it, add replicas, or use maxUnavailable`;
  return blocked.length > 0 ? [{ reason: "EvictionsBlocked", message }] : [];
}
