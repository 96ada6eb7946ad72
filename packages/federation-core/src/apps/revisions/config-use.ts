import { isJsonObject, jsonEqual, keyOf, valueAt, type JsonObject } from "@fedkit/kube-client/offline";
import { annotationOf } from "../../api/annotations.js";
import { orError } from "../../api/expected-errors.js";
import { RenderError } from "../../api/failure.js";
import type { ClusterLabels } from "../../api/resources/joined-cluster.js";
import { federatedNameOf } from "../../render/copy-name.js";
import { documentWith } from "../../render/patch.js";
import { templateIn } from "../../render/renderings.js";
import { encodeStringData } from "../../render/retention.js";
import { fillVariables } from "../../render/variables.js";
import { entryIdOf, type Entry } from "./content.js";
import { isAmong, isHook } from "./order.js";
import { haveSameValues, valuesIn } from "./values.js";

/** The kinds that replace their pods when the pod template changes. */
export const rollsPods = (entry: Entry) =>
  isAmong(["Deployment.apps", "StatefulSet.apps", "DaemonSet.apps", "Rollout.argoproj.io"], entry);

/** Whether a restart of its app replaces its pods. */
export const isRestartable = (entry: Entry) =>
  rollsPods(entry) && !isHook(entry) && !annotationOf({ metadata: entry.content }, "createOnly");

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

/** The ids of the ConfigMaps and Secrets that its pods name. */
export function configUsedBy({
  content: { template, overrides = [], overrideRules = [], variants = [] },
  namespace,
}: Entry): string[] {
  const patched = [...variants, ...overrides, ...overrideRules]
    .flatMap(({ clusterOverrides = [] }) => clusterOverrides)
    .map(({ path, value }) => documentWith(path, value));
  return idsIn([template, patched], namespace);
}

/** Labels are left out, since a chart puts its version in them. */
function dataIn(cluster: ClusterLabels, entry: Entry): unknown {
  const { data, stringData, binaryData } = templateIn(cluster, entry.content) ?? {};
  const values = valuesIn(cluster.name, entry) ?? {};
  const copy = orError(RenderError, () =>
    fillVariables<JsonObject>({ data, stringData, binaryData }, values),
  );
  if (copy instanceof RenderError) return [data ?? {}, stringData ?? {}, binaryData ?? {}];
  encodeStringData(copy);
  return [copy.data ?? {}, copy.binaryData ?? {}];
}

/** Whether a ConfigMap or Secret has other data in the cluster. One that has left the app may well be there still. */
export function hasDataChanged(
  cluster: ClusterLabels,
  old: Entry | undefined,
  now: Entry | undefined,
): boolean {
  if (!old || !now) return now !== undefined;
  return (
    (old.digest !== now.digest || !haveSameValues(old, now)) &&
    (old.content.secretRef?.name !== now.content.secretRef?.name ||
      !jsonEqual(dataIn(cluster, old), dataIn(cluster, now)))
  );
}
