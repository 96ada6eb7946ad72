// Decides which mark a host's copies get in a member. The host that came first has none, written here as "".
import {
  annotationOf,
  annotations,
  hasAnnotation,
  uniqueBy,
  type KubeFedCluster,
} from "@fedkit/federation-core/api";
import { keyOf, type ObjectMeta, type Stored } from "@fedkit/kube-client";
import type { AccountChoice } from "./account-choice.js";
import { clustersUsing, isOwnAccount, withHostSuffix, type HostIdentity } from "./host-identity.js";

export interface MarkInput {
  host: HostIdentity;
  choice: AccountChoice;
  /** The accounts of every host whose scope overlaps. */
  accounts: readonly Stored[];
  /** The KubeFedCluster of this name, if there is one. */
  existing?: Stored<KubeFedCluster> | undefined;
  /** The host's clusters that have the member's address. */
  atAddress: readonly Stored<KubeFedCluster>[];
  /** What the host had when it last left this member. */
  formerMark?: string | undefined;
  takeOver?: boolean | undefined;
}

/** What a takeover changes besides the cluster that is joined. */
export interface TakeoverPlan {
  /** Other hosts' accounts that have no mark. */
  replaced: Stored[];
  ownAccounts: Stored[];
  ownClusters: Stored<KubeFedCluster>[];
  /** The marks that this host's copies may have. */
  ownMarks: string[];
}

export interface MarkPlan {
  mark: string;
  warnings: string[];
  takeover?: TakeoverPlan;
}

export const markOf = (object: { metadata: ObjectMeta } | undefined): string =>
  annotationOf(object, "host") ?? "";
export const isReplaced = (account: Stored): boolean => hasAnnotation(account, "replacedBy");
const keyOfAccount = ({ metadata }: Stored) => keyOf(metadata);
const named = (accounts: readonly Stored[]) => `service account ${accounts.map(keyOfAccount).join(", ")}`;

/** Sorts what was found into this host's and the others'. */
function sides({ host, choice: { stored, namesake }, accounts, atAddress }: MarkInput) {
  const all = uniqueBy([...accounts, stored ?? [], namesake ?? []].flat(), keyOfAccount);
  const isOwn = (account: Stored) => account === stored || isOwnAccount(account, host);
  const ownAccounts = all.filter(isOwn);
  return {
    ownAccounts,
    ownClusters: [
      ...new Set([...atAddress, ...ownAccounts.flatMap((account) => clustersUsing(account, host))]),
    ],
    others: all.filter((account) => !isOwn(account) && !isReplaced(account)),
  };
}

export function planMark(input: MarkInput): MarkPlan {
  const { host, choice, existing, formerMark } = input;
  const { ownAccounts, ownClusters, others } = sides(input);
  const othersWith = (mark: string) => others.filter((account) => markOf(account) === mark);

  if (input.takeOver) {
    const replaced = othersWith("");
    const marks = new Set([formerMark ?? "", ...[...ownClusters, ...ownAccounts].map(markOf)]);
    const ownMarks = [...marks].filter((mark) => mark && othersWith(mark).length === 0);
    const warning = `This host takes over the copies of the host with ${named(replaced)}. That account keeps its rights, so delete it in the member if its host could run again.`;
    return {
      mark: "",
      warnings: replaced.length > 0 ? [warning] : [],
      takeover: { replaced, ownAccounts, ownClusters, ownMarks },
    };
  }

  // Copies already carry this mark, and under any other they would no longer be this host's.
  const registered = ownClusters.find((cluster) => cluster === existing) ?? ownClusters[0];
  if (registered) {
    const rivals = othersWith(markOf(registered));
    const warning = `The host with ${named(rivals)} treats the same copies as its own. Unjoin one of the two hosts and join it again, or pass --take-over if the other is gone for good.`;
    return { mark: markOf(registered), warnings: rivals.length > 0 ? [warning] : [] };
  }

  const leftOver = ownAccounts.filter((account) => !isReplaced(account)).map(markOf);
  const fresh = choice.namesake ? [""] : ["", host.name];
  const mark =
    [existing && markOf(existing), formerMark, ...leftOver, ...fresh].find(
      (each) => each !== undefined && othersWith(each).length === 0,
    ) ?? withHostSuffix(host.name, host.id);
  return { mark, warnings: others.length > 0 ? [sharingWarning(others, mark)] : [] };
}

function sharingWarning(others: readonly Stored[], mark: string): string {
  const found = `Another host has joined this member, with ${named(others)}.`;
  const cure = "If this host replaces one that is gone for good, repeat this with --take-over.";
  const apart = "neither host touches the other's";
  return mark
    ? `${found} This host's copies are marked ${annotations.host}=${mark}, and ${apart}. ${cure}`
    : `${found} The copies without a mark are this host's, and ${apart}.`;
}
