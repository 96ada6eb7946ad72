// Whether a stored report may be believed, going by the leader's heartbeats.
import { heartbeatIdOf, qualifiedName, type Heartbeat, type Problem } from "@fedkit/federation-core/api";
import type { ResourceType } from "@fedkit/kube-client";
import type { Leader } from "./leadership.js";

/** Why a report may be out of date. */
export interface Doubt extends Problem {
  /** Whether someone has to act. Any other doubt ends within moments if all is well. */
  isLasting: boolean;
}

/** The object whose status is in question. */
export interface Subject {
  type: Pick<ResourceType, "group" | "plural">;
  uid: string;
}

type Behind = Heartbeat["behind"];

/** What has been heard since a wait began. */
export interface Hearing {
  /** At the latest reading. */
  leader: Leader | "hidden" | undefined;
  /** Whether this leader has renewed its lock since then. */
  isAlive: boolean;
  /** What each of those renewals has said to be behind. Something that is forever busy so passes at its first pause. */
  behind: Behind;
}

const doubts = {
  noLeader: { reason: "NoController", message: "No fedkit controller is leading", isLasting: true },
  hidden: {
    reason: "ControllerUnknown",
    message: `You may not read the controller's Lease, which "fedkit install" allows in the system namespace`,
    isLasting: true,
  },
  notPropagated: {
    reason: "TypeNotRunning",
    message: `Nothing propagates its type, which is disabled or has no FederatedTypeConfig. See "fedkit enable"`,
    isLasting: true,
  },
  silent: {
    reason: "Unconfirmed",
    message: "The controller has not confirmed that it runs",
    isLasting: false,
  },
  behind: {
    reason: "Pending",
    message: "The controller is bringing its report up to date",
    isLasting: false,
  },
} satisfies Record<string, Doubt>;

function inBoth(earlier: Behind, latest: Behind): Behind {
  const kinds = Object.entries(latest ?? {}).map(([kind, ids]) => {
    const before = earlier?.[kind] ?? "all";
    if (before === "all") return [kind, ids] as const;
    return [kind, ids === "all" ? before : before.filter((id) => ids.includes(id))] as const;
  });
  return latest && Object.fromEntries(kinds);
}

/** Takes in one reading of the lock. The first proves nothing, since its leader may have died just after writing it. */
export function heard(earlier: Hearing | undefined, leader: Hearing["leader"]): Hearing {
  if (!earlier || typeof leader !== "object") return { leader, isAlive: false, behind: undefined };
  const last = typeof earlier.leader === "object" ? earlier.leader : undefined;
  const isSameLeader = last?.holderIdentity === leader.holderIdentity;
  if (isSameLeader && last.renewTime === leader.renewTime) return earlier;
  return {
    leader,
    isAlive: true,
    behind: inBoth(isSameLeader ? earlier.behind : undefined, leader.heartbeat?.behind),
  };
}

/** For someone who takes the last heartbeat on trust until the lock runs out. */
export function trusting(leader: Hearing["leader"]): Hearing {
  return { leader, isAlive: true, behind: typeof leader === "object" ? leader.heartbeat?.behind : undefined };
}

/** Without a subject it asks only whether a controller runs. */
export function doubtAbout({ leader, isAlive, behind }: Hearing, subject?: Subject): Doubt | undefined {
  if (!leader) return doubts.noLeader;
  if (leader === "hidden") return doubts.hidden;
  if (!isAlive) return doubts.silent;
  if (!leader.heartbeat) return undefined;
  // Its loops have not started, so not even the members have been probed.
  if (!behind) return doubts.behind;
  if (!subject) return undefined;
  const ids = behind[qualifiedName(subject.type)];
  if (!ids) return doubts.notPropagated;
  return ids === "all" || ids.includes(heartbeatIdOf(subject.uid)) ? doubts.behind : undefined;
}
