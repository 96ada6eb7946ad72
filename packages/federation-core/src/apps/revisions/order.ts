// The order of an app's objects within one cluster. An object's step is a number, and lower ones go first.
import type { ResourceType } from "@fedkit/kube-client/offline";
import { textAt } from "../../api/fields.js";
import { helmListOn } from "../../api/metadata.js";
import { rulesFor } from "../../render/kinds.js";
import type { Content } from "../../render/renderings.js";

type Kind = Pick<ResourceType, "kind" | "group">;

export const steps = {
  definitions: 0,
  preHooks: 1e6,
  configuration: 2e6,
  workloads: 3e6,
  postHooks: 4e6,
  removals: 5e6,
};
const heaviestHook = 200_000;

const definitions = ["Namespace.", "CustomResourceDefinition.apiextensions.k8s.io"];

/** Any other kind goes with the workloads, since it may need one of them, as a custom object needs its webhook. */
const configuration = [
  ...["ConfigMap", "Secret", "ServiceAccount", "Service", "LimitRange", "ResourceQuota"].map(
    (kind) => `${kind}.`,
  ),
  ...["PersistentVolume.", "PersistentVolumeClaim.", "StorageClass.storage.k8s.io"],
  ...["Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding"].map(
    (kind) => `${kind}.rbac.authorization.k8s.io`,
  ),
  ...["NetworkPolicy.networking.k8s.io", "PriorityClass.scheduling.k8s.io", "RuntimeClass.node.k8s.io"],
];

export const isAmong = (kinds: readonly string[], { kind, group }: Kind) =>
  kinds.includes(`${kind}.${group}`);

/** The next step waits only until such a copy is written. A volume claim, for one, is not bound before it has a pod. */
export const isConfiguration = (kind: Kind) => isAmong(configuration, kind);

const helmAnnotation = (template: unknown, name: string) =>
  textAt(template, "metadata", "annotations", `helm.sh/${name}`);

const helmList = ({ template }: Content, name: string) =>
  helmListOn({ metadata: { annotations: { [name]: helmAnnotation(template, name) } } }, name);

const eventsOf = (content: Content) =>
  helmList(content, "hook").filter((event) => /^(pre|post)-(install|upgrade)$/.test(event));

export const runsOnce = (kind: Kind) => isAmong(["Job.batch", "Pod."], kind);

/** Whether Helm deletes it once it has ended in that way. What could hold data stays all the same. */
export function isTemporary(
  kind: Kind,
  content: Content,
  ending: "succeeded" | "failed" = "succeeded",
): boolean {
  return (
    helmList(content, "hook-delete-policy").includes(`hook-${ending}`) &&
    eventsOf(content).length > 0 &&
    !helmList(content, "resource-policy").includes("keep") &&
    !rulesFor(kind).volumes
  );
}

/** When a hook that runs, or that is deleted afterwards, is made: `install` and `upgrade`. It is empty for any other object. */
export function occasionsOf(kind: Kind, content: Content): string[] {
  return runsOnce(kind) || isTemporary(kind, content)
    ? eventsOf(content).map((event) => event.replace(/^\w+-/, ""))
    : [];
}

export function stepOf(kind: Kind, content: Content): number {
  if (isAmong(definitions, kind)) return steps.definitions;
  const events = eventsOf(content);
  if (events.length === 0) return isConfiguration(kind) ? steps.configuration : steps.workloads;
  const weight = Number.parseInt(helmAnnotation(content.template, "hook-weight"), 10) || 0;
  const first = events.some((event) => event.startsWith("pre-")) ? steps.preHooks : steps.postHooks;
  // At one weight, a Job follows the rights and configuration that it needs.
  return first + 2 * Math.max(-heaviestHook, Math.min(weight, heaviestHook)) + Number(!isConfiguration(kind));
}
