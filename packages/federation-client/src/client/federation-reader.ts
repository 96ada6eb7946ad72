import type { FederatedTypeConfig, KubeFedCluster, Settings } from "@fedkit/federation-core/api";
import type { KubeClient, ResourceClient, Stored } from "@fedkit/kube-client";
import type { Cancellable } from "@fedkit/wait-utils";

/** What the client of one federated type needs of a `FederationClient`. */
export interface FederationReader {
  readonly host: KubeClient;
  readonly typeConfigs: ResourceClient<FederatedTypeConfig>;
  settings(options?: Cancellable): Promise<Settings>;
  cluster(name: string, options?: Cancellable): Promise<Stored<KubeFedCluster>>;
  clusterNames(options?: Cancellable): Promise<string[]>;
  member(name: string, options?: Cancellable): Promise<KubeClient>;
  systemRef(name: string): { namespace: string; name: string };
}
