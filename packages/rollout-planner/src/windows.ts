import { check, isObject } from "./input.js";

export const weekdays = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"] as const;

/** Hours on the local clock in which an update may start. */
export interface Window {
  /** The days on which it opens. Default: all. */
  days?: readonly (typeof weekdays)[number][] | undefined;
  /** Such as "09:00". */
  from: string;
  /** Up to "24:00". A time before `from` is on the next day. */
  to: string;
  /** Such as "Europe/Berlin". Give this or `timeZoneLabel`. */
  timeZone?: string | undefined;
  /** The label that holds each cluster's zone, in which "." may stand for "/". */
  timeZoneLabel?: string | undefined;
}

/** A time in which no update may start anywhere. */
export interface Freeze {
  fromMs: number;
  toMs: number;
}

type Labels = Readonly<Record<string, string>> | undefined;

const minuteMs = 60_000;
const dayMinutes = 24 * 60;
/** Clocks are only ever changed on a quarter of an hour. */
const quarterMinutes = 15;
/** A weekly window can fall into the hour that a change of the clocks leaves out, but not twice in a row. */
const horizonMs = 15 * dayMinutes * minuteMs;

const clocks = new Map<string, Intl.DateTimeFormat>();

/** Abbreviations are refused: "EST" has no summer time, and "BST" is taken for Bangladesh. */
function clockIn(zone: string): Intl.DateTimeFormat | undefined {
  const timeZone = zone.toUpperCase();
  if (!timeZone.includes("/") && timeZone !== "UTC") return undefined;
  try {
    const fields = { weekday: "short", hour: "2-digit", minute: "2-digit", hourCycle: "h23" } as const;
    const clock = clocks.get(timeZone) ?? new Intl.DateTimeFormat("en-US", { timeZone, ...fields });
    clocks.set(timeZone, clock);
    return clock;
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

/** Whether a window can have this zone: "UTC", or a name such as "Europe/Berlin". */
export const isTimeZone = (zone: string): boolean => clockIn(zone) !== undefined;

/** The zone that the window has in a cluster with these labels. It is empty if the label is missing. */
export function timeZoneOf({ timeZone, timeZoneLabel = "" }: Window, labels: Labels): string {
  const label = labels && Object.hasOwn(labels, timeZoneLabel) ? labels[timeZoneLabel] : undefined;
  return timeZone ?? label?.replaceAll(".", "/") ?? "";
}

const minutesOf = (time: string) => Number(time.slice(0, 2)) * 60 + Number(time.slice(3));

function localTime(clock: Intl.DateTimeFormat, atMs: number) {
  const parts = clock.formatToParts(atMs);
  const part = (wanted: string) => parts.find(({ type }) => type === wanted)?.value;
  return {
    day: weekdays.findIndex((name) => name === part("weekday")),
    minute: Number(part("hour")) * 60 + Number(part("minute")),
  };
}

/** Near a change of the clocks it goes in small steps, and so needs no rule for an hour that is left out or repeated. */
function nextOpening(window: Window, clock: Intl.DateTimeFormat, startMs: number): number {
  const [from, to] = [minutesOf(window.from), minutesOf(window.to)];
  const opensOn = (day: number) => window.days?.some((name) => name === weekdays.at(day)) ?? true;
  for (let atMs = startMs; atMs < startMs + horizonMs;) {
    const { day, minute } = localTime(clock, atMs);
    const hasOpenedToday = opensOn(day) && minute >= from && (minute < to || to < from);
    const isOpenOvernight = to < from && opensOn(day - 1) && minute < to;
    if (hasOpenedToday || isOpenOvernight) return atMs;
    const after = (minutes: number) => (Math.floor(atMs / minuteMs) + minutes) * minuteMs;
    const untilFrom = minute < from ? from - minute : from - minute + dayMinutes;
    const isClockSteady = localTime(clock, after(untilFrom)).minute === from;
    atMs = after(isClockSteady ? untilFrom : Math.min(untilFrom, quarterMinutes - (minute % quarterMinutes)));
  }
  return Infinity;
}

export const freezeAt = <F extends Freeze>(freezes: readonly F[], atMs: number): F | undefined =>
  freezes.find(({ fromMs, toMs }) => fromMs <= atMs && atMs < toMs);

/**
 * The first moment from `nowMs` on that is in one of the windows, if there are any, and in no freeze. A window whose
 * zone is unknown never opens, so the result can be `Infinity`.
 */
export function opensAt(
  {
    windows = [],
    freezes = [],
    labels,
  }: { windows?: readonly Window[]; freezes?: readonly Freeze[]; labels?: Labels },
  nowMs: number,
): number {
  const openings = windows.map((window) => {
    const clock = clockIn(timeZoneOf(window, labels));
    return clock ? nextOpening(window, clock, nowMs) : Infinity;
  });
  const openAtMs = windows.length > 0 ? Math.min(...openings) : nowMs;
  const { toMs } = freezeAt(freezes, openAtMs) ?? {};
  if (toMs === undefined) return openAtMs;
  return toMs === Infinity ? toMs : opensAt({ windows, freezes, labels }, toMs);
}

export function checkWindows(windows: readonly Window[], field: string): void {
  check(Array.isArray(windows) && windows.every(isObject), field, "a list of objects");
  for (const [index, { days = weekdays, from, to, timeZone, timeZoneLabel }] of windows.entries()) {
    const at = `${field}[${index}]`;
    const areDays = Array.isArray(days) && days.every((day) => weekdays.some((name) => name === day));
    check(areDays && days.length > 0, `${at}.days`, `a list of some of ${weekdays.join(", ")}`);
    check(/^([01]\d|2[0-3]):[0-5]\d$/.test(from), `${at}.from`, 'a time such as "09:00"');
    check(/^(([01]\d|2[0-3]):[0-5]\d|24:00)$/.test(to), `${at}.to`, 'a time such as "16:00"');
    check(from !== to, `${at}.to`, "another time than from");
    const isZone = typeof timeZone === "string" && isTimeZone(timeZone);
    check(
      timeZoneLabel === undefined ? isZone : timeZone === undefined,
      `${at}.timeZone`,
      'a zone such as "Europe/Berlin", or absent if there is a timeZoneLabel',
    );
  }
}

export function checkFreezes(freezes: readonly Freeze[]): void {
  const isFreeze = (each: Freeze) => isObject(each) && each.fromMs < each.toMs;
  check(
    Array.isArray(freezes) && freezes.every(isFreeze),
    "freezes",
    "a list of { fromMs, toMs } that end after they begin",
  );
}
