// What a measurement finds, and what that comes to.
import { nextMeasurementAt, recordMeasurement, type Measurement, type Probe } from "@fedkit/rollout-planner";
import type { AppCheck } from "../api/gates/check.js";
import type { FleetApp } from "../api/resources/app.js";
import type { Measured } from "../apps/gates/check-status.js";

const kinds = ["prometheus", "http", "job"] as const;
export type CheckKind = (typeof kinds)[number];

/** A check that is known to be of this kind. */
export type CheckOf<Kind extends CheckKind> = AppCheck & { [K in Kind]: NonNullable<AppCheck[K]> };

/** What one measurement has found. Whoever may read the app can read all of it. */
export interface Finding extends Pick<Measurement, "outcome"> {
  /** A word or a number for status, such as `0.52`. */
  value?: string | undefined;
  /** Why it is not good, without a full stop. */
  message?: string | undefined;
  /** What was asked, with the cluster's variables filled in. */
  query?: string | undefined;
}

const mostValues = 5;
const longestValue = 32;
const longestMessage = 400;

export const unknown = (message: string): Finding => ({ outcome: [], message });

export const kindOf = (check: AppCheck): CheckKind | undefined => kinds.find((kind) => check[kind]);

export function checkOf({ spec }: FleetApp, { stage, check }: Probe): AppCheck | undefined {
  const checks = spec?.rollout?.stages?.find(({ name }) => name === stage)?.checks;
  return checks?.find(({ name }) => name === check.name);
}

function clip(text: string | undefined, longest: number) {
  const line = text?.slice(0, longest + 1).replace(/[\p{Cc}\p{Cs}]+/gu, " ");
  return line && line.length > longest ? `${line.slice(0, longest - 1).replace(/\p{Cs}$/u, "")}…` : line;
}

/** A finding's texts as status takes them, since they can come from another server: short, and on one line. */
export const shown = ({ value, message }: Finding) => ({
  value: clip(value, longestValue),
  message: clip(message?.replace(/\.$/, ""), longestMessage),
});

export function withFinding(
  probe: Probe,
  before: Measured | undefined,
  finding: Finding,
  times: Omit<Measurement, "outcome">,
): Measured {
  const reading = recordMeasurement(probe, before?.reading, { outcome: finding.outcome, ...times });
  const { value = reading.result.toLowerCase(), message } = shown(finding);
  return { probe, reading, values: [...(before?.values ?? []), value].slice(-mostValues), message };
}

/** Whether a plan could change by the newer measurement. If not, only status has use for it. */
export function isDecisive(before: Measured | undefined, { probe, reading }: Measured, deadlineMs: number) {
  if (before?.reading.result !== reading.result) return true;
  if (reading.result === "Unknown") return false;
  if (reading.result === "Bad" && reading.badInARow >= (probe.check.failureLimit ?? 0)) return true;
  const wasOverdue = nextMeasurementAt(probe, before.reading) + deadlineMs <= reading.endedAtMs;
  return (
    wasOverdue || (before.reading.startedAtMs < probe.finalAtMs && probe.finalAtMs <= reading.startedAtMs)
  );
}
