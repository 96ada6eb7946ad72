import { keyOf, type ObjectRef } from "@fedkit/kube-client/offline";
import { annotations } from "../api/names.js";
import type { Problem } from "../api/problem.js";
import type { ChosenClusters } from "../api/resources/app-placement.js";
import { choicesIn, chosenByPins, type Choices } from "./record/choices.js";
import type { Layers } from "./record/layers.js";
import type { RolloutRecord } from "./record/record.js";
import type { Revisions } from "./revisions/revision.js";

/** Which revision each cluster of an app is pinned to. */
export interface AppPins {
  /** Absent before its first revision. */
  rollout: { revision: number; lastGood: number; isHalted: boolean } | undefined;
  /** Whether the rollout has come to a bad end, and no newer edit is on its way. */
  isStalled?: boolean;
  /** By cluster. */
  layers: ReadonlyMap<string, Layers>;
  revisions: Revisions;
  /** By cluster, which member of that name has the layers. */
  memberIds: ReadonlyMap<string, string | undefined>;
  choices: Choices;
  /** Where the app is, going by each cluster's own pin. Present if the app chooses its clusters. */
  chosen?: ChosenClusters | "unknown" | undefined;
  /** By revision, the clusters that it is kept from. */
  without: ReadonlyMap<number, readonly string[]>;
  grants?: RolloutRecord["grants"];
  equipped?: RolloutRecord["equipped"];
}

/** All that an object's places are worked out from. The layers are not among it. */
export function placementTermsOf({ rollout, revisions, choices, without }: AppPins): string {
  const chosen = [...choices].map(([revision, each]) => [
    revision,
    each === "unknown" ? each : [...each.keys()],
  ]);
  return JSON.stringify([
    rollout?.revision,
    rollout?.lastGood,
    [...revisions.keys()].sort(),
    chosen,
    [...without],
  ]);
}

/** Why an app's pins are not known. */
export interface AppProblem {
  problem: Problem;
  isMissing?: boolean;
  /** Whether it was seen to be deleted while it was suspended. */
  wasSuspended?: boolean;
}

export function appPinsOf(record: RolloutRecord | undefined, revisions: Revisions): AppPins {
  const { revision = 0, lastGood = 0, halt } = record?.rollout ?? {};
  const choices = record ? choicesIn(record, revisions) : new Map();
  const kept = record?.history.filter((item) => item.without && revisions.has(item.revision));
  return {
    rollout: record && { revision, lastGood, isHalted: halt !== undefined },
    layers: new Map(record?.clusters.map(({ name, layers }) => [name, layers])),
    revisions,
    memberIds: new Map(record?.clusters.map(({ name, memberId }) => [name, memberId])),
    choices,
    grants: record?.grants,
    equipped: record?.equipped,
    chosen: record && chosenByPins(record, choices),
    without: new Map(kept?.map(({ revision, without = [] }) => [revision, without])),
  };
}

export function missingApp(ref: ObjectRef): AppProblem {
  const message = ref.namespace
    ? `There is no FleetApp ${keyOf(ref)}, so copies are left as they are`
    : `It names the app "${ref.name}", and needs the annotation ${annotations.appNamespace} too`;
  return { problem: { reason: "AppNotFound", message }, isMissing: true };
}
