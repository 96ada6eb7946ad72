import {
  defaultTypes,
  federatedCrd,
  federatedTypeFor,
  qualifiedName,
  resolveTypeConfig,
  typeConfigFor,
  typeConfigSchema,
  validate,
  type FederatedTypeConfig,
} from "@fedkit/federation-core/api";
import { kubernetesKinds } from "@fedkit/federation-core/manifests";
import {
  InputError,
  apiVersionOf,
  builtInTypes,
  clientFor,
  customResourceDefinitions,
  discover,
  findResource,
  unlessNotFound,
  valueAt,
  type Connectable,
  type CustomResourceDefinition,
  type Discovery,
  type JsonSchema,
  type KubeClient,
  type ResourceType,
} from "@fedkit/kube-client";
import type { Cancellable } from "@fedkit/wait-utils";
import { checkArguments } from "@fedkit/wait-utils/arguments";
import { allowManyListeners } from "../../client/requests/listener-limit.js";
import { AdminClient } from "../host/admin-client.js";
import { ChangeSet, type AdminOptions, type AdminResult } from "../host/changes.js";
import { ensureApprovalPolicy } from "../safety/approval-policy.js";
import { ensureCrd } from "./install.js";
import { ensureTeamRoles } from "./team-roles.js";

export interface TypeChoice {
  /** A plural, singular, kind, short name or `<plural>.<group>` that the host serves, or the `<plural>.<group>` of a built-in kind. */
  name: string;
  /** Default: the host's preferred version. */
  targetVersion?: string | undefined;
  /** Default `types.kubefed.io`. */
  federatedGroup?: string | undefined;
  /** Default `v1beta1`. */
  federatedVersion?: string | undefined;
}

export interface TypeManifests {
  typeConfig: FederatedTypeConfig;
  crd: CustomResourceDefinition;
}

const neededVerbs = ["list", "watch", "create", "update", "delete"];

/** The members may serve a built-in kind, or a version of one, that the host does not. */
function targetIn(discovery: Discovery, { name, targetVersion }: TypeChoice) {
  const isServed = discovery.resources.some(
    (type) => qualifiedName(type) === name && type.version === (targetVersion ?? type.version),
  );
  const known = kubernetesKinds.find((each) => each.isFederable && qualifiedName(each) === name);
  const version = known?.versions.find((each) => each === (targetVersion ?? each));
  return !isServed && known && version
    ? { ...known, version, verbs: neededVerbs }
    : findResource(discovery, name, { version: targetVersion });
}

/** What `enable` would create. It only reads from the host. */
export async function typeManifests(
  host: Connectable,
  choice: TypeChoice,
  options: Cancellable = {},
): Promise<TypeManifests> {
  checkArguments({ choice }, { choice: { name: "string" } });
  allowManyListeners(options.signal);
  const client = clientFor(host);
  const target = targetIn(await discover(client, options), choice);
  const missing = neededVerbs.filter((verb) => !target.verbs.includes(verb));
  if (missing.length > 0) {
    throw new InputError(
      `Type ${qualifiedName(target)} can't be federated, as it has no ${missing.join(", ")}. Name another type.`,
    );
  }
  const type = federatedTypeFor(target, choice);
  const typeConfig = typeConfigFor(type);
  validate(typeConfigSchema, typeConfig, `The type config for ${type.name}`);
  const hasReplicas = await hasReplicasField(client, target, options);
  return { typeConfig, crd: federatedCrd(type.federated, { shortNames: target.shortNames, hasReplicas }) };
}

/** Makes a type federated. Members are not touched, so a custom type's own CRD must be installed in each. */
export async function enable(
  host: Connectable,
  choice: TypeChoice,
  options: AdminOptions = {},
): Promise<AdminResult> {
  const federation = new AdminClient(host, options);
  const { typeConfig, crd } = await typeManifests(federation.host, choice, options);
  await checkNoClash(federation, typeConfig);

  const { changes } = federation;
  await changes.allOrNothing(async () => {
    await ensureCrd(federation, crd);
    // `install` has covered the usual group.
    if (crd.spec.group !== defaultTypes.namespaces.federated.group)
      await ensureApprovalPolicy(federation, [crd.spec.group]);
    const desired = { ...typeConfig, metadata: federation.systemRef(typeConfig.metadata.name ?? "") };
    await changes.ensure(federation.typeConfigs, desired, (stored) => ({
      ...stored,
      spec: { ...stored.spec, ...desired.spec },
    }));
  });
  // The roles only follow the type, so they are no change of their own.
  const following = new ChangeSet(options);
  await ensureTeamRoles(federation.host, [resolveTypeConfig(typeConfig).federated], following, {
    onlyExisting: true,
  });
  changes.warnings.push(...following.warnings);
  return changes.result;
}

async function checkNoClash(federation: AdminClient, typeConfig: FederatedTypeConfig) {
  const { host, systemNamespace: namespace, signal } = federation;
  const stored = await unlessNotFound(federation.listTypeConfigs());
  const hasNamespace = stored?.length
    ? true
    : stored && (await host.resource(builtInTypes.namespaces).find({ name: namespace }, { signal }));
  if (!stored || !hasNamespace) {
    throw new InputError(
      `fedkit is not installed in namespace "${namespace}" of ${host.server}. Run "fedkit install".`,
    );
  }
  const wanted = resolveTypeConfig(typeConfig);
  const crdName = qualifiedName(wanted.federated);
  for (const { name, federated } of stored.map(resolveTypeConfig)) {
    const sameCrd = qualifiedName(federated) === crdName;
    if (name !== wanted.name && sameCrd) {
      throw new InputError(
        `Type ${name} already uses ${crdName}. Choose another group with --federated-group.`,
      );
    }
    if (name === wanted.name && !(sameCrd && federated.version === wanted.federated.version)) {
      throw new InputError(
        `Type ${name} is already federated as ${federated.kind} in ${apiVersionOf(federated)}. Name that group and version, or disable it first.`,
      );
    }
  }
}

async function hasReplicasField(
  host: KubeClient,
  target: ResourceType,
  { signal }: Cancellable,
): Promise<boolean> {
  const crds = host.resource<CustomResourceDefinition>(customResourceDefinitions);
  const crd = await crds.find({ name: qualifiedName(target) }, { signal });
  const spec = crd
    ? crd.spec.versions.find(({ name }) => name === target.version)?.schema?.openAPIV3Schema.properties?.spec
    : await publishedSpec(host, target, { signal });
  return spec?.properties?.replicas?.type === "integer";
}

async function publishedSpec(
  host: KubeClient,
  target: ResourceType,
  { signal }: Cancellable,
): Promise<JsonSchema | undefined> {
  const path = `/openapi/v3/${target.group ? "apis" : "api"}/${apiVersionOf(target)}`;
  const document = await unlessNotFound(
    host.request<{ components?: { schemas?: Record<string, JsonSchema> } }>({ path, signal }),
  );
  const schemas = document?.components?.schemas ?? {};
  const root = Object.values(schemas).find((schema) =>
    [schema["x-kubernetes-group-version-kind"]]
      .flat()
      .some((named) => valueAt(named, "kind") === target.kind),
  );
  const spec = root?.properties?.spec;
  const reference = valueAt([spec?.allOf ?? spec].flat()[0], "$ref");
  return typeof reference === "string" ? schemas[reference.replace("#/components/schemas/", "")] : spec;
}
