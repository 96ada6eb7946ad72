import {
  configName,
  type FederatedTypeConfig,
  type KubeFedCluster,
  type KubeFedConfig,
  type Scope,
} from "@fedkit/federation-core/api";
import { builtInTypes, type Connectable, type Stored } from "@fedkit/kube-client";
import { checkArguments, type Shape } from "@fedkit/wait-utils/arguments";
import { FederationClient, type FederationOptions } from "../../client/federation-client.js";
import { allowManyListeners } from "../../client/requests/listener-limit.js";
import { ChangeSet, type AdminOptions } from "./changes.js";

const shared = { "dryRun?": "boolean", "namespace?": "string", "signal?": "AbortSignal" } as const;

/** Checks the options that every admin function has, and those that `own` lists. */
export function checkOptions(options: unknown, own: Record<string, Shape> = {}): void {
  checkArguments({ options }, { options: { ...shared, ...own } });
}

/** The client for one call of an admin function. It carries the call's signal, and collects its changes. */
export class AdminClient extends FederationClient {
  /** Any number of requests may listen to it at once. */
  readonly signal: AbortSignal | undefined;
  readonly dryRun: boolean | undefined;
  readonly changes: ChangeSet;
  readonly secrets = this.host.resource(builtInTypes.secrets);
  readonly configRef = this.systemRef(configName);

  constructor(host: Connectable, options: AdminOptions & FederationOptions, own?: Record<string, Shape>) {
    checkOptions(options, own);
    super(host, options);
    allowManyListeners(options.signal);
    this.signal = options.signal;
    this.dryRun = options.dryRun;
    this.changes = new ChangeSet(options);
  }

  findConfig(): Promise<Stored<KubeFedConfig> | undefined> {
    return this.configs.find(this.configRef, { signal: this.signal });
  }

  listClusters(): Promise<Stored<KubeFedCluster>[]> {
    return this.clusters.list({ namespace: this.systemNamespace, signal: this.signal });
  }

  listTypeConfigs(): Promise<Stored<FederatedTypeConfig>[]> {
    return this.typeConfigs.list({ namespace: this.systemNamespace, signal: this.signal });
  }
}

/** The one namespace that a control plane of this scope manages, or `undefined` if it manages all. */
export const managedNamespace = ({ systemNamespace }: FederationClient, scope: Scope) =>
  scope === "Namespaced" ? systemNamespace : undefined;
