// A Namespace is written with the controller's own rights, and its labels decide what its pods may do. This policy
// keeps a team's FederatedNamespace from the team, even if someone gives it a Role for every federated type.
import { annotations } from "@fedkit/federation-core/api";
import type { KubeObject, ResourceType } from "@fedkit/kube-client";
import { forbiddingPolicy } from "../host/admission-policy.js";

const hasClusterWideRight =
  "authorizer.group(request.resource.group).resource(request.resource.resource)" +
  ".check(request.operation == 'DELETE' ? 'delete' : 'patch').allowed()";

export function namespacePolicyFor({ group, plural }: ResourceType): KubeObject {
  const rule = { apiGroups: [group], resources: [plural], operations: ["UPDATE", "DELETE"] };
  return forbiddingPolicy("fedkit-team-namespaces", rule, {
    expression: `!oldObject.metadata.?annotations[?'${annotations.team}'].hasValue() || ${hasClusterWideRight}`,
    message: "Only someone who may do so in every namespace can change a team's FederatedNamespace",
  });
}
