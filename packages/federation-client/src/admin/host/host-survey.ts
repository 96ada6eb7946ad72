import {
  qualifiedName,
  resolveTypeConfig,
  typeAt,
  type FederatedTypeConfig,
  type KubeFedConfig,
  type Scope,
  type TargetTraits,
} from "@fedkit/federation-core/api";
import {
  customResourceDefinitions,
  unlessNotFound,
  valueAt,
  type CustomResourceDefinition,
  type ResourceType,
  type Stored,
} from "@fedkit/kube-client";
import type { AdminClient } from "./admin-client.js";

/** What a host holds of KubeFed's, before anything is written. */
export interface HostSurvey {
  config: Stored<KubeFedConfig> | undefined;
  typeConfigs: Stored<FederatedTypeConfig>[];
  /** Every federated type that has a CRD, enabled or not. */
  federatedTypes: (ResourceType & TargetTraits)[];
  /** No KubeFedCluster and no federated object, so no workload depends on KubeFed's ways. */
  isNew: boolean;
}

export async function hasAny({ host, signal }: AdminClient, type: ResourceType): Promise<boolean> {
  const first = await unlessNotFound(host.resource(type).pages({ pageSize: 1, signal }).next());
  return first?.done === false && first.value.items.length > 0;
}

export async function surveyHost(federation: AdminClient): Promise<HostSurvey> {
  const { host, signal } = federation;
  const crds = await host
    .resource<CustomResourceDefinition>(customResourceDefinitions)
    .list({ pageSize: 50, signal });
  const config = await federation.findConfig();
  const typeConfigs = (await unlessNotFound(federation.listTypeConfigs())) ?? [];

  const enabled = typeConfigs.map((typeConfig) => qualifiedName(resolveTypeConfig(typeConfig).federated));
  const federatedTypes = crds
    .filter((crd) => enabled.includes(crd.metadata.name) || looksFederated(crd))
    .map(storedTypeOf);
  const inUse = await Promise.all(
    [federation.clusters.type, ...federatedTypes].map((type) => hasAny(federation, type)),
  );
  return { config, typeConfigs, federatedTypes, isNew: !inUse.includes(true) };
}

/** Other projects name kinds "Federated" too, so outside KubeFed's own group the schema must be KubeFed's. */
function looksFederated({ spec }: CustomResourceDefinition): boolean {
  const overrides = [
    "properties",
    "spec",
    "properties",
    "overrides",
    "items",
    "properties",
    "clusterOverrides",
  ];
  const hasOurOverrides = spec.versions.some(({ schema }) => valueAt(schema?.openAPIV3Schema, ...overrides));
  return spec.names.kind.startsWith("Federated") && (spec.group === "types.kubefed.io" || hasOurOverrides);
}

function storedTypeOf(crd: CustomResourceDefinition) {
  const { name: version = "", schema } = crd.spec.versions.find(({ storage }) => storage) ?? {};
  const hasReplicas = schema?.openAPIV3Schema.properties?.spec?.properties?.retainReplicas !== undefined;
  return { ...typeAt(crd, version), hasReplicas };
}

/** The host's scope. Where its config is lost, that is `fallback` or what its type configs betray. */
export function scopeOf({ config, typeConfigs }: HostSurvey, fallback?: Scope): Scope {
  // Only a namespaced control plane leaves a cluster-scoped type enabled yet stopped, with no finalizer.
  const wasNamespaced = typeConfigs.some(
    ({ metadata, spec, status }) =>
      spec.targetType.scope === "Cluster" &&
      spec.propagation === "Enabled" &&
      status?.propagationController === "NotRunning" &&
      !metadata.finalizers,
  );
  return config?.spec.scope ?? fallback ?? (wasNamespaced ? "Namespaced" : "Cluster");
}
