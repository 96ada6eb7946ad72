import {
  annotationOf,
  managedLabel,
  withAnnotations,
  type FederatedObject,
} from "@fedkit/federation-core/api";
import { isJsonObject, valueAt, type ObjectMeta } from "@fedkit/kube-client";

const unlessEmpty = (entries: [string, string][]) =>
  entries.length > 0 ? Object.fromEntries(entries) : undefined;

/**
 * A DNSEndpoint's metadata with the labels of its object, which external-dns's `--label-filter` matches. The object's
 * own labels win over its template's. Their keys are recorded, so that labels which others added are never removed.
 */
export function withLabelsOf(object: FederatedObject, metadata: ObjectMeta): ObjectMeta {
  const templateLabels = valueAt(object, "spec", "template", "metadata", "labels");
  const carried = Object.entries({
    ...(isJsonObject(templateLabels) && templateLabels),
    ...object.metadata.labels,
  }).filter((entry): entry is [string, string] => entry[0] !== managedLabel && typeof entry[1] === "string");

  const owned = annotationOf({ metadata }, "ownedLabels");
  const others = Object.entries(metadata.labels ?? {}).filter(([key]) => !owned.includes(key));
  const next = withAnnotations({ metadata }, { ownedLabels: carried.map(([key]) => key).sort() }).metadata;
  return {
    ...next,
    labels: unlessEmpty([...others, ...carried]),
    annotations: unlessEmpty(Object.entries(next.annotations ?? {})),
  };
}
