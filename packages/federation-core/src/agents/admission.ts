/** What the host stores about one member's agent. It has digests alone, so nobody who reads it can act as the agent. */
export interface AgentRecord {
  /** The name of the agent's namespace and objects in the member. */
  name: string;
  gatewayUrl: string;
  /** Absent if the default is used. */
  image?: string | undefined;
  /** The host's name and id, the id that it would have as a member, and the mark that it last had in the member. */
  host: { name: string; id: string; memberId?: string | undefined; formerMark?: string | undefined };
  /** The ClusterRole that the manifests bind in place of admin rights. */
  clusterRole?: string | undefined;
  /** The latest one. It stays after its use, for an agent that missed the answer. */
  invitation: {
    digest: string;
    expiresAt: string;
    /** Whether the cluster may be another than before, the host, or one that is a member under another name. */
    admitsAnyCluster?: boolean | undefined;
    isUsed?: boolean | undefined;
  };
  /** The one agent that may speak for the cluster. */
  agent?:
    | {
        keyDigest: string;
        memberId: string;
        /** Of its latest certificate. */
        expiresAt?: string | undefined;
        /** Whether the KubeFedCluster has been made to use it. */
        isSettled?: boolean | undefined;
      }
    | undefined;
}

/** An agent's request for a certificate. */
export interface Application {
  keyDigest: string;
  memberId: string;
  invitationDigest: string | undefined;
  /** Of the key in the connection's client certificate, if that is valid. */
  provenKeyDigest: string | undefined;
}

interface Situation {
  cluster: string;
  record: AgentRecord | undefined;
  /** The member ids that are known, by cluster. */
  memberIds: ReadonlyMap<string, string | undefined>;
  nowMs: number;
}

export const inviteAgain = (cluster: string): string =>
  `Repeat "fedkit join ${cluster} --agent", and apply the manifests that it prints.`;
export const unknownAgent = (cluster: string): string =>
  `The host does not know this agent. ${inviteAgain(cluster)}`;

function whyWrongCluster(
  memberId: string,
  record: AgentRecord,
  { cluster, memberIds }: Pick<Situation, "cluster" | "memberIds">,
): string | undefined {
  const knownId = record.agent?.memberId ?? memberIds.get(cluster);
  if (knownId)
    return knownId === memberId ? undefined : `This is not the cluster that is joined as "${cluster}".`;
  const [otherName] = [...memberIds].find(([, id]) => id === memberId) ?? [];
  if (otherName)
    return `This cluster is already joined as "${otherName}", so if "${cluster}" is a mistyped name, run "fedkit unjoin ${cluster}".`;
  return memberId === record.host.memberId ? "This cluster is the host." : undefined;
}

/** The record to store before the agent gets a certificate, or why it gets none. A refusal uses up no invitation. */
export function judgeApplication(
  { keyDigest, memberId, invitationDigest, provenKeyDigest }: Application,
  { cluster, record, memberIds, nowMs }: Situation,
): { record: AgentRecord } | { refusal: string } {
  const isKnownKey = keyDigest === record?.agent?.keyDigest;
  if (invitationDigest === undefined) {
    if (record && isKnownKey && provenKeyDigest === keyDigest) return { record };
    return { refusal: unknownAgent(cluster) };
  }
  const again = inviteAgain(cluster);
  // A stranger learns nothing here, not even whether the cluster exists.
  if (invitationDigest !== record?.invitation.digest)
    return { refusal: `The invitation was replaced, or the cluster has left the fleet. ${again}` };
  const { expiresAt, isUsed, admitsAnyCluster } = record.invitation;
  if (isUsed && !isKnownKey)
    return { refusal: `Another agent has used the invitation, or this one has lost its key. ${again}` };
  if (!(nowMs < Date.parse(expiresAt)))
    return { refusal: `The invitation expired at ${expiresAt}. ${again}` };
  if (isUsed) return { record };

  const mistake = admitsAnyCluster ? undefined : whyWrongCluster(memberId, record, { cluster, memberIds });
  if (mistake)
    return {
      refusal: `${mistake} Remove the manifests from it with "kubectl delete -f", and apply them in ${cluster}. To admit this cluster anyway, repeat "fedkit join ${cluster} --agent" with --error-on-existing=false.`,
    };
  return {
    record: { ...record, invitation: { ...record.invitation, isUsed: true }, agent: { keyDigest, memberId } },
  };
}
