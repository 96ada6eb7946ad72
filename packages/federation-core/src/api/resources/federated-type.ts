import { builtInTypes, type KubeObject, type ResourceType } from "@fedkit/kube-client/offline";
import { bareType, qualifiedName } from "../resource-types.js";
import type { UpdateStrategy } from "../schema.js";
import type { FederatedTypeConfig, TypeRef } from "./type-config.js";

/** What a FederatedTypeConfig says, with its defaults applied. */
export interface FederatedType {
  /** The type config's name, such as `deployments.apps`. */
  name: string;
  target: ResourceType;
  federated: ResourceType;
  /** The kind that gathered status is kept in, if any. */
  status?: ResourceType | undefined;
  /** Default "Replace". An object can name its own. */
  updateStrategy?: UpdateStrategy | undefined;
}

/** The type config of Namespaces. Every namespaced type depends on it. */
export const namespacesTypeName = "namespaces";

export function isNamespaceType({ name }: Pick<FederatedType, "name">): boolean {
  return name === namespacesTypeName;
}

/** KubeFed's guess at a kind's plural. It turns Gateway into `gatewaies`, and stored names depend on that. */
function pluralOf(kind: string): string {
  const singular = kind.toLowerCase();
  if (/([sxzo]|[cs]h)$/.test(singular)) return `${singular}es`;
  return singular.endsWith("y") ? `${singular.slice(0, -1)}ies` : `${singular}s`;
}

export const defaultFederatedVersion = { group: "types.kubefed.io", version: "v1beta1" };

/** The federated type that `enable` makes for a target. */
export function federatedTypeFor(
  target: ResourceType,
  options: { federatedGroup?: string | undefined; federatedVersion?: string | undefined } = {},
): FederatedType {
  const name = qualifiedName(target);
  const federated = {
    group: options.federatedGroup ?? defaultFederatedVersion.group,
    version: options.federatedVersion ?? defaultFederatedVersion.version,
    kind: `Federated${target.kind}`,
    plural: `federated${target.plural}`,
    namespaced: target.namespaced || isNamespaceType({ name }),
  };
  return { name, target: bareType(target), federated };
}

const filledIn = (value = "", fallback = "") => value || fallback;

export function resolveTypeConfig({ metadata: { name = "" }, spec }: FederatedTypeConfig): FederatedType {
  const resolve = (
    ref: TypeRef,
    defaults: Partial<ResourceType> & { namespaced: boolean },
  ): ResourceType => ({
    group: filledIn(ref.group, defaults.group),
    version: filledIn(ref.version, defaults.version),
    kind: ref.kind,
    plural: filledIn(ref.pluralName, defaults.plural ?? pluralOf(ref.kind)),
    namespaced: defaults.namespaced,
  });
  const [plural, ...group] = name.split(".");
  const target = resolve(spec.targetType, {
    plural,
    group: group.join("."),
    namespaced: spec.targetType.scope === "Namespaced",
  });
  const namespaced = target.namespaced || isNamespaceType({ name });
  const federated = resolve(spec.federatedType, { namespaced });
  const status =
    spec.statusType &&
    resolve(spec.statusType, { group: federated.group, version: federated.version, namespaced });
  return { name, target, federated, status, updateStrategy: spec.updateStrategy };
}

export function typeConfigFor({ name, target, federated }: FederatedType): FederatedTypeConfig {
  const refTo = ({ group, version, kind, plural, namespaced }: ResourceType): TypeRef => ({
    ...(group && { group }),
    version,
    kind,
    pluralName: plural,
    scope: namespaced ? "Namespaced" : "Cluster",
  });
  return {
    apiVersion: "core.kubefed.io/v1beta1",
    kind: "FederatedTypeConfig",
    metadata: { name },
    spec: { targetType: refTo(target), federatedType: refTo(federated), propagation: "Enabled" },
  };
}

/** The ten types that `install` enables. */
export const defaultTypes = {
  clusterRoles: federatedTypeFor(builtInTypes.clusterRoles),
  configMaps: federatedTypeFor(builtInTypes.configMaps),
  deployments: federatedTypeFor(builtInTypes.deployments),
  ingresses: federatedTypeFor(builtInTypes.ingresses),
  jobs: federatedTypeFor(builtInTypes.jobs),
  namespaces: federatedTypeFor(builtInTypes.namespaces),
  replicaSets: federatedTypeFor(builtInTypes.replicaSets),
  secrets: federatedTypeFor(builtInTypes.secrets),
  serviceAccounts: federatedTypeFor(builtInTypes.serviceAccounts),
  services: federatedTypeFor(builtInTypes.services),
};

export const isFederatedNamespace = ({ kind }: Pick<KubeObject, "kind">) =>
  kind === defaultTypes.namespaces.federated.kind;
