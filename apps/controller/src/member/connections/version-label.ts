import { minorVersionOf, versionLabel } from "@fedkit/federation-core/api";
import type { KubeError } from "@fedkit/kube-client";
import { startPeriodic } from "../../runtime/periodic.js";
import type { ClusterParts } from "./cluster-parts.js";

/** During an upgrade, old and new API servers answer by turns. A label that followed them would move copies each time. */
const downgradeAfterMs = 10 * 60_000;

const isOlder = (one: string, other: string) => one.localeCompare(other, "en", { numeric: true }) < 0;

/** Keeps the version label of a ready member's KubeFedCluster in step with its status. */
export function keepVersionLabel({ tasks, context, clusters, name }: ClusterParts): void {
  const { federation, log, clock } = context;
  let olderSinceMs: number | undefined;
  let problem: string | undefined;

  async function update(signal: AbortSignal) {
    const cluster = clusters.get(federation.systemRef(name));
    const version = minorVersionOf(cluster?.status?.kubernetesVersion);
    const label = cluster?.metadata.labels?.[versionLabel];
    const isDowngrade = version && label && minorVersionOf(`${label}.0`) && isOlder(version, label);
    olderSinceMs = isDowngrade ? (olderSinceMs ?? clock.now()) : undefined;
    if (!cluster || !version || version === label) return;
    if (olderSinceMs !== undefined && clock.now() - olderSinceMs < downgradeAfterMs) return;
    const metadata = { uid: cluster.metadata.uid, labels: { [versionLabel]: version } };
    clusters.remember(await clusters.resource.patch(cluster.metadata, { metadata }, { signal }));
  }

  function onFailure(error: KubeError) {
    if (error.message !== problem) log.warn({ error: error.message }, "version label was not stored");
    problem = error.message;
  }
  startPeriodic(tasks, context, { run: update, onFailure });
}
