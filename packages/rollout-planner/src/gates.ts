import type { Stage } from "./strategy.js";
import { freezeAt, opensAt, timeZoneOf, type Freeze } from "./windows.js";

/** What keeps one cluster's update from starting. */
export interface Gate {
  cluster: string;
  for: "Dependencies" | "Freeze" | "Window";
  /** The date at which its window opens with no freeze on. Absent if that can't be known. */
  untilMs?: number | undefined;
}

/** A person's leave for one stage to disregard its windows, or the freezes. */
export interface Override {
  stage: string;
  of: "Window" | "Freeze";
}

/** What gates need to know of a cluster. */
export interface Gated {
  name: string;
  /** For windows that have a `timeZoneLabel`. */
  labels?: Readonly<Record<string, string>> | undefined;
  /** Whether something that it depends on is not ready. It then gets no update, and no first pin. */
  isBlocked?: boolean | undefined;
}

interface Calendar {
  freezes?: readonly Freeze[] | undefined;
  overrides?: readonly Override[] | undefined;
  nowMs: number;
  dateMs?: number | undefined;
}

/** Returns a function that gives the gate that one of the stage's clusters is at, if any. */
export function gateFinder(stage: Stage, calendar: Calendar) {
  const { overrides = [], dateMs = calendar.nowMs } = calendar;
  const heeds = (what: Override["of"]) =>
    !overrides.some((each) => each.stage === stage.name && each.of === what);
  const windows = heeds("Window") ? (stage.windows ?? []) : [];
  const freezes = heeds("Freeze") ? (calendar.freezes ?? []) : [];
  const byZones = new Map<string, number>();
  return ({ name: cluster, labels, isBlocked }: Gated): Gate | undefined => {
    if (isBlocked) return { cluster, for: "Dependencies" };
    const zones = windows.map((window) => timeZoneOf(window, labels)).join();
    const untilMs = byZones.get(zones) ?? opensAt({ windows, freezes, labels }, dateMs);
    byZones.set(zones, untilMs);
    if (untilMs <= dateMs) return undefined;
    const what = freezeAt(freezes, dateMs) ? "Freeze" : "Window";
    return { cluster, for: what, untilMs: untilMs < Infinity ? untilMs : undefined };
  };
}
