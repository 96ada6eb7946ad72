import { isJsonObject, jsonEqual, keyOf, valueAt } from "@fedkit/kube-client/offline";
import { federatedNameOf } from "../../render/copy-name.js";
import { documentWith } from "../../render/patch.js";
import { entryIdOf, type Entry } from "./content.js";
import { isAmong } from "./order.js";

type Entries = ReadonlyMap<string, Entry>;

/** The kinds that replace their pods when the pod template changes. */
export const rollsPods = (entry: Entry) =>
  isAmong(["Deployment.apps", "StatefulSet.apps", "DaemonSet.apps"], entry);

/** The fields of a pod that name a ConfigMap or a Secret, with its type. */
const references = new Map([
  ...["configMap", "configMapRef", "configMapKeyRef"].map((field) => [field, "configmaps"] as const),
  ...["secret", "secretRef", "secretKeyRef"].map((field) => [field, "secrets"] as const),
]);

function idsIn(node: unknown, namespace: string | undefined): string[] {
  if (Array.isArray(node)) return node.flatMap((item) => idsIn(item, namespace));
  return Object.entries(isJsonObject(node) ? node : {}).flatMap(([field, value]) => {
    const [type, name] = [references.get(field), valueAt(value, "secretName") ?? valueAt(value, "name")];
    return type && typeof name === "string"
      ? entryIdOf(type, keyOf({ namespace, name: federatedNameOf(name) }))
      : idsIn(value, namespace);
  });
}

function configUsedBy({
  content: { template, overrides = [], overrideRules = [] },
  namespace,
}: Entry): string[] {
  const patched = [...overrides, ...overrideRules]
    .flatMap(({ clusterOverrides = [] }) => clusterOverrides)
    .map(({ path, value }) => documentWith(path, value));
  return idsIn([template, patched], namespace);
}

/** Labels are left out, since a chart puts its version in them. */
function dataOf({ content: { template, overrides, overrideRules } }: Entry) {
  return [
    ["data", "binaryData", "stringData"].map((field) => valueAt(template, field)),
    overrides,
    overrideRules,
  ];
}

/** Whether a ConfigMap or Secret that the workload uses has other data in `next`. One that joins the app has not. */
export function hasConfigChanged(workload: Entry, before: Entries, next: Entries): boolean {
  return configUsedBy(workload).some((id) => {
    const [old, now] = [before.get(id), next.get(id)];
    return old && now && old.digest !== now.digest && !jsonEqual(dataOf(old), dataOf(now));
  });
}
