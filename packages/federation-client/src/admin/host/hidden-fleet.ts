// A user with a Role in one namespace may not read the system namespace. This is what can be known without it.
import {
  annotationOf,
  defaultTypes,
  federatedTypeFor,
  readSettings,
  typeConfigFor,
  type FederatedObject,
  type FederatedTypeConfig,
  type KubeFedCluster,
  type Settings,
} from "@fedkit/federation-core/api";
import { kubernetesKinds } from "@fedkit/federation-core/manifests";
import {
  InputError,
  discover,
  type ApiResource,
  type Discovery,
  type ResourceType,
  type Stored,
} from "@fedkit/kube-client";
import type { Cancellable } from "@fedkit/wait-utils";
import type { FederationClient } from "../../client/federation-client.js";
import { unlessForbidden } from "../../client/requests/forbidden.js";
import { directLister, type Lister } from "./lister.js";

export const hiddenClusters = "You may not read the fleet's clusters";

const assumed = { scope: "Cluster", scheduler: { mode: "Proportional" } } as const;

/** The host's settings or, if they are hidden from the user, the likeliest ones. */
export async function visibleSettings(
  federation: FederationClient,
  { signal }: Cancellable,
): Promise<{ settings: Settings; isHidden: boolean }> {
  const settings = await unlessForbidden(federation.settings({ signal }));
  return { settings: settings ?? readSettings({ spec: assumed }).settings, isHidden: !settings };
}

const kubernetesTypes: readonly ResourceType[] = kubernetesKinds.map((known) => ({
  ...known,
  version: known.versions[0] ?? "",
}));

const usualGroup = defaultTypes.namespaces.federated.group;

/** `apply` gives a type whose kind is taken a group that begins with its own. `undefined` if several could be meant. */
function targetOf(
  { group, kind, plural }: ApiResource,
  served: readonly ApiResource[],
): ResourceType | undefined {
  const groupFor = (target: ResourceType) => `${target.group || "core"}.${usualGroup}`;
  const isNamesake = (each: ResourceType) =>
    `Federated${each.kind}` === kind && `federated${each.plural}` === plural;
  // The members may serve a built-in kind that the host does not.
  const namesakes = (served.some(isNamesake) ? served : kubernetesTypes).filter(isNamesake);
  const isElsewhere = (target: ResourceType) =>
    served.some((each) => each.kind === kind && each.group === groupFor(target));
  const targets = namesakes.filter((each) =>
    group === usualGroup ? !isElsewhere(each) : groupFor(each) === group,
  );
  return new Set(targets.map((each) => each.group)).size === 1 ? targets[0] : undefined;
}

/** Every user may read discovery, which lists the federated kinds. One that is disabled still has its CRD. */
export function typeConfigsIn({ resources }: Pick<Discovery, "resources">): FederatedTypeConfig[] {
  return resources.flatMap((federated) => {
    const { group: federatedGroup, version: federatedVersion, kind } = federated;
    const usual = Object.values(defaultTypes).find(
      (type) => federatedGroup === usualGroup && type.federated.kind === kind,
    );
    const target =
      usual?.target ?? (kind.startsWith("Federated") ? targetOf(federated, resources) : undefined);
    return target ? typeConfigFor(federatedTypeFor(target, { federatedGroup, federatedVersion })) : [];
  });
}

/** Returns a function that gives the host's type configs or, if they are hidden from the user, what discovery shows. */
export function typeConfigReader(
  { host, typeConfigs, systemNamespace }: FederationClient,
  options: Cancellable & { list?: Lister; discovery?: Promise<Discovery> },
): () => Promise<FederatedTypeConfig[]> {
  const { signal, list = directLister(options) } = options;
  let discovered: FederatedTypeConfig[] | undefined;
  return async () => {
    const configs = discovered ?? (await unlessForbidden(list(typeConfigs, { namespace: systemNamespace })));
    if (configs) return configs;
    discovered = typeConfigsIn(await (options.discovery ?? discover(host, { signal })));
    if (discovered.length === 0)
      throw new InputError(`${host.server} has no federated types. Name the host's context.`);
    return discovered;
  };
}

/** The clusters that hold a copy of the object, or may. */
export function clustersReportedBy(object: FederatedObject): string[] {
  return [
    ...new Set([
      ...annotationOf(object, "holders"),
      ...(object.status?.clusters ?? []).map(({ name }) => name),
    ]),
  ];
}

/** Clusters of which only the names are known. */
export function clustersNamed(names: Iterable<string>): Stored<KubeFedCluster>[] {
  return [...new Set(names)].sort().map((name) => ({
    apiVersion: "",
    kind: "",
    metadata: { name, uid: "", resourceVersion: "" },
    spec: { apiEndpoint: "", secretRef: { name: "" } },
  }));
}
