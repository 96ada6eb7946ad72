import { hasAgent, isClusterReady, type CredentialStatus } from "@fedkit/federation-core/api";
import { planClusterStatus, type Probe } from "@fedkit/federation-core/health";
import { jsonEqual, type KubeError } from "@fedkit/kube-client";
import type { ClusterState } from "../../runtime/metrics.js";
import { startPeriodic } from "../../runtime/periodic.js";
import type { ClusterParts } from "./cluster-parts.js";
import type { MemberConnection } from "./member-connection.js";

const outcomes: Record<Probe["state"], { metric: ClusterState; event?: string }> = {
  ready: { metric: "ready" },
  unhealthy: { metric: "notready" },
  malformed: { metric: "notready", event: "MalformedClusterConfig" },
  unreachable: { metric: "offline", event: "RetrievingClusterHealthFailed" },
};

/** Probes one member every period, and keeps its KubeFedCluster's status true. */
export function monitorHealth(
  { tasks, context, clusters, name }: ClusterParts,
  connection: Pick<MemberConnection, "probe" | "credentialStatus"> &
    Partial<Pick<MemberConnection, "arrivals">>,
): void {
  const { federation, settings, metrics, events, log, clock } = context;
  const { signal } = tasks;
  let last: { ready: boolean; streak: number } | undefined;
  /** An older CRD keeps only part of what is sent, or nothing. */
  let sentId: string | undefined;
  let written: Record<"sent" | "kept", CredentialStatus | undefined> | undefined;

  const isReady = () => isClusterReady(clusters.get(federation.systemRef(name)) ?? {});

  async function check(period: AbortSignal) {
    const stopTimer = metrics.probeSeconds.startTimer();
    const probe = await connection.probe(isReady());
    stopTimer();
    const cluster = clusters.get(federation.systemRef(name));
    if (!probe || !cluster || period.aborted) return;
    const { metric, event } = outcomes[probe.state];
    metrics.setClusterState(name, metric);

    // The first probe counts at once, as the stored status may be of any age.
    const ready = probe.state === "ready";
    last = {
      ready,
      streak: !last ? ("mayPass" in probe ? 1 : Infinity) : last.ready === ready ? last.streak + 1 : 1,
    };
    const health = planClusterStatus({
      previous: cluster.status && { memberId: sentId, ...cluster.status },
      probe,
      streak: last.streak,
      ...settings.current.health,
      nowMs: clock.date(),
      joinedAt: cluster.metadata.creationTimestamp,
      hasAgent: hasAgent(cluster),
    });
    const shown = cluster.status?.credential;
    const known = written && jsonEqual(shown, written.kept) ? written.sent : shown;
    // While its Secret can't be used, status remembers what kind of credential it had.
    const credential = probe.state === "malformed" ? known : connection.credentialStatus;
    metrics.setCredential(name, credential);
    const status = health ?? (jsonEqual(credential, known) ? undefined : cluster.status);
    if (!status) return;

    const next = { ...cluster, status: { ...status, credential } };
    const stored = await clusters.resource.replace(next, { subresource: "status", signal });
    written = { sent: credential, kept: stored.status?.credential };
    sentId = status.memberId;
    clusters.remember(stored);
    if (!health) return;
    const message = health.conditions[0]?.message ?? "";
    log[ready ? "info" : "warn"]({ state: probe.state, detail: message }, "cluster health changed");
    if (event) events.warn(cluster, { reason: event, message });
  }

  const onFailure = ({ message }: KubeError) => log.warn({ error: message }, "cluster health was not stored");
  tasks.onStop(() => {
    metrics.setClusterState(name, undefined);
    metrics.setCredential(name, undefined);
  });
  // The streak outlasts a change of the period, or one failure would count as the first probe.
  settings.restartOn(
    tasks,
    ({ health }) => health.periodMs,
    (probing) => {
      const start = () => {
        const periodic = probing.child();
        startPeriodic(periodic, context, { run: check, onFailure, from: "start" });
        return periodic;
      };
      let periodic = start();
      connection.arrivals?.subscribe(probing, () => {
        if (isReady()) return;
        periodic.stop();
        periodic = start();
      });
    },
  );
}
