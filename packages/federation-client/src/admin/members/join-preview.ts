import { kubefedTypes, type KubeFedCluster } from "@fedkit/federation-core/api";
import { planClusterStatus } from "@fedkit/federation-core/health";
import { KubeError, timestamp, valueAt, type KubeClient } from "@fedkit/kube-client";
import { writeEdits } from "../apply/host-writes.js";
import { agreementsFor, takeoversIn, withAgreements, type Takeover } from "../apply/takeovers.js";
import { AdminClient } from "../host/admin-client.js";
import type { AdminOptions } from "../host/changes.js";
import type { Edit } from "../host/edit.js";
import { readHost } from "../host/host.js";
import { forecast } from "../preview/forecast.js";
import { previewMembers, type ClusterPlan } from "../preview/preview.js";

interface JoinPreview {
  /** Unless `preview` is set, it has only the members' own objects. */
  plan: ClusterPlan | undefined;
  takeovers: Takeover[];
  /** The edits that agree to the takeovers. */
  agreements: Edit[];
}

interface Newcomer {
  cluster: KubeFedCluster;
  member: KubeClient;
}

/** The last step of a join. It finds the member's own objects that would change, and with `adopt` agrees to that. */
export async function compareWithFleet(
  federation: AdminClient,
  newcomer: Newcomer,
  options: AdminOptions & { preview?: boolean | undefined; adopt?: boolean | undefined },
): Promise<Omit<JoinPreview, "agreements">> {
  const { changes } = federation;
  const previewed = await previewJoin(federation.host, newcomer, options).catch((error: unknown) => {
    if (options.preview || options.adopt || !(error instanceof KubeError)) throw error;
    changes.warnings.push(
      `The member is joined, but its own objects could not be compared with the fleet's: ${error.message}`,
    );
    return undefined;
  });
  const { plan, takeovers = [], agreements = [] } = previewed ?? {};
  if (options.adopt) changes.changes.push(...(await writeEdits(federation, agreements, options)));
  return { plan, takeovers };
}

/** What the controller does in a member once it is registered as `cluster`. */
async function previewJoin(
  host: KubeClient,
  { cluster, member }: Newcomer,
  options: AdminOptions & { preview?: boolean | undefined },
): Promise<JoinPreview> {
  const { name = "" } = cluster.metadata;
  const { signal } = options;
  const federation = new AdminClient(host, { ...options, members: { [name]: member } });
  const ref = federation.systemRef(name);
  const [known, stored, version] = await Promise.all([
    readHost(federation),
    federation.clusters.find(ref, { signal }),
    member.request({ path: "/version", signal }),
  ]);
  const nowMs = Date.now();
  const metadata = { creationTimestamp: timestamp(nowMs), ...cluster.metadata };
  const status = planClusterStatus({
    ...known.settings.health,
    previous: undefined,
    probe: { state: "ready", kubernetesVersion: String(valueAt(version, "gitVersion")) },
    streak: 1,
    joinedAt: metadata.creationTimestamp,
    nowMs,
  });
  const next = { ...cluster, metadata, status };
  const edit = { type: kubefedTypes.clusters, ref, stored: options.preview ? stored : undefined, next };
  const future = await forecast({ ...known, edits: [edit] });
  const concerns = (_: unknown, each: string) => each === name;
  const { clusters } = await previewMembers(future, { concerns, onlyTakeovers: !options.preview });
  const waiting = clusters.map((each) => ({
    ...each,
    changes: each.changes.filter((change) => change.awaitsAgreement),
  }));
  return {
    plan: clusters.find((each) => each.name === name),
    takeovers: takeoversIn(waiting),
    agreements: withAgreements([], agreementsFor(future, waiting)),
  };
}
