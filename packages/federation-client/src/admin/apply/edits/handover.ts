import { annotationOf, appKeyOf, appLabel, appOf, withAnnotations } from "@fedkit/federation-core/api";
import { noFormerApp } from "@fedkit/federation-core/apps";
import type { Edit } from "../../host/edit.js";

/**
 * When objects enter an app, those that are or were pruned from among them go with them. Otherwise production would lose a
 * generated ConfigMap at once, while the workload that names it waits for its stage.
 */
export function handingOver(
  pruned: readonly Edit[],
  deletedEarlier: readonly Edit[],
  edits: readonly Edit[],
): Edit[] {
  const homes = new Map<string, Set<string>>();
  const apps = new Map<string, ReturnType<typeof appOf>>();
  for (const { stored, next } of edits) {
    if (!stored || !next?.kind?.startsWith("Federated")) continue;
    homes.set(appKeyOf(stored), (homes.get(appKeyOf(stored)) ?? new Set<string>()).add(appKeyOf(next)));
    apps.set(appKeyOf(next), appOf(next));
  }
  function handOver(edit: Edit): Edit {
    const { stored } = edit;
    if (!stored?.kind.startsWith("Federated")) return edit;
    const destinations = [...(homes.get(appKeyOf(stored)) ?? [])];
    const [app, ...others] = destinations.flatMap((key) => apps.get(key) ?? []);
    const staysBehind = appOf(stored) && destinations.includes(appKeyOf(stored));
    if (!app || others.length > 0 || staysBehind) return edit;
    const { metadata } = stored;
    const handedOver = withAnnotations(
      { ...stored, metadata: { ...metadata, labels: { ...metadata.labels, [appLabel]: app.name } } },
      {
        appNamespace: app.namespace === metadata.namespace ? undefined : app.namespace,
        lastApp: annotationOf(stored, "lastApp") ?? noFormerApp,
      },
    );
    return { ...edit, handedOver };
  }
  return [...pruned.map(handOver), ...deletedEarlier.map(handOver).filter(({ handedOver }) => handedOver)];
}
