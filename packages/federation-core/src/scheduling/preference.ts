import { InputError } from "@fedkit/kube-client/offline";
import type { ClusterPreference } from "@fedkit/replica-planner";
import type { ClusterLabels } from "../api/resources/joined-cluster.js";
import type { PreferenceSpec } from "../api/resources/preference.js";
import { matcherFor } from "../placement/placement.js";

/** A preference's numbers, checked and with defaults applied. */
export interface Wish {
  total: number;
  rebalance: boolean;
  preferences: Record<string, ClusterPreference>;
  /** A sentence about each cluster's number that is too large, and was lowered to its limit. */
  outOfRange: string[];
  /** The entries of `clustersByLabel` that match no cluster. */
  unmatched: string[];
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
 * Throws an `InputError` for a bad selector, a negative number, or a total that is too large. A cluster's number that is too large
 * still gives a split, since KubeFed ran such preferences and their failover must go on working.
 */
export function wishOf(spec: PreferenceSpec, joined: readonly ClusterLabels[]): Wish {
  const { totalReplicas, rebalance = false, clusters = {}, clustersByLabel = [] } = spec;
  const total = notNegative("totalReplicas", totalReplicas);
  if (total > mostReplicas) throw new InputError(tooLarge("totalReplicas", totalReplicas, mostReplicas));

  const outOfRange: string[] = [];
  function checked(
    place: string,
    fields: NonNullable<PreferenceSpec["clusters"]>[string],
  ): ClusterPreference {
    const numbers = Object.entries(fields).map(([key, value]) => {
      const field = `${place}.${key}`;
      const limit = key === "weight" ? Number.MAX_SAFE_INTEGER : mostReplicas;
      if (value > limit) outOfRange.push(tooLarge(field, value, limit));
      return [key, Math.min(notNegative(field, value), limit)];
    });
    return Object.fromEntries(numbers) as ClusterPreference;
  }
  const named = Object.entries(clusters).map(
    ([name, fields]) => [name, checked(`clusters.${name}`, fields)] as const,
  );
  const rules = clustersByLabel.map(({ clusterSelector, ...fields }, index) => {
    const place = `clustersByLabel[${index}]`;
    return {
      place,
      matches: matcherFor(clusterSelector, `spec.${place}`),
      preference: { weight: 1, ...checked(place, fields) },
    };
  });
  const labelled = joined.flatMap(({ name, labels }) => {
    const rule = rules.find(({ matches }) => matches(labels));
    return rule ? [[name, rule.preference] as const] : [];
  });
  const isBlank = named.length + rules.length === 0;
  const preferences = isBlank ? { "*": { weight: 1 } } : Object.fromEntries([...labelled, ...named]);
  const unmatched = rules.filter(({ matches }) => !joined.some(({ labels }) => matches(labels)));
  return { total, rebalance, preferences, outOfRange, unmatched: unmatched.map(({ place }) => place) };
}

export function preferenceOf({ preferences }: Wish, cluster: string): ClusterPreference | undefined {
  return preferences[Object.hasOwn(preferences, cluster) ? cluster : "*"];
}

/** The most that the user allows in a cluster. */
export function maximumIn(wish: Wish, cluster: string): number {
  const preference = preferenceOf(wish, cluster);
  return preference ? (preference.maxReplicas ?? Infinity) : 0;
}
