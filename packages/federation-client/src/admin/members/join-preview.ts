import { kubefedTypes, type KubeFedCluster } from "@fedkit/federation-core/api";
import { planClusterStatus } from "@fedkit/federation-core/health";
import { timestamp, valueAt, type KubeClient } from "@fedkit/kube-client";
import { FederationClient } from "../../client/federation-client.js";
import type { Edit } from "../host/edit.js";
import { forecast } from "../preview/forecast.js";
import { readHost } from "../host/host.js";
import { previewMembers, type ClusterPlan } from "../preview/preview.js";
import { agreementsFor, takeoversIn, withAgreements, type Takeover } from "../apply/takeovers.js";
import type { AdminOptions } from "../host/changes.js";

interface JoinPreview {
  /** Unless `preview` is set, it has only the members' own objects. */
  plan: ClusterPlan | undefined;
  takeovers: Takeover[];
  /** The edits that agree to the takeovers. */
  agreements: Edit[];
}

/** What the controller does in a member once it is registered as `cluster`. It asks with the user's own access. */
export async function previewJoin(
  { host, systemNamespace, credentialProviders }: FederationClient,
  { cluster, member }: { cluster: KubeFedCluster; member: KubeClient },
  options: AdminOptions & { preview?: boolean | undefined },
): Promise<JoinPreview> {
  const { name = "" } = cluster.metadata;
  const { signal } = options;
  const federation = new FederationClient(host, {
    systemNamespace,
    credentialProviders,
    members: { [name]: member },
  });
  const ref = federation.systemRef(name);
  const [known, stored, version] = await Promise.all([
    readHost(federation, [], options),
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
  const edits = [
    {
      type: kubefedTypes.clusters,
      ref,
      stored: options.preview ? stored : undefined,
      next: { ...cluster, metadata, status },
    },
  ];
  const future = await forecast({ ...known, edits }, options);
  const concerns = (_: unknown, each: string) => each === name;
  const { clusters } = await previewMembers({ ...known, edits }, future, {
    signal,
    concerns,
    onlyTakeovers: !options.preview,
  });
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
