import { checkAtLeast, checkDistinct, checkNamed } from "./input.js";

/** Something to measure in each cluster that a stage has updated. */
export interface Check {
  name: string;
  /** The lowest good value. */
  min?: number | undefined;
  /** The highest good value. */
  max?: number | undefined;
  /** The time between two measurements. Default 30 seconds. */
  intervalMs?: number | undefined;
  /** How many bad measurements in a row fail the rollout. Default 3. */
  failureLimit?: number | undefined;
  /** Change it when the check comes to measure something else, so that what it has measured no longer counts. */
  version?: string | undefined;
}

/** One check in one cluster, which the caller measures for as long as plans list it. */
export interface Probe {
  /** It differs for each revision, attempt and version of the check. */
  id: string;
  /** The rollout's `attempt`. */
  attempt: number;
  cluster: string;
  /** The stage that has the check. The cluster's own stage may have inherited it. */
  stage: string;
  check: Check;
  /** When the first measurement is due. */
  firstAtMs: number;
  /** When the cluster's soak ends. Only a measurement that starts then or later lets it pass. */
  finalAtMs: number;
}

export interface Measurement {
  startedAtMs: number;
  endedAtMs: number;
  /** A verdict, or numbers that must all be within the check's bounds. An empty list stands for no data or an error. */
  outcome: boolean | readonly number[];
}

/** What a probe's measurements come to. Like a timer, it belongs in memory. */
export interface Reading {
  /** The probe's `id`. */
  probe: string;
  /** Of the latest measurement, as the two times are. */
  result: "Good" | "Bad" | "Unknown";
  startedAtMs: number;
  endedAtMs: number;
  /** Only a good measurement ends the row. */
  badInARow: number;
  unknownSinceMs?: number | undefined;
}

const usualIntervalMs = 30_000;
const usualFailureLimit = 3;

/** The wait before a first measurement, which lets metrics of the new revision come in, and after one that was not good. */
export const shortIntervalOf = ({ intervalMs = usualIntervalMs }: Check) =>
  Math.min(intervalMs, usualIntervalMs);

/** Whether an outcome meets a check. NaN is unknown, and so is an infinity that breaks no bound. */
export function resultOf(
  { min = -Infinity, max = Infinity }: Pick<Check, "min" | "max">,
  outcome: Measurement["outcome"],
): Reading["result"] {
  if (typeof outcome === "boolean") return outcome ? "Good" : "Bad";
  if (outcome.some((value) => value < min || value > max)) return "Bad";
  return outcome.length > 0 && outcome.every(Number.isFinite) ? "Good" : "Unknown";
}

/** The probe's reading after one more measurement. */
export function recordMeasurement(
  probe: Probe,
  previous: Reading | undefined,
  { startedAtMs, endedAtMs, outcome }: Measurement,
): Reading {
  const { badInARow = 0, unknownSinceMs = startedAtMs } = previous?.probe === probe.id ? previous : {};
  const result = resultOf(probe.check, outcome);
  return {
    probe: probe.id,
    result,
    startedAtMs,
    endedAtMs,
    badInARow: result === "Good" ? 0 : badInARow + Number(result === "Bad"),
    unknownSinceMs: result === "Unknown" ? unknownSinceMs : undefined,
  };
}

/** When the probe's next measurement should start. */
export function nextMeasurementAt(probe: Probe, reading: Reading | undefined): number {
  if (reading?.probe !== probe.id) return probe.firstAtMs;
  if (reading.result !== "Good") return reading.endedAtMs + shortIntervalOf(probe.check);
  const regularAtMs = reading.endedAtMs + (probe.check.intervalMs ?? usualIntervalMs);
  return reading.startedAtMs < probe.finalAtMs ? Math.min(regularAtMs, probe.finalAtMs) : regularAtMs;
}

/** How one probe stands. */
export interface Trial {
  probe: Probe;
  hasFailed: boolean;
  /** Whether the latest measurement is good, or a person has let the stage go on without one. */
  isGood: boolean;
  /** Whether it is good, and that is so at the end of the soak. */
  hasPassed: boolean;
  /** When a person is asked, unless it has a result by then. */
  overdueAtMs: number;
}

export function trialOf(
  probe: Probe,
  reading: Reading | undefined,
  { deadlineMs, isWaived, nowMs }: { deadlineMs: number; isWaived: boolean; nowMs: number },
): Trial {
  const overdueAtMs = (reading?.unknownSinceMs ?? nextMeasurementAt(probe, reading)) + deadlineMs;
  const isSilent = overdueAtMs <= nowMs;
  const isExcused = isWaived && (isSilent || reading?.result === "Unknown");
  const isGood = reading?.result === "Good" && !isSilent;
  return {
    probe,
    hasFailed: (reading?.badInARow ?? 0) >= (probe.check.failureLimit ?? usualFailureLimit),
    isGood: isGood || isExcused,
    hasPassed: (isGood && reading.startedAtMs >= probe.finalAtMs) || isExcused,
    overdueAtMs: isExcused ? Infinity : overdueAtMs,
  };
}

export function checkChecks(checks: readonly Check[], field: string): void {
  checkNamed(checks, field);
  checkDistinct(
    checks.map(({ name }) => name),
    "checks",
  );
  for (const [index, { min, max, intervalMs, failureLimit }] of checks.entries()) {
    checkAtLeast(-Infinity, min, `${field}[${index}].min`);
    checkAtLeast(min ?? -Infinity, max, `${field}[${index}].max`);
    checkAtLeast(1, intervalMs, `${field}[${index}].intervalMs`);
    checkAtLeast(1, failureLimit, `${field}[${index}].failureLimit`);
  }
}
