import { formatAnnotations, isNamespaceType, type FederatedType } from "@fedkit/federation-core/api";
import { InputError, keyOf, type KubeObject } from "@fedkit/kube-client";
import { unlessForbidden } from "../../../client/requests/forbidden.js";
import { inParallel } from "../../../client/requests/in-parallel.js";
import { isOfType, type Edit } from "../../host/edit.js";
import { isControlPlanes, type Host } from "../../host/host.js";

/** The FederatedNamespace for a namespace that nobody has described. */
export function everywhereNamespace({ federated }: FederatedType, name: string): KubeObject {
  return {
    kind: federated.kind,
    metadata: {
      namespace: name,
      name,
      annotations: formatAnnotations({ updateStrategy: "ServerSideApply" }),
    },
    spec: { placement: { clusterSelector: {} } },
  };
}

/** Where a namespace has no FederatedNamespace, nothing in it would be placed. */
export async function namespaceEdits(
  { federation, catalog, settings }: Host,
  edits: Edit[],
): Promise<Edit[]> {
  const { signal } = federation;
  const namespaces = new Set(
    edits.flatMap(({ type, ref, next }) => (next && !isControlPlanes(type) ? (ref.namespace ?? []) : [])),
  );
  if (settings.scope === "Namespaced") {
    const outsider = edits.find(({ ref }) => ref.namespace !== federation.systemNamespace);
    if (outsider)
      throw new InputError(
        `This control plane manages only namespace "${federation.systemNamespace}", so it can't take ${outsider.type.kind} ${keyOf(outsider.ref)}.`,
      );
    return [];
  }
  const type = catalog.enabled.find(isNamespaceType);
  if (!type && namespaces.size > 0)
    throw new InputError('Namespaces are not federated. Run "fedkit enable namespaces".');
  if (!type) return [];

  const given = new Set(edits.filter(isOfType(type.federated)).map(({ ref }) => ref.name));
  // What the user may not read is taken to be there, since they could not make it either.
  async function isMissing({ type, ref }: Edit) {
    const finding = federation.host.resource(type).find(ref, { signal });
    return unlessForbidden(finding.then((found) => !found));
  }
  const lists = await inParallel([...namespaces], async (name) => {
    const needed: Edit[] = [{ type: type.target, ref: { name }, next: { metadata: { name } } }];
    const ref = { namespace: name, name };
    if (!given.has(name)) needed.push({ type: type.federated, ref, next: everywhereNamespace(type, name) });
    const missing = await Promise.all(needed.map(isMissing));
    return needed.filter((_, index) => missing[index]);
  });
  return lists.flat();
}
