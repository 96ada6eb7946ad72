import { builtInTypes, isServed, type KubeObject, type ObjectMeta } from "@fedkit/kube-client";
import type { AdminClient } from "./admin-client.js";

type Validation = Record<"expression" | "message", string>;

/** A policy that forbids the requests which `rule` matches, unless each CEL `expression` holds. */
export function forbiddingPolicy(
  name: string,
  rule: Record<"apiGroups" | "resources" | "operations", string[]>,
  validations: Validation | Validation[],
  more: Partial<Record<"matchConditions" | "variables", Record<"name" | "expression", string>[]>> = {},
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
      validations: [validations].flat().map((each) => ({ ...each, reason: "Forbidden" })),
      ...more,
    },
  };
}

/** Stores a ValidatingAdmissionPolicy and its binding. Resolves with false on a host older than 1.30, which has none. */
export async function ensureAdmissionPolicy(
  { host, changes, signal }: AdminClient,
  /** Given the stored policy, if there is one. */
  policyFor: (stored?: KubeObject) => KubeObject,
  /** The binding's owners. With them, a binding that has been edited is put right too. */
  findOwners?: () => Promise<ObjectMeta["ownerReferences"]>,
): Promise<boolean> {
  const { admissionPolicies, admissionPolicyBindings } = builtInTypes;
  if (!(await isServed(host, admissionPolicies, { signal }))) return false;
  const policy = policyFor();
  await changes.ensure(host.resource(admissionPolicies), policy, (stored) => ({
    ...stored,
    spec: policyFor(stored).spec,
  }));
  const ownerReferences = await findOwners?.();
  const spec = { policyName: policy.metadata.name, validationActions: ["Deny"] };
  await changes.ensure<KubeObject>(
    host.resource(admissionPolicyBindings),
    { metadata: { ...policy.metadata, ownerReferences }, spec },
    (stored) =>
      ownerReferences ? { ...stored, metadata: { ...stored.metadata, ownerReferences }, spec } : stored,
  );
  return true;
}
