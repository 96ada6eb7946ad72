import {
  annotationOf,
  asJoined,
  byName,
  formatAnnotations,
  isClusterReady,
  type KubeFedCluster,
} from "@fedkit/federation-core/api";
import { KubeClient, refOf, type Stored } from "@fedkit/kube-client";
import type { AgentTunnels } from "../../fleet/agent-tunnels.js";
import type { Cluster, ClusterChange, MemberList } from "../../fleet/member-list.js";
import type { Context } from "../../runtime/context.js";
import { Supervisor } from "../../runtime/supervisor.js";
import type { TaskGroup } from "../../runtime/task-group.js";
import { Topic } from "../../runtime/topic.js";
import { Watch } from "../../runtime/watch.js";
import { monitorHealth } from "./health.js";
import { MemberConnection } from "./member-connection.js";
import { MemberQueue } from "./member-queue.js";
import { hideProxyPassword } from "./proxy-password.js";
import { monitorRoom } from "./room.js";
import { TeamClients } from "./team-clients.js";
import { renewTokens } from "./token-renewal.js";
import { keepVersionLabel } from "./version-label.js";

/** A member, for as long as it stays ready. */
export interface ReadyMember {
  /** Stops when it is no longer ready, or its client is replaced. */
  tasks: TaskGroup;
  cluster: string;
  client: KubeClient;
  queue: MemberQueue;
  teams: TeamClients;
}

interface Connected {
  connection: MemberConnection;
  ready: Supervisor<ReadyMember>;
}

/** The joined clusters, each with its own connections, health checks and queue. */
export class Members implements MemberList {
  readonly changes = new Topic<ClusterChange>();
  readonly #watch: Watch<KubeFedCluster>;
  readonly #tasks: TaskGroup;
  readonly #context: Context;
  readonly #tunnels: AgentTunnels;
  readonly #clusters = new Map<string, Cluster>();
  readonly #connections = new Map<string, Supervisor<Connected>>();
  #sorted: Cluster[] | undefined;
  #joins = 0;

  constructor(tasks: TaskGroup, context: Context, tunnels: AgentTunnels) {
    const { clusters, systemNamespace } = context.federation;
    this.#tasks = tasks;
    this.#tunnels = tunnels;
    this.#context = context;
    this.#watch = new Watch(tasks, context, clusters, { namespace: systemNamespace });
    context.hostReads.require(tasks, this.#watch);
  }

  /** Resolves once the list of clusters is known. */
  async start(): Promise<void> {
    await this.#watch.listed();
    this.#watch.changes.subscribe(this.#tasks, ({ key, object, previous }) => {
      const { name } = refOf(key);
      if (object && previous && object.metadata.uid !== previous.metadata.uid) this.#follow(name, undefined);
      this.#follow(name, object);
    });
    for (const object of this.#watch.objects.values()) this.#follow(object.metadata.name, object);
  }

  get clusters(): readonly Cluster[] {
    return (this.#sorted ??= [...this.#clusters.values()].sort(byName));
  }

  get joins(): number {
    return this.#joins;
  }

  get(name: string): Cluster | undefined {
    return this.#clusters.get(name);
  }

  isReady(name: string): boolean {
    return this.ready(name) !== undefined;
  }

  ready(name: string): ReadyMember | undefined {
    return this.#connections.get(name)?.value?.ready.value;
  }

  #follow(name: string, object: Stored<KubeFedCluster> | undefined) {
    const before = this.#clusters.get(name);
    const after = object && { ...asJoined(object), joinNumber: before?.joinNumber ?? ++this.#joins };
    if (after) this.#clusters.set(name, after);
    else this.#clusters.delete(name);
    this.#sorted = undefined;
    this.#connect(name, object);
    this.#context.metrics.joinedClusters.set(this.#clusters.size);
    this.changes.publish({ name, before, after });
  }

  #connect(name: string, cluster: KubeFedCluster | undefined) {
    const context = { ...this.#context, log: this.#context.log.child({ cluster: name }) };
    const partsIn = (tasks: TaskGroup) => ({ tasks, context, clusters: this.#watch, name });
    const supervisor = this.#connections.get(name) ?? new Supervisor<Connected>(this.#tasks);
    if (cluster) this.#connections.set(name, supervisor);
    else this.#connections.delete(name);

    supervisor.ensure(cluster && accessPartOf(cluster), (tasks, access) => {
      const connection = new MemberConnection(tasks, context, access, this.#tunnels);
      monitorHealth(partsIn(tasks), connection);
      renewTokens(partsIn(tasks), connection);
      hideProxyPassword(partsIn(tasks));
      return { connection, ready: new Supervisor(tasks) };
    });
    const client = supervisor.value?.connection.client;
    if (!cluster || !(client instanceof KubeClient)) return;
    supervisor.value?.ready.ensure(isClusterReady(cluster) || undefined, (tasks) => {
      keepVersionLabel(partsIn(tasks));
      monitorRoom(partsIn(tasks), client);
      return {
        tasks,
        cluster: name,
        client,
        teams: new TeamClients(tasks, client),
        queue: new MemberQueue(tasks, context, name, () => this.#clusters.size),
      };
    });
  }
}

/** All that `memberAccess` reads, and which cluster answers there. A change to anything else must not reconnect. */
function accessPartOf({ metadata, spec }: KubeFedCluster): KubeFedCluster {
  const annotations = formatAnnotations({
    tlsServerName: annotationOf({ metadata }, "tlsServerName"),
    agentName: annotationOf({ metadata }, "agentName"),
    memberId: annotationOf({ metadata }, "memberId"),
  });
  return { metadata: { namespace: metadata.namespace, name: metadata.name, annotations }, spec };
}
