// Windows and freezes, as the planner takes them and as status tells of them.
import { timestamp, type Labels } from "@fedkit/kube-client/offline";
import {
  freezeAt,
  isTimeZone,
  timeZoneOf,
  type Freeze,
  type Gate,
  type Stage,
} from "@fedkit/rollout-planner";
import type { FleetFreeze } from "../../api/gates/window.js";
import type { Problem } from "../../api/problem.js";

export type KnownFreeze = Freeze & Pick<FleetFreeze, "reason">;

export const freezesOf = (freezes: readonly FleetFreeze[] = []): KnownFreeze[] =>
  freezes.map(({ from, to, reason }) => ({ fromMs: Date.parse(from), toMs: Date.parse(to), reason }));

/** Why one of the stage's windows never opens in the cluster. */
export function zoneProblemOf(
  { name, labels }: { name: string; labels?: Labels | undefined },
  stage: Stage | undefined,
): Problem | undefined {
  const window = stage?.windows?.find((each) => !isTimeZone(timeZoneOf(each, labels)));
  if (!window) return undefined;
  const label = window.timeZoneLabel ?? "";
  const lack = timeZoneOf(window, labels)
    ? `The label ${label} of ${name} is "${labels?.[label] ?? ""}", and not a time zone such as Europe.Berlin`
    : `${name} has no label ${label} to give its time zone`;
  return { reason: "TimeZoneUnknown", message: `${lack}, so a window never opens there` };
}

export function describeClosure(gate: Gate, freezes: readonly KnownFreeze[], nowMs: number): Problem {
  const { untilMs } = gate;
  const freeze = gate.for === "Freeze" ? freezeAt(freezes, nowMs) : undefined;
  const opening = untilMs === undefined ? "" : timestamp(untilMs);
  if (!freeze) return { reason: "AwaitingWindow", message: `The next window opens at ${opening}` };
  const why = freeze.reason ? ` (${freeze.reason})` : "";
  const later = untilMs === freeze.toMs ? "" : `. The next window opens at ${opening}`;
  return { reason: "Frozen", message: `The fleet is frozen until ${timestamp(freeze.toMs)}${why}${later}` };
}
