// A cluster keeps no history of its labels. So an object remembers the selectors that chose each holder: if those
// still match a holder that is no longer selected, a placement was edited, and otherwise the cluster was relabelled.
import { compileSelector, jsonEqual, type LabelSelector } from "@fedkit/kube-client/offline";
import * as z from "zod";
import { annotations } from "../api/names.js";
import type { FederatedObject, Placement } from "../api/resources/federated.js";
import { selector } from "../api/schema.js";

/** An object's selector, and its FederatedNamespace's. */
export interface Selectors {
  own: LabelSelector;
  namespace: LabelSelector;
}

/** An entry with no `clusters` is for every holder that no other entry names. */
const recordSchema = z.array(
  z.object({ clusters: z.array(z.string()).optional(), own: selector, namespace: selector }),
);
type SelectionRecord = z.infer<typeof recordSchema>;

/** A list of names chooses a cluster whatever its labels are, as the empty selector does. */
const selectorOf = (placement: Placement | undefined) =>
  placement?.clusters ? {} : (placement?.clusterSelector ?? {});

export function selectorsOf(object: FederatedObject, namespace: FederatedObject | undefined): Selectors {
  return { own: selectorOf(object.spec.placement), namespace: selectorOf(namespace?.spec.placement) };
}

/** A record that can't be used counts as none, which makes a removal look like the work of a label. */
export function readSelectionRecord({ metadata }: FederatedObject): SelectionRecord {
  try {
    const record = recordSchema.parse(JSON.parse(metadata.annotations?.[annotations.selectedBy] ?? "[]"));
    for (const { own, namespace } of record) [own, namespace].forEach(compileSelector);
    return record;
  } catch {
    return [];
  }
}

export function recordedSelectors(record: SelectionRecord, cluster: string): Selectors | undefined {
  const entry =
    record.find(({ clusters }) => clusters?.includes(cluster)) ?? record.find(({ clusters }) => !clusters);
  return entry && { own: entry.own, namespace: entry.namespace };
}

/** In one order, so that a record which has not changed is not written again. */
const ordered = ({ matchLabels, matchExpressions }: LabelSelector) => ({
  matchLabels,
  matchExpressions: matchExpressions?.map(({ key, operator, values }) => ({ key, operator, values })),
});

/** `leaving` has the holders that are no longer selected, each with the selectors that last chose it. */
export function formatSelectionRecord(current: Selectors, leaving: Iterable<[string, Selectors]>): string {
  const earlier: (Selectors & { clusters: string[] })[] = [];
  for (const [cluster, selectors] of leaving) {
    if (jsonEqual(selectors, current)) continue;
    const entry = earlier.find(({ clusters, ...others }) => jsonEqual(others, selectors));
    if (entry) entry.clusters.push(cluster);
    else earlier.push({ clusters: [cluster], ...selectors });
  }
  const entries: (Selectors & { clusters?: string[] })[] = [current, ...earlier];
  return JSON.stringify(
    entries.map(({ clusters, own, namespace }) => ({
      clusters,
      own: ordered(own),
      namespace: ordered(namespace),
    })),
  );
}
