import { annotationOf, hasAgent, type KubeFedCluster } from "@fedkit/federation-core/api";
import { InputError } from "@fedkit/kube-client";
import { withoutPassword } from "../../../client/members/proxy-login.js";

/** The same for every spelling of an address. */
export const bareAddress = (endpoint: string): string => endpoint.replace(/^https:\/\/|(:443)?\/?$/g, "");

const hasSameAddress = ({ spec: one }: KubeFedCluster, { spec: other }: KubeFedCluster) =>
  bareAddress(one.apiEndpoint) === bareAddress(other.apiEndpoint) &&
  withoutPassword(one.proxyURL ?? "") === withoutPassword(other.proxyURL ?? "");

/** A gateway can tell several clusters at one address apart by the server name. */
export function isSameMember(one: KubeFedCluster, other: KubeFedCluster): boolean {
  const [name, otherName] = [one, other].map((cluster) => annotationOf(cluster, "tlsServerName"));
  return hasSameAddress(one, other) && !(name && otherName && name !== otherName);
}

/** Throws an `InputError` if `wanted` would share a Secret, move a cluster or register one twice. */
export function checkNoClash(
  joined: readonly KubeFedCluster[],
  wanted: KubeFedCluster,
  { errorOnExisting }: { errorOnExisting?: boolean | undefined },
): void {
  const override = "or pass --error-on-existing=false";
  for (const cluster of joined) {
    const { name = "" } = cluster.metadata;
    const secretName = cluster.spec.secretRef.name;
    const isRepeat = name === wanted.metadata.name;
    if (!isRepeat && secretName === wanted.spec.secretRef.name) {
      throw new InputError(
        `Cluster "${name}" keeps its token in Secret "${secretName}". Choose another --secret-name.`,
      );
    }
    if (errorOnExisting === false) continue;
    // The address of a member with an agent is unknown, so its id is compared instead.
    if (isRepeat && !hasAgent(cluster) && !hasAgent(wanted) && !hasSameAddress(cluster, wanted)) {
      throw new InputError(
        `Cluster "${name}" is already joined at another address. Check --cluster-context, ${override} to move it.`,
      );
    }
    if (!isRepeat && isSameMember(cluster, wanted)) {
      throw new InputError(
        `That cluster is already joined as "${name}". Check --cluster-context, ${override} to join it twice.`,
      );
    }
  }
}
