import { appOf } from "@fedkit/federation-core/api";
import { coverageOf } from "@fedkit/federation-core/scheduling";
import { refOf } from "@fedkit/kube-client";
import type { KindParts } from "../../fleet/kind-hooks.js";
import { KeyIndex } from "../../runtime/key-index.js";
import type { Scheduler } from "./scheduler.js";

/** Has a PodDisruptionBudget planned again when a workload that it covers changes, or gains or loses its preference. */
export function followWorkloads(
  { tasks, caches: { objects }, wakes }: KindParts,
  scheduler: Scheduler,
): void {
  const byNamespace = new KeyIndex();
  const file = (key: string) => byNamespace.set(key, objects.get(key) ? [refOf(key).namespace ?? ""] : []);
  const fileAll = () => [...objects.objects.keys()].forEach(file);
  objects.stateChanges.subscribe(tasks, fileAll);
  objects.changes.subscribe(tasks, ({ key }) => file(key));
  fileAll();

  scheduler.workloadChanges.subscribe(tasks, (versions) => {
    if (!versions) wakes.claims.publish(undefined);
    for (const key of byNamespace.keys(versions?.[0]?.object.metadata.namespace ?? "")) {
      const budget = objects.get(key);
      // A cluster that is pinned to an earlier revision may have had another selector.
      if (budget && (appOf(budget) ?? versions?.some(coverageOf(budget.spec)))) wakes.claims.publish(key);
    }
  });
  scheduler.preferenceChanges.subscribe(tasks, (workload) => {
    if (workload === undefined) wakes.claims.publish(undefined);
    else for (const key of byNamespace.keys(refOf(workload).namespace ?? "")) wakes.claims.publish(key);
  });
}
