import { InputError } from "@fedkit/kube-client";
import type { ClusterPreference } from "@fedkit/replica-planner";
import type { PreferenceSpec } from "../../api/preference.js";

/** A preference's numbers, checked and with defaults applied. */
export interface Wish {
  total: number;
  rebalance: boolean;
  preferences: Record<string, ClusterPreference>;
  /** A sentence about each cluster's number that is too large, and was lowered to its limit. */
  outOfRange?: string[];
}

/** Kubernetes counts replicas in 32 bits. An API server doesn't always hold a CRD's `int32` to that. */
const mostReplicas = 2 ** 31 - 1;

const tooLarge = (field: string, value: number | bigint, limit: number) =>
  `spec.${field} is ${value}, and can't be above ${limit}`;

function notNegative(field: string, value: number | bigint): number {
  if (value < 0) throw new InputError(`spec.${field} is ${value}, and can't be negative`);
  return Number(value);
}

/**
 * Throws an `InputError` for a negative number, or a total that is too large. A cluster's number that is too large
 * still gives a split, since KubeFed ran such preferences and their failover must go on working.
 */
export function wishOf({ totalReplicas, rebalance = false, clusters = {} }: PreferenceSpec): Wish {
  const total = notNegative("totalReplicas", totalReplicas);
  if (total > mostReplicas) throw new InputError(tooLarge("totalReplicas", totalReplicas, mostReplicas));

  const outOfRange: string[] = [];
  const entries = Object.entries(clusters).map(([name, fields]) => {
    const numbers = Object.entries(fields).map(([key, value]) => {
      const field = `clusters.${name}.${key}`;
      const limit = key === "weight" ? Number.MAX_SAFE_INTEGER : mostReplicas;
      if (value > limit) outOfRange.push(tooLarge(field, value, limit));
      return [key, Math.min(notNegative(field, value), limit)];
    });
    return [name, Object.fromEntries(numbers) as ClusterPreference] as const;
  });
  const preferences = entries.length > 0 ? Object.fromEntries(entries) : { "*": { weight: 1 } };
  return { total, rebalance, preferences, outOfRange };
}

/** The most that the user allows in a cluster. */
export function maximumIn({ preferences }: Wish, cluster: string): number {
  const preference = preferences[Object.hasOwn(preferences, cluster) ? cluster : "*"];
  return preference ? (preference.maxReplicas ?? Infinity) : 0;
}
