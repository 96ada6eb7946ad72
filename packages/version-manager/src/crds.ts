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
      clusterName: text("This is the member's name."),
      version: text(
        "This is the copy's version after the last write, as `gen:<generation>` or `rv:<resourceVersion>`.",
      ),
      uid: text("This is the copy's UID. (fedkit only)"),
      fieldsVersion: text("This is a hash of the fields that were applied to the copy. (fedkit only)"),
      renderVersion: text("This is a hash of everything that this copy was built from. (fedkit only)"),
    },
  };
  const status: JsonSchema = {
    type: "object",
    required: ["overridesVersion", "templateVersion"],
    properties: {
      templateVersion: text("This is a hash of the template that the copies were built from."),
      overridesVersion: text("This is a hash of the overrides that the copies were built from."),
      inputsVersion: text("This is a hash of anything else that the copies were built from. (fedkit only)"),
      clusterVersions: {
        type: "array",
        items: clusterVersion,
        description: "Each entry describes the copy in one member.",
      },
    },
  };
  const openAPIV3Schema: JsonSchema = {
    type: "object",
    description:
      "The controller records here what it last wrote to each member for one federated object, so that it does not write an unchanged copy again.",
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
