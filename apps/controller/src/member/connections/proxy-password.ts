import { moveProxyPassword, withoutProxyPassword } from "@fedkit/federation-client/internal";
import { isConflict, type KubeError } from "@fedkit/kube-client";
import { startPeriodic } from "../../runtime/periodic.js";
import type { ClusterParts } from "./cluster-parts.js";

/** Moves a proxy's password into a Secret, whoever has put it in the KubeFedCluster. Until then it is used from there. */
export function hideProxyPassword({ tasks, context, clusters, name }: ClusterParts): void {
  const { federation, log } = context;
  let problem: string | undefined;

  async function move(signal: AbortSignal) {
    const cluster = clusters.get(federation.systemRef(name));
    if (!cluster || withoutProxyPassword(cluster) === cluster) return;
    // The changed spec can end this task before the host has answered, so the log comes first.
    if (problem === undefined) log.info("moving a proxy password to a Secret");
    clusters.remember(await moveProxyPassword(federation, cluster, { signal }));
  }

  function onFailure(error: KubeError) {
    if (isConflict(error) || error.message === problem) return;
    problem = error.message;
    log.warn({ error: problem }, "proxy password was not moved to a Secret");
  }
  startPeriodic(tasks, context, { run: move, onFailure });
}
