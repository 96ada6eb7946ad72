import type { CustomResourceDefinition, JsonSchema, ResourceType } from "@fedkit/kube-client/offline";

export const propagatedVersions: ResourceType = {
  group: "core.kubefed.io",
  version: "v1alpha1",
  kind: "PropagatedVersion",
  plural: "propagatedversions",
  namespaced: true,
};

export const clusterPropagatedVersions: ResourceType = {
  ...propagatedVersions,
  kind: "ClusterPropagatedVersion",
  plural: "clusterpropagatedversions",
  namespaced: false,
};

const text = (description: string): JsonSchema => ({ type: "string", description });

function crdFor({ group, version, kind, plural, namespaced }: ResourceType): CustomResourceDefinition {
  const clusterVersion: JsonSchema = {
    type: "object",
    required: ["clusterName", "version"],
    properties: {
      clusterName: text("The member that holds the copy."),
      version: text("gen:<generation> or rv:<resourceVersion> of the copy, as last written."),
      uid: text("The copy's UID. (fedkit only)"),
      fieldsVersion: text("Hash of the fields that were applied to the copy. (fedkit only)"),
      renderVersion: text("Hash of all that this one copy was rendered from. (fedkit only)"),
    },
  };
  const status: JsonSchema = {
    type: "object",
    required: ["overridesVersion", "templateVersion"],
    properties: {
      templateVersion: text("Hash of the template that the copies were rendered from."),
      overridesVersion: text("Hash of the overrides that the copies were rendered from."),
      inputsVersion: text("Hash of any other input to rendering. (fedkit only)"),
      clusterVersions: { type: "array", items: clusterVersion },
    },
  };
  const openAPIV3Schema: JsonSchema = {
    type: "object",
    description:
      "Records what was last written to each member, so that an unchanged copy is not written again.",
    properties: {
      apiVersion: { type: "string" },
      kind: { type: "string" },
      metadata: { type: "object" },
      status,
    },
  };
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      scope: namespaced ? "Namespaced" : "Cluster",
      names: { kind, plural, singular: kind.toLowerCase(), listKind: `${kind}List` },
      versions: [
        {
          name: version,
          served: true,
          storage: true,
          schema: { openAPIV3Schema },
          subresources: { status: {} },
        },
      ],
    },
  };
}

export function versionCrds(): CustomResourceDefinition[] {
  return [propagatedVersions, clusterPropagatedVersions].map(crdFor);
}
