import { sum } from "./participants.js";

interface Bid {
  /** Above 0. */
  weight: number;
  floor: number;
  ceiling: number;
}

/**
 * Sainte-Laguë's division within bounds, which must allow `total`. A bid's replica number n falls due at
 * (n - 1/2) / weight, and the earliest are granted, ties in list order. So a larger total takes from nobody.
 */
export function apportion(total: number, bids: readonly Bid[]): number[] {
  const weights = bids.map(({ weight }) => BigInt(weight));
  const heaviest = weights.reduce((most, weight) => (weight > most ? weight : most), 1n);
  const lightest = weights.reduce((least, weight) => (weight < least ? weight : least), heaviest);

  // Time advances in steps so short that each brings a bid one replica at most.
  const half = heaviest / 2n;
  const dueBy = (step: bigint) =>
    bids.map(({ floor, ceiling }, index) =>
      Math.max(floor, Math.min(ceiling, Number((step * (weights[index] ?? 0n) + half) / heaviest))),
    );
  let [early, late] = [0n, (BigInt(total + 1) * heaviest) / lightest + 1n];
  while (late - early > 1n) {
    const middle = (early + late) / 2n;
    if (sum(dueBy(middle)) <= total) early = middle;
    else late = middle;
  }

  const granted = dueBy(early);
  const lastStep = dueBy(late)
    .flatMap((next, index) =>
      next === granted[index]
        ? []
        : { index, next, due: 2n * BigInt(next) - 1n, weight: weights[index] ?? 0n },
    )
    .sort((a, b) => Number(a.due * b.weight - b.due * a.weight));
  for (const { index, next } of lastStep.slice(0, total - sum(granted))) granted[index] = next;
  return granted;
}
