import { moveProxyPassword, withoutProxyPassword } from "@fedkit/federation-client/internal";
import type { KubeFedCluster } from "@fedkit/federation-core/api";
import { KubeError, isConflict } from "@fedkit/kube-client";
import { repeat } from "@fedkit/wait-utils";
import type { Context } from "../../runtime/context.js";
import type { TaskGroup } from "../../runtime/task-group.js";
import type { Watch } from "../../runtime/watch.js";

/** Moves a proxy's password into a Secret, whoever has put it in the KubeFedCluster. Until then it is used from there. */
export function hideProxyPassword(
  tasks: TaskGroup,
  { federation, settings, log, clock }: Context,
  clusters: Pick<Watch<KubeFedCluster>, "get" | "remember">,
  name: string,
): void {
  let problem: string | undefined;

  async function move(signal: AbortSignal) {
    const cluster = clusters.get(federation.systemRef(name));
    if (!cluster || withoutProxyPassword(cluster) === cluster) return;
    // The changed spec can end this task before the host has answered, so the log comes first.
    if (problem === undefined) log.info("moving a proxy password to a Secret");
    try {
      clusters.remember(await moveProxyPassword(federation, cluster, { signal }));
    } catch (error) {
      if (!(error instanceof KubeError)) throw error;
      if (isConflict(error) || error.message === problem) return;
      problem = error.message;
      log.warn({ error: problem }, "proxy password was not moved to a Secret");
    }
  }
  const periodMs = () => settings.current.health.periodMs;
  tasks.spawn((signal) => repeat(() => move(signal), { periodMs, signal, clock }));
}
