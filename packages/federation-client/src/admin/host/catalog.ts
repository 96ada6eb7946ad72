import {
  annotationOf,
  federatedTypeFor,
  fleetApps,
  groupBy,
  qualifiedName,
  resolveTypeConfig,
  typesIn,
  type FederatedType,
  type FederatedTypeConfig,
} from "@fedkit/federation-core/api";
import {
  byPreference,
  isKubernetesGroup,
  kubernetesTypeOf,
  versionToEnable,
} from "@fedkit/federation-core/manifests";
import {
  InputError,
  discover,
  parseApiVersion,
  type CustomResourceDefinition,
  type Discovery,
  type KubeObject,
  type ResourceType,
} from "@fedkit/kube-client";
import type { AdminClient } from "./admin-client.js";
import { typeConfigReader } from "./hidden-fleet.js";

export const isCrd = (object: KubeObject): object is KubeObject & CustomResourceDefinition =>
  object.kind === "CustomResourceDefinition" && object.apiVersion === "apiextensions.k8s.io/v1";

/** The types that the host serves or has enabled, and those that the input's own CRDs will add. */
export class Catalog {
  readonly enabled: FederatedType[];
  /** The types that `federatedFor` has been asked for, and that are not enabled. */
  readonly missing = new Map<string, FederatedType>();
  /** The enabled types whose version the input's CRDs or the host's Kubernetes no longer serve, each with the one that takes its place. */
  readonly retargeted: FederatedType[] = [];
  readonly #configs: FederatedTypeConfig[];
  readonly #manifests: readonly KubeObject[];
  readonly #types: Map<string, ResourceType[]>;

  static async read(federation: AdminClient, manifests: readonly KubeObject[]): Promise<Catalog> {
    const { signal } = federation;
    const discovering = discover(federation.host, { signal });
    const [discovery, configs] = await Promise.all([
      discovering,
      typeConfigReader(federation, { signal, discovery: discovering })(),
    ]);
    return new Catalog(discovery, configs, manifests);
  }

  private constructor(
    { resources }: Discovery,
    configs: FederatedTypeConfig[],
    manifests: readonly KubeObject[],
  ) {
    const crds = manifests.filter(isCrd);
    this.#configs = configs;
    this.#manifests = manifests;
    const defined = crds.flatMap(typesIn);
    // A create-only CRD does not replace the one that the host has.
    const isOnHost = ({ metadata }: KubeObject) =>
      resources.some((type) => qualifiedName(type) === metadata.name);
    const stored = crds.filter((crd) => !annotationOf(crd, "createOnly") || !isOnHost(crd)).flatMap(typesIn);
    const versionsOf = (name: string) => stored.filter((type) => qualifiedName(type) === name);
    this.enabled = configs.map(resolveTypeConfig).map((type) => {
      const inInput = versionsOf(type.name);
      const served =
        inInput.length > 0 ? inInput : resources.filter((each) => qualifiedName(each) === type.name);
      if (served.some(({ version }) => version === type.target.version)) return type;
      const target = inInput[0] ?? served.find((each) => this.#succeeds(each, type.target));
      if (!target) return type;
      this.retargeted.push({ ...type, target });
      return { ...type, target };
    });
    const served = resources.filter((type) => versionsOf(qualifiedName(type)).length === 0);
    const all = [...served, ...defined, ...this.enabled.map(({ target }) => target)];
    this.#types = groupBy(all, ({ kind, group }) => `${kind}.${group}`);
  }

  #versionsWritten({ group, kind }: ResourceType): string[] {
    return this.#manifests
      .flatMap((each) => (each.kind === kind && parseApiVersion(each.apiVersion ?? "")) || [])
      .flatMap((written) => (written.group === group ? written.version : []));
  }

  /** Whether the input has moved on to this later version of a built-in type. */
  #succeeds({ version }: ResourceType, enabled: ResourceType): boolean {
    const [best] = this.#versionsWritten(enabled).sort(byPreference);
    return isKubernetesGroup(enabled.group) && version === best && byPreference(version, enabled.version) < 0;
  }

  /** The type config of an enabled type. */
  configOf({ name }: FederatedType): FederatedTypeConfig | undefined {
    return this.#configs.find(({ metadata }) => metadata.name === name);
  }

  /** The type of an object as it is. The members may serve a built-in one that the host does not. */
  typeOf({ apiVersion = "", kind = "" }: KubeObject): ResourceType {
    const { group = "", version } = parseApiVersion(apiVersion) ?? {};
    const type =
      this.#types.get(`${kind}.${group}`)?.find((each) => each.version === version) ??
      kubernetesTypeOf(apiVersion, kind);
    if (type) return type;
    if (group === fleetApps.group && !this.#types.has(`${fleetApps.kind}.${group}`))
      throw new InputError('The host has no FleetApps yet. Run "fedkit install" to add them.');
    throw new InputError(
      `The host has no kind ${kind} in ${apiVersion}. Check its spelling, or add its CRD to the input.`,
    );
  }

  /** The federated type for an ordinary object. */
  federatedFor(object: KubeObject): FederatedType {
    const target = this.typeOf(object);
    const name = qualifiedName(target);
    const known = this.enabled.find((type) => type.name === name) ?? this.missing.get(name);
    if (known) return known;
    const preferred = this.#types.get(`${target.kind}.${target.group}`)?.[0] ?? target;
    const written = [target.version, ...this.#versionsWritten(target)];
    const chosen = { ...target, version: versionToEnable(target.group, preferred.version, written) };
    const usual = federatedTypeFor(chosen);
    // Two groups can have a kind of the same name, as Knative's Service shows.
    const isTaken = [...this.enabled, ...this.missing.values()].some(
      ({ federated: { group, kind, plural } }) =>
        group === usual.federated.group &&
        (kind === usual.federated.kind || plural === usual.federated.plural),
    );
    const federatedGroup = `${target.group || "core"}.${usual.federated.group}`;
    const type = isTaken ? federatedTypeFor(chosen, { federatedGroup }) : usual;
    this.missing.set(name, type);
    return type;
  }

  /** The federated type that an object has, if it is a federated object. */
  federatedTypeOf({ apiVersion = "", kind }: KubeObject): FederatedType | undefined {
    const group = parseApiVersion(apiVersion)?.group;
    return [...this.enabled, ...this.missing.values()].find(
      ({ federated }) => federated.kind === kind && federated.group === group,
    );
  }
}
