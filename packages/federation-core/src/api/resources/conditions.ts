import { timestamp } from "@fedkit/kube-client/offline";
import type { Condition } from "./federated.js";

/** Sets one condition and keeps the others. Its times move only if it changed, or `touched` says so. */
export function withCondition(
  conditions: readonly Condition[] = [],
  next: Pick<Condition, "type" | "status" | "reason" | "message">,
  { nowMs, touched = false }: { nowMs: number; touched?: boolean },
): Condition[] {
  const now = timestamp(nowMs);
  const previous = conditions.find(({ type }) => type === next.type);
  const steady = previous?.status === next.status && (previous.reason ?? "") === (next.reason ?? "");
  const condition = {
    lastTransitionTime: steady ? previous.lastTransitionTime : now,
    lastUpdateTime: steady && !touched && previous.message === next.message ? previous.lastUpdateTime : now,
    ...next,
  };
  return previous
    ? conditions.map((other) => (other === previous ? condition : other))
    : [...conditions, condition];
}
