// An approval is an annotation, which RBAC would let anyone write who may update the object. This policy has the
// host's API server demand the right to delete it.
import { annotations, removalHolds } from "@fedkit/federation-core/api";
import { valueAt, type KubeObject } from "@fedkit/kube-client";
import { isForbidden } from "../../client/requests/forbidden.js";
import type { AdminClient } from "../host/admin-client.js";
import { ensureAdmissionPolicy, forbiddingPolicy } from "../host/admission-policy.js";

const approvalsIn = (object: string) =>
  `${object}.metadata.?annotations[?'${annotations.approvedRemovals}'].orValue('').split(',')`;
const mayDelete = (group: string, resource: string, object: string) =>
  `authorizer.group(${group}).resource(${resource})` +
  `.namespace(${object}.?namespace.orValue('')).name(${object}.name).check('delete').allowed()`;

function approvalPolicy(
  name: string,
  rule: Parameters<typeof forbiddingPolicy>[1],
  isAllowed: string,
): KubeObject {
  const isOld = `oldObject != null && id in ${approvalsIn("oldObject")}`;
  return forbiddingPolicy(name, rule, {
    // The controller may delete no federated object, but must be able to take approvals away.
    expression: `${approvalsIn("object")}.all(id, id == '' || ${isOld}) || ${isAllowed}`,
    message: "Only someone who may delete the federated object can approve the removal of its copies",
  });
}

function policyFor(groups: readonly string[]): KubeObject {
  const rule = { apiGroups: [...new Set(groups)].sort(), resources: ["*"], operations: ["UPDATE"] };
  return approvalPolicy(
    "fedkit-removal-approvals",
    rule,
    mayDelete("request.resource.group", "request.resource.resource", "object.metadata"),
  );
}

function holdPolicy(): KubeObject {
  const rule = {
    apiGroups: [removalHolds.group],
    resources: [removalHolds.plural],
    operations: ["CREATE", "UPDATE"],
  };
  const deleted = "object.spec.object";
  return approvalPolicy(
    "fedkit-hold-approvals",
    rule,
    mayDelete(`${deleted}.federated.group`, `${deleted}.federated.plural`, deleted),
  );
}

/** Makes the policy cover the federated types in these API groups too. Several control planes can share it. */
export async function ensureApprovalPolicy(
  federation: AdminClient,
  groups: readonly string[],
): Promise<void> {
  const { changes } = federation;
  const covering = (stored?: KubeObject) => {
    const [rule] = [valueAt(stored, "spec", "matchConstraints", "resourceRules")].flat();
    return policyFor([...[valueAt(rule, "apiGroups") ?? []].flat().map(String), ...groups]);
  };
  try {
    if (await ensureAdmissionPolicy(federation, covering)) {
      await ensureAdmissionPolicy(federation, holdPolicy);
      return;
    }
    changes.warnings.push(
      "Before Kubernetes 1.30, only fedkit's commands check who may approve a removal. Run this again after upgrading the host.",
    );
  } catch (error) {
    if (!isForbidden(error)) throw error;
    changes.warnings.push(
      'You may not write the admission policy that says who may approve a removal. An administrator\'s "fedkit install" does that.',
    );
  }
}
