// Kubernetes's own kinds beyond the generated table, for which no API server has been at hand.
import { apiVersionOf, parseApiVersion, type ResourceType } from "@fedkit/kube-client/offline";
import { groupBy } from "../api/lists.js";
import { builtInKinds } from "./built-in-kinds.js";
import { byPreference } from "./custom-kinds.js";
import type { KnownKind } from "./known-kind.js";

/** Every kind that Kubernetes has had follows this rule, except Endpoints. */
const pluralOf = (kind: string) =>
  kind
    .toLowerCase()
    .replace(/([^aeiou])y$/, "$1ie")
    .replace(/([sx]|[cs]h)$/, "$1e") + "s";

/** A built-in kind whose fields are not known. */
export function kindWithoutSchema(
  type: Pick<ResourceType, "group" | "kind" | "namespaced"> & { plural?: string | undefined },
  versions: readonly string[],
): KnownKind {
  const plural = type.plural ?? pluralOf(type.kind);
  return { ...type, plural, versions, shortNames: [], isFederable: true, schemaOf: () => undefined };
}

/** What 1.35 to 1.37 added: a kind, whether it is namespaced, and its new versions. Drop a row once the table has it. */
const additions = (
  [
    ["admissionregistration.k8s.io", "MutatingAdmissionPolicy", false, ["v1"]],
    ["admissionregistration.k8s.io", "MutatingAdmissionPolicyBinding", false, ["v1"]],
    ["certificates.k8s.io", "ClusterTrustBundle", false, ["v1"]],
    ["certificates.k8s.io", "PodCertificateRequest", true, ["v1", "v1beta1"]],
    ["lifecycle.k8s.io", "Eviction", true, ["v1alpha1"]],
    ["lifecycle.k8s.io", "EvictionRequest", true, ["v1alpha1"]],
    ["resource.k8s.io", "DeviceTaintRule", false, ["v1", "v1beta2"]],
    ["resource.k8s.io", "ResourcePoolStatusRequest", false, ["v1alpha3"]],
    ["scheduling.k8s.io", "CompositePodGroup", true, ["v1alpha3"]],
    ["scheduling.k8s.io", "PodGroup", true, ["v1beta1", "v1alpha3", "v1alpha2"]],
    ["scheduling.k8s.io", "Workload", true, ["v1beta1", "v1alpha3", "v1alpha2", "v1alpha1"]],
    ["storagemigration.k8s.io", "StorageVersionMigration", false, ["v1", "v1beta1"]],
  ] as const
).map(([group, kind, namespaced, versions]) => kindWithoutSchema({ group, kind, namespaced }, versions));

/** The table's kinds and the newer ones, each with all its versions. */
export const kubernetesKinds: readonly KnownKind[] = [
  ...groupBy([...builtInKinds, ...additions], ({ kind, group }) => `${kind}.${group}`).values(),
].flatMap((entries) => {
  const versions = entries.flatMap((each) => each.versions).sort(byPreference);
  return entries.slice(0, 1).map((first) => ({ ...first, versions }));
});

export const isKubernetesGroup = (group: string): boolean =>
  kubernetesKinds.some((known) => known.group === group);

export const isNewerKind = (apiVersion: string, kind: string): boolean =>
  additions.some(
    ({ group, versions, kind: added }) =>
      added === kind && versions.some((version) => apiVersionOf({ group, version }) === apiVersion),
  );

/** One of Kubernetes's own types that can be federated, even if the host is too old or too new to serve it. */
export function kubernetesTypeOf(apiVersion: string, kind: string): ResourceType | undefined {
  const { group, version = "" } = parseApiVersion(apiVersion) ?? {};
  const known = kubernetesKinds.find((each) => each.group === group && each.kind === kind);
  if (!known?.isFederable || !known.versions.includes(version)) return undefined;
  return { group: known.group, version, kind, plural: known.plural, namespaced: known.namespaced };
}

/** Every supported Kubernetes serves the preferred version of these groups' kinds. */
const steadyGroups = ["", "apps", "autoscaling", "batch", "policy"];

/**
 * The version at which to enable a type. For one of Kubernetes's own it is the best that its manifests are written in,
 * since the members must serve that, and may not serve the `preferred` one. A CRD serves the same versions everywhere.
 */
export function versionToEnable(group: string, preferred: string, written: readonly string[]): string {
  if (!isKubernetesGroup(group)) return preferred;
  return (
    [...written, ...(steadyGroups.includes(group) ? [preferred] : [])].sort(byPreference)[0] ?? preferred
  );
}
