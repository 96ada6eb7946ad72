// Windows and freezes, as the planner takes them and as status tells of them.
import { timestamp, type Labels } from "@fedkit/kube-client/offline";
import { freezeAt, isTimeZone, timeZoneOf, type Freeze, type Gate } from "@fedkit/rollout-planner";
import type { FleetFreeze } from "../../api/gates/window.js";
import type { Problem } from "../../api/problem.js";
import type { AppStrategy } from "../progress/strategy.js";

type KnownFreeze = Freeze & Pick<FleetFreeze, "reason">;

export const freezesOf = (freezes: readonly FleetFreeze[] = []): KnownFreeze[] =>
  freezes.map(({ from, to, reason }) => ({ fromMs: Date.parse(from), toMs: Date.parse(to), reason }));

/** Why one of the windows of the cluster's stage never opens in it. */
export function zoneProblemOf(
  { name, labels }: { name: string; labels?: Labels | undefined },
  strategy: AppStrategy,
): Problem | undefined {
  const stage = strategy.stages.find((each) => each.windows && each.name === strategy.stageOf(labels));
  const window = stage?.windows?.find((each) => !isTimeZone(timeZoneOf(each, labels)));
  if (!window) return undefined;
  const label = window.timeZoneLabel ?? "";
  const lack = timeZoneOf(window, labels)
    ? `The label ${label} of ${name} is "${labels?.[label] ?? ""}", and not a time zone such as Europe.Berlin`
    : `${name} has no label ${label} to give its time zone`;
  return { reason: "TimeZoneUnknown", message: `${lack}, so a window never opens there` };
}

/** A sentence about the freeze that is on at that time, if one is. */
export function freezeNotice(
  freezes: readonly FleetFreeze[] | undefined,
  dateMs: number,
): string | undefined {
  const { toMs, reason } = freezeAt(freezesOf(freezes), dateMs) ?? {};
  return toMs === undefined
    ? undefined
    : `The fleet is frozen until ${timestamp(toMs)}${reason ? ` (${reason})` : ""}`;
}

export function describeClosure(
  gate: Gate,
  freezes: readonly FleetFreeze[] | undefined,
  dateMs: number,
): Problem {
  const frozen = gate.for === "Freeze" ? freezeNotice(freezes, dateMs) : undefined;
  const opening = `The next window opens at ${timestamp(gate.untilMs ?? dateMs)}`;
  if (!frozen) return { reason: "AwaitingWindow", message: opening };
  const opensWithThaw = gate.untilMs === freezeAt(freezesOf(freezes), dateMs)?.toMs;
  return { reason: "Frozen", message: opensWithThaw ? frozen : `${frozen}. ${opening}` };
}
