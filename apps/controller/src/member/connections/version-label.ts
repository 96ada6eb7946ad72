import { minorVersionOf, versionLabel, type KubeFedCluster } from "@fedkit/federation-core/api";
import { KubeError } from "@fedkit/kube-client";
import { repeat } from "@fedkit/wait-utils";
import type { Context } from "../../runtime/context.js";
import type { TaskGroup } from "../../runtime/task-group.js";
import type { Watch } from "../../runtime/watch.js";

/** During an upgrade, old and new API servers answer by turns. A label that followed them would move copies each time. */
const downgradeAfterMs = 10 * 60_000;

const isOlder = (one: string, other: string) => one.localeCompare(other, "en", { numeric: true }) < 0;

/** Keeps the version label of a ready member's KubeFedCluster in step with its status. */
export function keepVersionLabel(
  tasks: TaskGroup,
  { federation, settings, log, clock }: Context,
  clusters: Pick<Watch<KubeFedCluster>, "get" | "remember" | "resource">,
  name: string,
): void {
  const { signal } = tasks;
  let olderSinceMs: number | undefined;
  let problem: string | undefined;

  async function update() {
    const cluster = clusters.get(federation.systemRef(name));
    const version = minorVersionOf(cluster?.status?.kubernetesVersion);
    const label = cluster?.metadata.labels?.[versionLabel];
    const isDowngrade = version && label && minorVersionOf(`${label}.0`) && isOlder(version, label);
    olderSinceMs = isDowngrade ? (olderSinceMs ?? clock.now()) : undefined;
    if (!cluster || !version || version === label) return;
    if (olderSinceMs !== undefined && clock.now() - olderSinceMs < downgradeAfterMs) return;
    try {
      const metadata = { uid: cluster.metadata.uid, labels: { [versionLabel]: version } };
      clusters.remember(await clusters.resource.patch(cluster.metadata, { metadata }, { signal }));
    } catch (error) {
      if (!(error instanceof KubeError)) throw error;
      if (error.message !== problem) log.warn({ error: error.message }, "version label was not stored");
      problem = error.message;
    }
  }
  tasks.spawn(() => repeat(update, { periodMs: () => settings.current.health.periodMs, signal, clock }));
}
