import type { FederatedObject } from "@fedkit/federation-core/api";
import { mergeOwned } from "@fedkit/federation-core/render";
import { isJsonObject, valueAt, type ObjectMeta } from "@fedkit/kube-client";

/** fedkit's own keys mean nothing on a DNSEndpoint, and with a tool's annotations that tool would take it for its own. */
const leftOut = {
  labels: /^kubefed\.io\/managed$/,
  annotations:
    /^([^/]+\.)?(fedkit\.io|kubefed\.io|kubectl\.kubernetes\.io|helm\.sh|argocd\.argoproj\.io|fluxcd\.io|k14s\.io|config\.k8s\.io|config\.kubernetes\.io)\//,
};

/** A variable has a value only in a member. */
function carried(object: FederatedObject, field: keyof typeof leftOut): Record<string, string> {
  const inTemplate = valueAt(object, "spec", "template", "metadata", field);
  const entries = Object.entries({ ...(isJsonObject(inTemplate) && inTemplate), ...object.metadata[field] });
  return Object.fromEntries(
    entries.flatMap(([key, value]: [string, unknown]) =>
      typeof value === "string" && !value.includes("${fedkit.") && !leftOut[field].test(key)
        ? [[key, value]]
        : [],
    ),
  );
}

const unlessEmpty = (map: Record<string, string>) => (Object.keys(map).length > 0 ? map : undefined);

/**
 * A DNSEndpoint's metadata with the labels and annotations of its object, which external-dns's filters match. The
 * object's own win over its template's. Their keys are recorded, so that those which others added are never removed.
 */
export function withMetadataOf(object: FederatedObject, metadata: ObjectMeta): ObjectMeta {
  const next = { labels: carried(object, "labels"), annotations: carried(object, "annotations") };
  for (const field of ["annotations", "labels"] as const) mergeOwned(field, { metadata: next }, { metadata });
  return { ...metadata, labels: unlessEmpty(next.labels), annotations: unlessEmpty(next.annotations) };
}
