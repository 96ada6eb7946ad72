import { builtInTypes, isServed, type KubeObject } from "@fedkit/kube-client";
import type { AdminClient } from "./admin-client.js";

/** A policy that forbids the requests which `rule` matches, unless the CEL `expression` holds. */
export function forbiddingPolicy(
  name: string,
  rule: Record<"apiGroups" | "resources" | "operations", string[]>,
  validation: Record<"expression" | "message", string>,
): KubeObject {
  return {
    metadata: { name },
    spec: {
      failurePolicy: "Fail",
      matchConstraints: {
        matchPolicy: "Equivalent",
        namespaceSelector: {},
        objectSelector: {},
        resourceRules: [{ ...rule, apiVersions: ["*"], scope: "*" }],
      },
      validations: [{ ...validation, reason: "Forbidden" }],
    },
  };
}

/** Stores a ValidatingAdmissionPolicy and its binding. Resolves with false on a host older than 1.30, which has none. */
export async function ensureAdmissionPolicy(
  { host, changes, signal }: AdminClient,
  /** Given the stored policy, if there is one. */
  policyFor: (stored?: KubeObject) => KubeObject,
): Promise<boolean> {
  const { admissionPolicies, admissionPolicyBindings } = builtInTypes;
  if (!(await isServed(host, admissionPolicies, { signal }))) return false;
  const policy = policyFor();
  await changes.ensure(host.resource(admissionPolicies), policy, (stored) => ({
    ...stored,
    spec: policyFor(stored).spec,
  }));
  await changes.ensure(host.resource(admissionPolicyBindings), {
    metadata: policy.metadata,
    spec: { policyName: policy.metadata.name, validationActions: ["Deny"] },
  });
  return true;
}
