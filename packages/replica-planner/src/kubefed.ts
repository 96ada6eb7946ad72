import { sum, type Participant, type Share } from "./participants.js";

interface Account extends Share, Pick<Participant, "weight" | "max" | "capacity"> {
  /** Running replicas that were granted ahead of the rounds, and that its shares pay off first. */
  credit: number;
  retired: boolean;
}

/** KubeFed's division, quirks included: any other number would move live replicas at a takeover. */
export function divideAsKubeFed(total: number, participants: readonly Participant[]): Share[] {
  let left = total;
  const take = (wanted: number) => {
    const granted = Math.max(0, Math.min(wanted, left));
    left -= granted;
    return granted;
  };
  const minimums = participants.map(({ min, capacity }) => take(Math.min(min, capacity)));
  const accounts = participants.map(({ name, weight, max, capacity, current }, index): Account => {
    const minimum = minimums[index] ?? 0;
    const credit = take(Math.min(current, max, capacity) - minimum);
    return { name, weight, max, capacity, replicas: minimum + credit, credit, overflow: 0, retired: false };
  });

  let active = accounts;
  let shareOf = sharesAmong(active);
  while (left > 0 && active.some(({ weight }) => weight > 0)) {
    let round = playRound(active, left, shareOf);
    if (!round.progressed) break;
    if (!round.retirements && round.left > 0) round = playAhead(active, round.left, shareOf);
    if (round.retirements) {
      active = active.filter(({ retired }) => !retired);
      shareOf = sharesAmong(active);
    }
    left = round.left;
  }
  return accounts;
}

type ShareOf = (pool: number, weight: number) => number;

/** A weight's part of a pool, rounded up. It is exact, and takes the slower BigInt only where it must. */
function sharesAmong(accounts: readonly Account[]): ShareOf {
  const exactSum = accounts.reduce((total, { weight }) => total + BigInt(weight), 0n);
  const weightSum = Number(exactSum);
  return (pool, weight) =>
    pool * weight <= Number.MAX_SAFE_INTEGER
      ? Math.ceil((pool * weight) / weightSum)
      : Number((BigInt(pool) * BigInt(weight) + exactSum - 1n) / exactSum);
}

interface Round {
  left: number;
  progressed: boolean;
  retirements: boolean;
}

function playRound(active: readonly Account[], pool: number, shareOf: ShareOf): Round {
  let left = pool;
  let progressed = false;
  let retirements = false;
  for (const account of active) {
    const share = Math.min(shareOf(pool, account.weight), left);
    const paid = Math.min(account.credit, share);
    const wanted = account.replicas + share - paid;
    const allowed = Math.min(wanted, account.max);
    const granted = Math.min(allowed, account.capacity);
    if (paid > 0 || granted > account.replicas) progressed = true;
    if (granted < wanted) retirements = account.retired = true;
    left -= granted - account.replicas;
    account.credit -= paid;
    account.overflow = allowed - granted;
    account.replicas = granted;
  }
  return { left, progressed, retirements };
}

/**
 * Plays the coming rounds in which credit is sure to pay its creditors' whole shares. Only the other clusters change
 * anything then, so the creditors are charged afterwards. Played in full, these rounds could number a billion.
 */
function playAhead(active: readonly Account[], pool: number, shareOf: ShareOf): Round {
  const creditors = active.filter(({ weight, credit }) => weight > 0 && credit > 0);
  const takers = active.filter(({ weight, credit }) => weight > 0 && credit === 0);
  let last: Round = { left: pool, progressed: true, retirements: false };
  if (!creditors[0]) return last;
  // The pool only shrinks, and the shares with it.
  const safeRounds = creditors.reduce(
    (least, { weight, credit }) => Math.min(least, Math.floor(credit / shareOf(pool, weight))),
    Infinity,
  );
  const contenders = [creditors[0], ...takers];
  const covers = (left: number) => sum(contenders.map(({ weight }) => shareOf(left, weight))) <= left;

  const pools: number[] = [];
  while (
    takers.length > 0 &&
    pools.length < safeRounds &&
    !last.retirements &&
    last.left > 0 &&
    covers(last.left)
  ) {
    pools.push(last.left);
    last = playRound(takers, last.left, shareOf);
  }
  const charges = new Map<number, number>();
  for (const weight of new Set(creditors.map((creditor) => creditor.weight))) {
    const played = pools.reduce((charge, past) => charge + shareOf(past, weight), 0);
    charges.set(weight, takers.length > 0 ? played : safeRounds * shareOf(pool, weight));
  }
  for (const creditor of creditors) creditor.credit -= charges.get(creditor.weight) ?? 0;
  return last;
}
