import { annotations, isClusterReady, type KubeFedCluster } from "@fedkit/federation-client";
import type { ClusterLabels } from "@fedkit/federation-client/plan";
import { KubeClient, refOf, type Stored } from "@fedkit/kube-client";
import type { Context } from "../runtime/context.js";
import { Slot, type Scope } from "../runtime/scope.js";
import { Topic } from "../runtime/topic.js";
import { Watch } from "../runtime/watch.js";
import { monitorHealth } from "./health.js";
import { Lane } from "./lane.js";
import { Link } from "./link.js";

/** One stretch of time in which a member is ready. */
export interface Session {
  cluster: string;
  client: KubeClient;
  lane: Lane;
}

interface Member {
  link: Link;
  session: Slot<Session>;
}

/** The registered clusters, each with its own connections, health checks and lane. */
export class Members {
  readonly watch: Watch<KubeFedCluster>;
  /** The name of a cluster that has changed in any way. */
  readonly changes = new Topic<string>();
  /** Every registered cluster, ready or not, sorted by name. */
  clusters: (ClusterLabels & { object: Stored<KubeFedCluster> })[] = [];
  readonly #scope: Scope;
  readonly #context: Context;
  readonly #members = new Map<string, Slot<Member>>();

  constructor(scope: Scope, context: Context) {
    const { clusters, systemNamespace } = context.federation;
    this.#scope = scope;
    this.#context = context;
    this.watch = new Watch(scope, context, clusters, { namespace: systemNamespace });
  }

  /** Resolves once the list of clusters is known. */
  async start(): Promise<void> {
    await this.watch.listed();
    this.watch.changes.subscribe(this.#scope, ({ key }) => this.#follow(key));
    for (const key of this.watch.objects.keys()) this.#follow(key);
  }

  /** `undefined` unless the cluster is ready. */
  session(cluster: string): Session | undefined {
    return this.#members.get(cluster)?.value?.session.value;
  }

  #follow(key: string) {
    const { name } = refOf(key);
    const cluster = this.watch.get(key);
    const context = { ...this.#context, log: this.#context.log.child({ cluster: name }) };
    const slot = this.#members.get(name) ?? new Slot<Member>(this.#scope);
    if (cluster) this.#members.set(name, slot);
    else this.#members.delete(name);

    // It is the one annotation that `memberAccess` reads. A change of any other must not reconnect.
    const serverName = cluster?.metadata.annotations?.[annotations.tlsServerName];
    const access = cluster && {
      metadata: {
        namespace: cluster.metadata.namespace,
        uid: cluster.metadata.uid,
        annotations: serverName ? { [annotations.tlsServerName]: serverName } : undefined,
      },
      spec: cluster.spec,
    };
    slot.fill(access, (scope, registered) => {
      const link = new Link(scope, context, registered);
      monitorHealth(scope, context, this.watch, name, link);
      return { link, session: new Slot(scope) };
    });
    const client = slot.value?.link.client;
    if (cluster && client instanceof KubeClient) {
      const ready = isClusterReady(cluster) || undefined;
      slot.value?.session.fill(ready, (scope) => ({
        cluster: name,
        client,
        lane: new Lane(scope, context, name),
      }));
    }

    this.clusters = [...this.watch.objects.values()]
      .map((object) => ({ name: object.metadata.name, labels: object.metadata.labels, object }))
      .sort((a, b) => (a.name < b.name ? -1 : 1));
    context.metrics.joinedClusters.set(this.clusters.length);
    this.changes.publish(name);
  }
}
