import type { UndoneChange } from "../render/managed-fields.js";

/** One write that put a copy right again. */
export interface Repair {
  atMs: number;
  undone: readonly UndoneChange[];
}

/** Something in a member and we keep undoing each other. */
export interface Fight {
  message: string;
  /** It is over if there has been no further repair by then. */
  untilMs: number;
}

const repairsInAFight = 3;
/** Operators commonly go over their objects every five or ten minutes. */
const longestGapMs = 11 * 60_000;
const shortestTruceMs = 10_000;
const mostFieldsNamed = 3;

/** The repairs that are worth remembering, given one more. */
export function withRepair(earlier: readonly Repair[], repair: Repair): Repair[] {
  const isSequel = repair.atMs - (earlier.at(-1)?.atMs ?? 0) <= longestGapMs;
  return [...(isSequel ? earlier : []), repair].slice(-repairsInAFight);
}

const describe = ({ field, manager }: UndoneChange) =>
  manager ? `"${manager}" keeps changing ${field}` : `something keeps removing ${field}`;

/** A fight is three repairs in a row, of which the last two undid the same change. */
export function fightIn(repairs: readonly Repair[], nowMs: number): Fight | undefined {
  const [previous, last] = repairs.slice(-2);
  if (repairs.length < repairsInAFight || !previous || !last) return undefined;
  const earlier = previous.undone.map(describe);
  const repeated = last.undone.map(describe).filter((change) => earlier.includes(change));
  const untilMs =
    last.atMs + Math.min(longestGapMs, Math.max(shortestTruceMs, 3 * (last.atMs - previous.atMs)));
  if (repeated.length === 0 || nowMs >= untilMs) return undefined;
  const changes = repeated.slice(0, mostFieldsNamed).join(" and ");
  return { message: `In this member ${changes}, and fedkit keeps undoing that`, untilMs };
}
