import * as z from "zod";
import { apiGroup, celRules, int64, ours, scope, toggle, updateStrategy, type ObjectOf } from "../schema.js";
import { healthRuleSchema } from "./health-rule.js";

const identifier = z
  .string()
  .max(63)
  .regex(/^[a-z]([-a-z0-9]*[a-z0-9])?$/, "must be a lower-case DNS label");

const targetRef = z.object({
  group: apiGroup
    .optional()
    .describe("This is the type's API group, which is empty for Kubernetes's core group."),
  version: identifier.describe("This is the type's API version, such as `v1`."),
  kind: z
    .string()
    .max(63)
    .regex(/^[A-Za-z]([-A-Za-z0-9]*[A-Za-z0-9])?$/)
    .describe("This is the type's kind."),
  pluralName: identifier.describe("This is the type's plural name in lower case, as in its API path."),
  scope: scope.describe("This says whether the type's objects belong to a namespace."),
});

const dottedGroup = "group must be a domain with at least one dot";
const customRef = targetRef
  .refine(({ group }) => group?.includes("."), dottedGroup)
  .meta(celRules({ [dottedGroup]: "has(self.group) && self.group.contains('.')" }));

const pointer = (description: string) =>
  z.string().regex(/^\//, 'must be a JSON pointer, which starts with "/"').optional().describe(description);

const scheduling = z.object({
  replicasPath: pointer(
    "This JSON pointer names the field that sets the number of replicas. The default is `/spec/replicas`.",
  ),
  readyReplicasPath: pointer(
    "This JSON pointer names the field that counts the ready replicas. The default is `/status/readyReplicas`.",
  ),
  selectorPath: pointer(
    "This JSON pointer names the field that selects the pods. That field can hold a label selector, a map of labels or a selector string. The default is `/spec/selector`.",
  ),
});

const spec = z.object({
  targetType: targetRef.describe("This is the type of the copies in the members, such as Deployment."),
  federatedType: customRef.describe(
    "This is the type of the federated objects on the host, such as FederatedDeployment. Its group must contain a dot.",
  ),
  propagation: toggle.describe(
    "With `Disabled`, the controller stops writing this type's copies, and the existing copies stay.",
  ),
  statusType: customRef
    .optional()
    .describe(
      "This is the type that stores the collected status of the copies. Only Services use it, with FederatedServiceStatus, and only while the feature gate `RawResourceStatusCollection` is off.",
    ),
  statusCollection: toggle
    .optional()
    .describe(
      "With `Enabled`, the controller collects each copy's own status on the host. This also needs the feature gate `RawResourceStatusCollection`, or for Services a `statusType`. The default is `Disabled`.",
    ),
  updateStrategy: ours(
    updateStrategy,
    "With `ServerSideApply`, the controller changes only the fields that the template sets. With `Replace`, it replaces the whole copy, apart from a few fields that belong to the member. An object's annotation `fedkit.io/update-strategy` wins over this field. The default is `Replace`.",
  ),
  health: ours(
    healthRuleSchema,
    "This replaces fedkit's built-in rule for deciding whether a copy is healthy. A federated object's own `spec.health` wins over it.",
  ),
  scheduling: ours(
    scheduling,
    "This lets a ReplicaSchedulingPreference divide the replicas of this type. Deployments and ReplicaSets don't need it, and in `Proportional` mode StatefulSets don't either.",
  ),
});

const controllerState = z.enum(["Running", "NotRunning"]);
const status = z.object({
  observedGeneration: int64
    .min(0)
    .describe("The status describes this generation of the FederatedTypeConfig."),
  propagationController: controllerState.describe(
    "This says whether the controller is writing this type's copies.",
  ),
  statusController: controllerState
    .optional()
    .describe("This says whether the controller is collecting the status of this type's copies."),
  healthRuleError: ours(
    z.string(),
    "This says where `spec.health` does not compile. Until it does, the health of the copies that it judges is unknown.",
  ),
});

const target = "self.spec.targetType";
export const typeConfigSchema = z.object({ spec, status: status.optional() }).meta({
  description:
    "A FederatedTypeConfig in the system namespace tells the controller to propagate one type. Its name must be the plural name and group of the copies' type, such as `deployments.apps`, or the plural name alone in the core group.",
  ...celRules({
    "the name must be the target's <pluralName>.<group>, or its pluralName in the core group": `self.metadata.name == ${target}.pluralName + (has(${target}.group) && ${target}.group != '' ? '.' + ${target}.group : '')`,
  }),
});

export type FederatedTypeConfig = ObjectOf<typeof typeConfigSchema>;
export type TypeRef = z.infer<typeof targetRef>;
export type SchedulingPaths = Required<z.infer<typeof scheduling>>;
