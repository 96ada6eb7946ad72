import type { JoinedCluster, KubeFedCluster } from "@fedkit/federation-core/api";
import type { Stored } from "@fedkit/kube-client";
import type { Topic } from "../runtime/topic.js";

export interface Cluster extends JoinedCluster {
  object: Stored<KubeFedCluster>;
  /** Counts the joins that this process has seen. A cluster that is joined again gets a higher number. */
  joinNumber: number;
}

/** `before` is absent for a join, and `after` for an unjoin. A cluster that was replaced causes one of each. */
export interface ClusterChange {
  name: string;
  before: Cluster | undefined;
  after: Cluster | undefined;
}

/** The joined clusters, as the host's loops may know them. */
export interface MemberList {
  readonly changes: Topic<ClusterChange>;
  /** Ready or not, sorted by name. */
  readonly clusters: readonly Cluster[];
  /** The highest `joinNumber` so far. */
  readonly joins: number;
  get(name: string): Cluster | undefined;
  isReady(name: string): boolean;
}
