import { annotationOf, annotationPatch, qualifiedName } from "@fedkit/federation-core/api";
import { federatedNameOf } from "@fedkit/federation-core/render";
import { clientFor, discover, findResource, keyOf, type Connectable } from "@fedkit/kube-client";
import { allowManyListeners } from "../../client/requests/listener-limit.js";
import { checkOptions } from "../host/admin-client.js";
import type { AdminOptions } from "../host/changes.js";

export interface OrphaningOptions extends Pick<AdminOptions, "signal" | "dryRun"> {
  /** The federated type, by any name that kubectl takes. */
  type: string;
  name: string;
  /** Ignored for a cluster-scoped type. */
  namespace: string;
  /** Leave it out only to ask. */
  enabled?: boolean | undefined;
}

/** Reads or sets whether a federated object's copies outlive it. */
export async function orphaning(
  host: Connectable,
  options: OrphaningOptions,
): Promise<{ subject: string; enabled: boolean; warnings: string[] }> {
  checkOptions(options, { type: "string", name: "string", "enabled?": "boolean" });
  const { type: typeName, enabled, dryRun, signal, namespace, name } = options;
  allowManyListeners(signal);
  const client = clientFor(host);
  const type = findResource(await discover(client, { signal }), typeName);
  const objects = client.resource(type);
  const stored =
    (await objects.find({ namespace, name: federatedNameOf(name) }, { signal })) ??
    (await objects.get({ namespace, name }, { signal }));
  const isEnabled = annotationOf(stored, "orphan");
  if (enabled === !isEnabled && !dryRun) {
    await objects.patch(
      stored.metadata,
      { metadata: { annotations: annotationPatch({ orphan: enabled }) } },
      { signal },
    );
  }
  const warnings = type.kind.startsWith("Federated")
    ? []
    : [`${qualifiedName(type)} does not look like a federated type.`];
  return { subject: `${type.kind} ${keyOf(stored.metadata)}`, enabled: enabled ?? isEnabled, warnings };
}
