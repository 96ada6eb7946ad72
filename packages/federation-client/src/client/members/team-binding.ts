import { annotationOf, formatAnnotations } from "@fedkit/federation-core/api";
import type { Writer } from "@fedkit/federation-core/placement";
import {
  builtInTypes,
  jsonEqual,
  unlessNotFound,
  type CallOptions,
  type KubeClient,
  type Stored,
} from "@fedkit/kube-client";

const name = "fedkit-team";

function grantFor({ namespace, serviceAccount, clusterRole }: Writer) {
  if (!clusterRole) return undefined;
  return {
    roleRef: { apiGroup: builtInTypes.clusterRoles.group, kind: "ClusterRole", name: clusterRole },
    subjects: [{ kind: "ServiceAccount", namespace, name: serviceAccount }],
  };
}

/** A binding of that name which someone else has made is theirs, and is never changed. */
function isOutdated(stored: Stored | undefined, writer: Writer): boolean {
  if (stored && !annotationOf(stored, "team")) return false;
  return !jsonEqual(stored && { roleRef: stored.roleRef, subjects: stored.subjects }, grantFor(writer));
}

/** Whether the member's RoleBinding has yet to follow the team's `clusterRole`. */
export async function awaitsTeamBinding(
  member: KubeClient,
  writer: Writer,
  options?: CallOptions,
): Promise<boolean> {
  const ref = { namespace: writer.namespace, name };
  return isOutdated(await member.resource(builtInTypes.roleBindings).find(ref, options), writer);
}

/** Makes, replaces or deletes the RoleBinding that gives a team's account its `clusterRole` in one member. */
export async function ensureTeamBinding(
  member: KubeClient,
  writer: Writer,
  options?: CallOptions,
): Promise<void> {
  const bindings = member.resource(builtInTypes.roleBindings);
  const ref = { namespace: writer.namespace, name };
  const stored = await bindings.find(ref, options);
  if (!isOutdated(stored, writer)) return;
  // A binding's roleRef can't be changed.
  if (stored)
    await unlessNotFound(bindings.delete(ref, { ...options, preconditions: { uid: stored.metadata.uid } }));
  const grant = grantFor(writer);
  if (grant)
    await bindings.create(
      { metadata: { ...ref, annotations: formatAnnotations({ team: true }) }, ...grant },
      options,
    );
}
