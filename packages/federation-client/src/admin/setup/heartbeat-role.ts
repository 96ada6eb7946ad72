import { builtInTypes, type KubeObject } from "@fedkit/kube-client";
import { lockName } from "../../client/freshness/leadership.js";
import { isForbidden } from "../../client/requests/forbidden.js";
import type { AdminClient } from "../host/admin-client.js";

const { roles, roleBindings, leases } = builtInTypes;

/** Lets every user read the leader's Lease, since any of them may wait for a report. It names no object or cluster. */
export async function ensureHeartbeatRole(federation: AdminClient): Promise<void> {
  const { host, changes } = federation;
  const metadata = federation.systemRef("fedkit-heartbeat");
  const rule = {
    apiGroups: [leases.group],
    resources: [leases.plural],
    resourceNames: [lockName],
    verbs: ["get"],
  };
  try {
    await changes.ensure<KubeObject>(host.resource(roles), { metadata, rules: [rule] });
    await changes.ensure<KubeObject>(host.resource(roleBindings), {
      metadata,
      roleRef: { apiGroup: roles.group, kind: roles.kind, name: metadata.name },
      subjects: [{ apiGroup: roles.group, kind: "Group", name: "system:authenticated" }],
    });
  } catch (error) {
    if (!isForbidden(error)) throw error;
    changes.warnings.push(
      `You may not write the Role ${metadata.name}, which a team's waits need. An administrator's "fedkit install" writes it.`,
    );
  }
}
