import {
  configName,
  defaultSystemNamespace,
  fleetApps,
  isClusterReady,
  kubefedTypes,
  readSettings,
  readyCondition,
  removalHolds,
  type FederatedType,
  type FederatedTypeConfig,
  type FleetApp,
  type KubeFedCluster,
  type KubeFedConfig,
  type RemovalHold,
  type ReplicaSchedulingPreference,
  type Settings,
} from "@fedkit/federation-core/api";
import {
  InputError,
  KubeClient,
  clientFor,
  type CallOptions,
  type Connectable,
  type CredentialRequest,
  type JsonObject,
  type ResourceClient,
  type Stored,
} from "@fedkit/kube-client";
import type { Cancellable } from "@fedkit/wait-utils";
import { checkArguments } from "@fedkit/wait-utils/arguments";
import type { CredentialProvider } from "./members/credential-providers.js";
import { FederatedResource } from "./federated-resource.js";
import { findEnabledType } from "./find-type.js";
import { waitForReport } from "./freshness/witness.js";
import { memberAccess, readMemberCredential } from "./members/member-access.js";
import type { WaitLimits } from "./requests/wait-limits.js";

export interface FederationOptions {
  /** Default `kube-federation-system`. */
  systemNamespace?: string | undefined;
  /** Your own access to members, by name. Default: the credentials that the host keeps for each. */
  members?: Readonly<Record<string, Connectable>>;
  /** The exec plugins that members may name. Default: none, and such a member can't be reached. */
  credentialProviders?: readonly CredentialProvider[] | undefined;
}

const notInstalled = { whenNotServed: 'Run "fedkit install" on it first.' };

export function notJoined(name: string, joined: readonly string[]): InputError {
  const advice = joined.length > 0 ? `Choose one of: ${joined.join(", ")}` : "Join it first";
  return new InputError(`No cluster "${name}" is joined. ${advice}.`);
}

/** The federation API of one host cluster. */
export class FederationClient {
  readonly host: KubeClient;
  readonly systemNamespace: string;
  readonly clusters: ResourceClient<KubeFedCluster>;
  readonly typeConfigs: ResourceClient<FederatedTypeConfig>;
  readonly configs: ResourceClient<KubeFedConfig>;
  readonly preferences: ResourceClient<ReplicaSchedulingPreference>;
  readonly apps: ResourceClient<FleetApp>;
  readonly removalHolds: ResourceClient<RemovalHold>;
  readonly credentialProviders: readonly CredentialProvider[];
  readonly #members: Map<string, KubeClient>;

  constructor(host: Connectable, options: FederationOptions = {}) {
    checkArguments(
      { host, options },
      { host: {}, options: { "systemNamespace?": "string", "members?": {} } },
    );
    const { systemNamespace = defaultSystemNamespace, members = {}, credentialProviders = [] } = options;
    this.host = clientFor(host);
    this.systemNamespace = systemNamespace;
    this.credentialProviders = credentialProviders;
    this.clusters = this.host.resource(kubefedTypes.clusters, notInstalled);
    this.typeConfigs = this.host.resource(kubefedTypes.typeConfigs, notInstalled);
    this.configs = this.host.resource(kubefedTypes.configs, notInstalled);
    this.preferences = this.host.resource(kubefedTypes.preferences, notInstalled);
    this.apps = this.host.resource(fleetApps, notInstalled);
    this.removalHolds = this.host.resource(removalHolds, notInstalled);
    this.#members = new Map(Object.entries(members).map(([name, member]) => [name, clientFor(member)]));
  }

  /** The objects of one federated type, such as `defaultTypes.deployments`. */
  resource<Template extends object = JsonObject>(type: FederatedType): FederatedResource<Template> {
    checkArguments({ type }, { type: { federated: {}, target: {} } });
    return new FederatedResource(this, type);
  }

  /** An enabled type, by any name that kubectl takes, such as `deployments`, `deploy` or `widgets.example.com`. */
  async type(name: string, options?: Cancellable): Promise<FederatedType> {
    return findEnabledType(this, name, options);
  }

  async settings(options?: Cancellable): Promise<Settings> {
    const config = await this.configs.find(this.systemRef(configName), options);
    if (config) return readSettings(config).settings;
    throw new InputError(
      `${this.host.server} has no KubeFedConfig in namespace "${this.systemNamespace}". Run "fedkit install", or name the host's context and namespace.`,
    );
  }

  async cluster(name: string, { signal }: Cancellable = {}): Promise<Stored<KubeFedCluster>> {
    const cluster = await this.clusters.find(this.systemRef(name), { signal });
    if (cluster) return cluster;
    throw notJoined(name, await this.clusterNames({ signal }));
  }

  async clusterNames({ signal }: Cancellable = {}): Promise<string[]> {
    return (await this.clusters.list({ namespace: this.systemNamespace, signal })).map(
      ({ metadata }) => metadata.name,
    );
  }

  async member(name: string, options?: Cancellable): Promise<KubeClient> {
    const known = this.#members.get(name);
    if (known) return known;
    const cluster = await this.cluster(name, options);
    const read = () => readMemberCredential(this.host, cluster);
    const client = new KubeClient(memberAccess(cluster, read, this.credentialProviders));
    this.#members.set(name, client);
    return client;
  }

  /** As `member`, for a cluster that need not be stored. It rejects at once if the credential can't be read. */
  async reach(cluster: KubeFedCluster, options?: CallOptions): Promise<KubeClient> {
    const known = this.#members.get(cluster.metadata.name ?? "");
    if (known) return known;
    let credential = await readMemberCredential(this.host, cluster, options);
    const read = async ({ rejected }: CredentialRequest = {}) =>
      rejected ? (credential = await readMemberCredential(this.host, cluster, options)) : credential;
    return new KubeClient(memberAccess(cluster, read, this.credentialProviders));
  }

  /** Waits until the controller reports a cluster as ready, or with `ready: false` as not ready. */
  waitForCluster(
    name: string,
    { ready = true, ...limits }: WaitLimits & { ready?: boolean } = {},
  ): Promise<Stored<KubeFedCluster>> {
    return waitForReport(
      this,
      {
        read: (signal) => this.cluster(name, { signal }),
        settles: (cluster) => cluster.status !== undefined && isClusterReady(cluster) === ready,
      },
      {
        description: `cluster ${name} to be ${ready ? "ready" : "not ready"}`,
        describe: (cluster) => readyCondition(cluster)?.message ?? "no status. Is the controller running?",
        ...limits,
      },
    );
  }

  /** Names an object in the system namespace. */
  systemRef(name: string): { namespace: string; name: string } {
    checkArguments({ name }, { name: "string" });
    return { namespace: this.systemNamespace, name };
  }
}
