import { timestamp } from "@fedkit/kube-client/offline";
import type { Probe, Reading } from "@fedkit/rollout-planner";
import type { CheckStatus } from "../../api/gates/check.js";

/** What has been measured of one probe. */
export interface Measured {
  probe: Probe;
  reading: Reading;
  /** As status shows them, with the newest last. */
  values: readonly string[];
  /** Why the latest measurement is not good, as a sentence without its full stop. */
  message?: string | undefined;
}

const mostChecks = 100;
const urgency = ["Bad", "Unknown", "Pending", "Good"];

const placeOf = ({ check: { name }, stage, cluster }: Probe) => ({ name, stage, cluster });
const keyOfCheck = ({ stage, name, cluster }: CheckStatus) => `${stage} ${name} ${cluster}`;

/** One entry for each probe that is or was just being measured in this attempt. */
export function checkStatuses(
  probes: readonly Probe[],
  measured: readonly Measured[],
  attempt: number,
): CheckStatus[] {
  const known = new Map(measured.map((each) => [each.probe.id, each]));
  const ended = measured.map(({ probe }) => probe).filter((probe) => probe.attempt === attempt);
  const entries = [...ended, ...probes].map((probe): CheckStatus => {
    const { reading, values = [], message } = known.get(probe.id) ?? {};
    if (!reading) return { result: "Pending", ...placeOf(probe) };
    const measuredAt = timestamp(reading.endedAtMs);
    return { result: reading.result, values: [...values], measuredAt, message, ...placeOf(probe) };
  });
  return [...new Map(entries.map((each) => [keyOfCheck(each), each])).values()];
}

/** What status lists. The last measurements of a stage that has passed or failed stay in it. */
export function listedChecks(earlier: readonly CheckStatus[], latest: readonly CheckStatus[]): CheckStatus[] {
  const byKey = new Map([...earlier, ...latest].map((each) => [keyOfCheck(each), each]));
  return [...byKey]
    .sort(
      ([a, one], [b, other]) =>
        urgency.indexOf(one.result) - urgency.indexOf(other.result) || (a < b ? -1 : 1),
    )
    .slice(0, mostChecks)
    .map(([, each]) => each);
}

export function describeCheck({ name, cluster, result, message }: CheckStatus): string {
  const state = result === "Pending" ? "has yet to be measured" : `is ${result.toLowerCase()}`;
  return `Check ${name} ${state} in ${cluster}${message ? `: ${message}` : ""}`;
}
