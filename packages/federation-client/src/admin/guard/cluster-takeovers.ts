import type { Connectable } from "@fedkit/kube-client";
import { forecast } from "../apply/forecast.js";
import { readHost } from "../apply/host.js";
import { writeEdits } from "../apply/host-writes.js";
import { previewMembers } from "../apply/preview.js";
import { agreementsFor, takeoversIn, withAgreements, type Takeover } from "../apply/takeovers.js";
import type { AdminOptions } from "../changes.js";
import { checkOptions } from "../check-options.js";
import { openFederation } from "../open-federation.js";

/** The objects of a joined member that the fleet's objects would overwrite. Their copies wait, unless `adopt` agrees. */
export async function takeoversInCluster(
  connection: Connectable,
  options: AdminOptions & { clusterName: string; adopt?: boolean | undefined },
): Promise<Takeover[]> {
  checkOptions(options, { clusterName: "string", "adopt?": "boolean" });
  const { clusterName, adopt } = options;
  const federation = openFederation(connection, options);
  // As a new cluster, it bears on every object. Its health may not have been checked yet.
  const { status, ...next } = await federation.cluster(clusterName, options);
  const edits = [{ type: federation.clusters.type, ref: federation.systemRef(clusterName), next }];
  const host = { ...(await readHost(federation, [], options)), edits };
  const future = await forecast(host, options);
  const { clusters } = await previewMembers(host, future, {
    signal: options.signal,
    changedOnly: true,
    onlyTakeovers: true,
    concerns: (_, member) => member === clusterName,
  });
  const waiting = clusters.map(({ changes, ...cluster }) => ({
    ...cluster,
    changes: changes.filter(({ awaitsAgreement }) => awaitsAgreement),
  }));
  if (adopt) await writeEdits(federation, withAgreements([], agreementsFor(future, waiting)), options);
  return takeoversIn(waiting);
}
