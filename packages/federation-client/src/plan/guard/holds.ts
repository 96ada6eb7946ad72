import type { ResourceType } from "@fedkit/kube-client/offline";
import { hashJson } from "@fedkit/version-manager/offline";
import { defaultGuardedKinds } from "../../api/config.js";
import type { FederatedType } from "../../api/federated-type.js";
import type { FederatedObject } from "../../api/federated.js";
import { listedIn } from "../../api/metadata.js";
import { annotations } from "../../api/names.js";
import type { DeletionGuard, Settings } from "../../api/settings.js";
import { teamOf } from "../../api/team.js";
import type { KindRules } from "../kinds.js";
import type { ClusterLabels } from "../placement.js";
import {
  causeIn,
  describeCause,
  diagnoseRemoval,
  isDeliberate,
  type CauseInput,
  type RemovalCause,
} from "./causes.js";
import {
  formatSelectionRecord,
  readSelectionRecord,
  recordedSelectors,
  selectorsOf,
  type Selectors,
} from "./selection-record.js";
import { volumeRuleFor } from "./volumes.js";

/** A removal that waits for an approval. */
export interface Hold {
  /** What an approval must name. It is the same only for the same object, cluster and accident. */
  readonly id: string;
  readonly cause: RemovalCause;
  /** Set while the guard is off. The copy is then held only if a volume would go with it, in this way. */
  readonly onlyForVolumes?: KindRules["volumes"];
}

interface Removal {
  readonly id: string;
  readonly chosenBy: Selectors;
  /** Absent once it is approved, or if it needs no approval. */
  readonly hold: Hold | undefined;
  readonly isApproved: boolean;
}

/** What the guard makes of one object. */
export interface GuardState {
  readonly selectors: Selectors;
  /** By cluster, for the holders that are not selected. */
  readonly removals: ReadonlyMap<string, Removal>;
}

export const describeHold = ({ cause, id }: Hold): string =>
  `${describeCause(cause)}, and the removal ${id} is not approved`;

/** The holds that the controller has reported, for a reader who lacks what it decides by. */
export function reportedHolds({ status }: FederatedObject): { cluster: string; hold: Hold }[] {
  return (status?.clusters ?? []).flatMap(({ name, status, message = "" }) => {
    const [cause, id] = [causeIn(message), /, and the removal (\S+) is not approved/.exec(message)?.[1]];
    return status === "RemovalHeld" && cause && id ? { cluster: name, hold: { id, cause } } : [];
  });
}

/** An object with a stored hold stays guarded, so that a lost or mistyped KubeFedConfig releases nothing. */
export function guardFor(
  object: FederatedObject,
  { deletionGuard }: Pick<Settings, "deletionGuard">,
): DeletionGuard | undefined {
  const hasHolds = object.metadata.annotations?.[annotations.heldRemovals] !== undefined;
  return deletionGuard ?? (hasHolds ? { kinds: defaultGuardedKinds } : undefined);
}

/** Whether an entry of `kinds` means this type: by kind or plural, in any case, and with or without its group. */
export function namesType(
  name: string,
  { kind, plural, group }: Pick<ResourceType, "kind" | "plural" | "group">,
) {
  return [kind.toLowerCase(), plural].some((word) => [word, `${word}.${group}`].includes(name.toLowerCase()));
}

interface GuardInput extends CauseInput {
  type: FederatedType;
  guard: DeletionGuard | undefined;
  /** The holders that are not selected. */
  leaving: readonly ClusterLabels[];
}

/** Which removals are held. `undefined` if none of this object's ever can be. */
export function planHolds(input: GuardInput): GuardState | undefined {
  const { type, object, guard, leaving } = input;
  const volumes = volumeRuleFor(type.target);
  if (!guard && !volumes && !teamOf(object, input.teams)?.placement) return undefined;
  const selectors = selectorsOf(object, input.namespace);
  if (leaving.length === 0) return { selectors, removals: new Map() };

  const record = readSelectionRecord(object);
  const held = listedIn(object, annotations.heldRemovals);
  const approved = listedIn(object, annotations.approvedRemovals);

  function holdFor(id: string, cause: RemovalCause): Hold | undefined {
    // One typo in a team's limit would otherwise delete all that the team runs.
    if (cause === "ClusterNotAllowed") return { id, cause };
    if (guard) {
      const isGuardedKind = guard.kinds.some((name) => namesType(name, type.target));
      return isGuardedKind || !isDeliberate(cause) || held.includes(id) ? { id, cause } : undefined;
    }
    // The scheduler and an app too drop a cluster when its labels stop matching.
    const mayBeRelabelled = ["ClusterRelabelled", "Rescheduled", "AppMoved"].includes(cause);
    return mayBeRelabelled && volumes ? { id, cause, onlyForVolumes: volumes } : undefined;
  }

  function removalFrom(cluster: ClusterLabels): Removal {
    const chosenBy = recordedSelectors(record, cluster.name) ?? selectors;
    const { cause, evidence } = diagnoseRemoval(input, cluster, chosenBy);
    const id = `${cluster.name}:${hashJson([object.metadata.uid ?? "", evidence]).slice(0, 8)}`;
    const isApproved = approved.includes(id);
    return { id, chosenBy, isApproved, hold: isApproved ? undefined : holdFor(id, cause) };
  }
  return { selectors, removals: new Map(leaving.map((cluster) => [cluster.name, removalFrom(cluster)])) };
}

/** The holds that are in force. Status adds what only a member can tell: whether a volume is at stake, or it is too late. */
export function holdsIn(
  { status }: FederatedObject,
  copies: ReadonlyMap<string, { readonly goal: string; readonly hold?: Hold }>,
): { cluster: string; hold: Hold }[] {
  return [...copies].flatMap(([cluster, { hold }]) => {
    const entry = hold && status?.clusters?.find(({ name }) => name === cluster);
    const isTerminating = entry?.status === "WaitingForRemoval" && entry.message !== undefined;
    return hold && (hold.onlyForVolumes ? entry?.status === "RemovalHeld" : !isTerminating)
      ? { cluster, hold }
      : [];
  });
}

/**
 * The guard's annotations as they should be stored, given the clusters that may still hold a copy. An approval lasts
 * only as long as the removal that it names. `undefined` stands for an annotation that should be absent.
 */
export function guardAnnotations(
  state: GuardState | undefined,
  holders: readonly string[],
): Record<string, string | undefined> {
  const pending = [...(state?.removals ?? [])].filter(([cluster]) => holders.includes(cluster));
  const idsOf = (applies: (removal: Removal) => boolean) =>
    pending.flatMap(([, removal]) => (applies(removal) ? removal.id : [])).join(",") || undefined;
  return {
    [annotations.selectedBy]:
      state &&
      formatSelectionRecord(
        state.selectors,
        pending.map(([cluster, { chosenBy }]) => [cluster, chosenBy]),
      ),
    [annotations.heldRemovals]: idsOf(({ hold }) => hold !== undefined && !hold.onlyForVolumes),
    [annotations.approvedRemovals]: idsOf(({ isApproved }) => isApproved),
  };
}
