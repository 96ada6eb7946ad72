/** What the host stores about one member's agent. It has digests alone, so nobody who reads it can act as the agent. */
export interface AgentRecord {
  /** The name of the agent's objects in the member. */
  name: string;
  gatewayUrl: string;
  /** The host's name and id, and the mark that it last had in the member, as `join` found them. */
  host: { name: string; id: string; formerMark?: string | undefined };
  /** The ClusterRole that the manifests bind in place of admin rights. */
  clusterRole?: string | undefined;
  /** The latest one. It stays after its use, for an agent that missed the answer. */
  invitation: {
    digest: string;
    expiresAt: string;
    /** Whether the cluster may be another than before, or one that is a member under another name. */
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

const inviteAgain = 'Repeat "fedkit join NAME --agent", and apply the manifests that it prints';
export const unknownAgent = `The host does not know this agent. ${inviteAgain}.`;

/** The record to store before the agent gets a certificate, or why it gets none. A refusal uses up no invitation. */
export function judgeApplication(
  { keyDigest, memberId, invitationDigest, provenKeyDigest }: Application,
  { cluster, record, memberIds, nowMs }: Situation,
): { record: AgentRecord } | { refusal: string } {
  const isKnownKey = keyDigest === record?.agent?.keyDigest;
  if (invitationDigest === undefined) {
    if (record && isKnownKey && provenKeyDigest === keyDigest) return { record };
    return { refusal: unknownAgent };
  }
  // A stranger learns nothing here, not even whether the cluster exists.
  if (invitationDigest !== record?.invitation.digest)
    return { refusal: `The invitation was replaced, or the cluster has left the fleet. ${inviteAgain}.` };
  const { expiresAt, isUsed, admitsAnyCluster } = record.invitation;
  if (isUsed && !isKnownKey) return { refusal: `Another agent has used the invitation. ${inviteAgain}.` };
  if (!(nowMs < Date.parse(expiresAt)))
    return { refusal: `The invitation expired at ${expiresAt}. ${inviteAgain}.` };
  if (isUsed) return { record };

  const override = `If that is intended, repeat "fedkit join ${cluster} --agent" with --error-on-existing=false.`;
  const knownId = record.agent?.memberId ?? memberIds.get(cluster);
  const [otherName] = [...memberIds].find(([name, id]) => name !== cluster && id === memberId) ?? [];
  if (!admitsAnyCluster && knownId && knownId !== memberId)
    return { refusal: `This is not the cluster that is joined as "${cluster}". ${override}` };
  if (!admitsAnyCluster && !knownId && otherName)
    return { refusal: `This cluster is already joined as "${otherName}". ${override}` };
  return {
    record: { ...record, invitation: { ...record.invitation, isUsed: true }, agent: { keyDigest, memberId } },
  };
}
