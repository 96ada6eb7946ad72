import { apiVersionOf, type KubeObject } from "@fedkit/kube-client/offline";
import { formatAnnotations } from "../api/annotations.js";
import { InputProblems } from "../api/input-problems.js";
import { kindOf } from "../api/metadata.js";
import { defaultSystemNamespace } from "../api/names.js";
import { kubefedTypes } from "../api/resource-types.js";
import { defaultTypes, isFederatedNamespace } from "../api/resources/federated-type.js";
import { dnsLabel } from "../api/schema.js";
import { isFleetApp } from "../apps/input.js";
import { isReservedNamespace } from "../placement/intent.js";
import { neededTypes } from "./needed-types.js";

export interface PrerequisiteOptions {
  /** What the objects were converted from. Its CRDs give the plural and scope of custom kinds. Any other custom kind is taken to be namespaced, and enabled already. */
  manifests: readonly KubeObject[];
  /** For namespaced objects that name none. Default `default`. */
  namespace?: string | undefined;
  /** Where type configs go. Default `kube-federation-system`. */
  systemNamespace?: string | undefined;
  /** Told what is assumed about a built-in kind that is too new to be known. */
  onWarning?: ((text: string) => void) | undefined;
}

const { federated: federatedNamespaces } = defaultTypes.namespaces;

const isControlPlanes = (object: KubeObject) => kindOf(object).group === kubefedTypes.clusters.group;
const isNamespace = ({ apiVersion, kind }: KubeObject) => apiVersion === "v1" && kind === "Namespace";
const isTypeConfig = ({ kind }: KubeObject) => kind === kubefedTypes.typeConfigs.kind;
const hasName = (name: string | undefined) => (object: KubeObject) => object.metadata.name === name;

function inNamespace(object: KubeObject, namespace: string | undefined): KubeObject {
  const { namespace: written, ...metadata } = object.metadata;
  return { ...object, metadata: { ...metadata, ...(namespace && { namespace }) } };
}

function namespaceOf(
  object: KubeObject,
  isNamespaced: boolean | undefined,
  defaults: { namespace: string; systemNamespace: string },
): string | undefined {
  const { name, namespace } = object.metadata;
  if (isNamespaced === false) return undefined;
  if (namespace) return namespace;
  if (isFederatedNamespace(object)) return name;
  if (isControlPlanes(object))
    return object.kind?.startsWith("Cluster") ? undefined : defaults.systemNamespace;
  return isNamespaced || isFleetApp(object) || kindOf(object).group === kubefedTypes.preferences.group
    ? defaults.namespace
    : undefined;
}

/** With no template and server-side apply, a member's existing namespace keeps all that it has. */
const placedEverywhere = (name: string): KubeObject => ({
  apiVersion: apiVersionOf(federatedNamespaces),
  kind: federatedNamespaces.kind,
  metadata: { name, namespace: name, annotations: formatAnnotations({ updateStrategy: "ServerSideApply" }) },
  spec: { placement: { clusterSelector: { matchLabels: {} } } },
});

/**
 * The objects from `federateManifests`, each in its namespace, after all that a newly installed host needs for them:
 * Namespaces, federated CRDs, type configs and FederatedNamespaces, in that order. It needs no cluster, and throws
 * `InputProblems` if a type can't be worked out.
 */
export function withPrerequisites(
  converted: readonly KubeObject[],
  { manifests, namespace: given, systemNamespace = defaultSystemNamespace, onWarning }: PrerequisiteOptions,
): KubeObject[] {
  const namespace = [given].find(Boolean) ?? "default";
  const { typeOf, provided, problems, assumptions } = neededTypes(converted, manifests);
  const objects = converted
    .filter((object) => !isNamespace(object))
    .map((object) =>
      inNamespace(
        object,
        namespaceOf(object, provided.has(object) || typeOf.get(object)?.type.federated.namespaced, {
          namespace,
          systemNamespace,
        }),
      ),
    );
  const used = [
    ...new Set(
      objects.flatMap((object) => (isControlPlanes(object) ? [] : (object.metadata.namespace ?? []))),
    ),
  ];
  for (const name of new Set([...used, systemNamespace])) {
    if (!dnsLabel.safeParse(name).success)
      problems.push(`Namespace "${name}" must be at most 63 lower-case letters, digits and "-".`);
  }
  if (problems.length > 0) throw new InputProblems(problems);
  for (const text of assumptions) onWarning?.(text);

  // A GitOps tool would try to delete a reserved Namespace once it left the repository.
  const givenHomes = converted.filter(isNamespace);
  const homes = used
    .filter((name) => !isReservedNamespace(name, systemNamespace))
    .map(
      (name) => givenHomes.find(hasName(name)) ?? { apiVersion: "v1", kind: "Namespace", metadata: { name } },
    );
  const types = [...new Set(typeOf.values())];
  const givenConfigs = objects.filter(isTypeConfig);
  const configs = types.flatMap(({ type, typeConfig }) =>
    typeConfig && !givenConfigs.some(hasName(type.name)) ? [inNamespace(typeConfig, systemNamespace)] : [],
  );
  const described = objects.filter(isFederatedNamespace);
  return [
    ...homes,
    ...types.flatMap(({ crd }) => crd ?? []),
    ...configs,
    ...givenConfigs,
    ...used.filter((name) => !described.some(hasName(name))).map(placedEverywhere),
    ...described,
    ...objects.filter((object) => !isTypeConfig(object) && !isFederatedNamespace(object)),
  ];
}
