import type { ClusterRoom } from "@fedkit/federation-core/api";
import { RoomTally, isNewRoom } from "@fedkit/federation-core/scheduling";
import { builtInTypes, type KubeClient, type KubeError } from "@fedkit/kube-client";
import { startPeriodic } from "../../runtime/periodic.js";
import type { ClusterParts } from "./cluster-parts.js";

/** The least pause between two measurements, in periods of the health check. */
const healthPeriods = 6;
/** A large member is listed less often. */
const pausePerPodMs = 20;
const longestPauseMs = 15 * 60_000;

/** A member that has no nodes, as one whose pods run elsewhere, has no known room. */
async function measure(
  client: KubeClient,
  signal: AbortSignal,
): Promise<{ room?: ClusterRoom; pods: number }> {
  const tally = new RoomTally();
  let hasNodes = false;
  for await (const { items } of client.resource(builtInTypes.nodes).pages({ signal, pageSize: 100 })) {
    tally.addNodes(items);
    hasNodes ||= items.length > 0;
  }
  if (!hasNodes) return { pods: 0 };
  let pods = 0;
  const fieldSelector = "status.phase!=Succeeded,status.phase!=Failed";
  for await (const { items } of client
    .resource(builtInTypes.pods)
    .pages({ signal, fieldSelector, pageSize: 250 })) {
    tally.addPods(items);
    pods += items.length;
  }
  return { room: tally.room, pods };
}

/** Keeps the room in a ready member's KubeFedCluster roughly true. It lists, since a watch would bring every pod event. */
export function monitorRoom({ tasks, context, clusters, name }: ClusterParts, client: KubeClient): void {
  const { federation, settings, log } = context;
  let lastPods = 0;
  /** What was sent to a CRD that has no field for it. */
  let pruned: ClusterRoom | undefined;

  async function update(signal: AbortSignal) {
    // A namespaced control plane has no right to a member's nodes.
    if (settings.current.scope === "Namespaced") return;
    const { room, pods } = await measure(client, signal);
    lastPods = pods;
    const cluster = clusters.get(federation.systemRef(name));
    if (!cluster?.status || !isNewRoom(cluster.status.room ?? pruned, room)) return;
    const next = { ...cluster, status: { ...cluster.status, room } };
    const stored = await clusters.resource.replace(next, { subresource: "status", signal });
    pruned = stored.status?.room ? undefined : room;
    clusters.remember(stored);
  }

  const onFailure = ({ message }: KubeError) => log.debug({ error: message }, "cluster room was not stored");
  const periodMs = () =>
    Math.max(
      healthPeriods * settings.current.health.periodMs,
      Math.min(pausePerPodMs * lastPods, longestPauseMs),
    );
  startPeriodic(tasks, context, { run: update, onFailure, periodMs, jitter: 0.2 });
}
