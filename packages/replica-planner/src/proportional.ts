import { sum, type Participant, type Share } from "./participants.js";
import { apportion } from "./sainte-lague.js";

type Level = (participant: Participant) => number;

const limit: Level = ({ max, capacity }) => Math.min(max, capacity);
const minimum: Level = (participant) => Math.min(participant.min, limit(participant));
const kept: Level = (participant) =>
  Math.min(Math.max(participant.current, participant.min), limit(participant));
const runningMinimum: Level = (participant) => Math.min(participant.current, minimum(participant));
const most: Level = (participant) => (participant.weight > 0 ? limit : kept)(participant);

/** Every cluster reaches one level before any passes it. Clusters without weight come last at each. */
const stages = [runningMinimum, minimum, kept, most].flatMap((level) => [
  { level, weighted: true },
  { level, weighted: false },
]);

function fill(total: number, participants: readonly Participant[]): number[] {
  const rows = participants.map((participant) => ({ participant, replicas: 0 }));
  let left = total;
  for (const { level, weighted } of stages) {
    const rising = rows.filter(
      ({ participant, replicas }) => participant.weight > 0 === weighted && level(participant) > replicas,
    );
    const bids = rising.map(({ participant, replicas }) => ({
      weight: weighted ? participant.weight : 1,
      floor: replicas,
      ceiling: level(participant),
    }));
    const ceilings = bids.map(({ ceiling }) => ceiling);
    const available = left + sum(bids.map(({ floor }) => floor));
    const granted = sum(ceilings) <= available ? ceilings : apportion(available, bids);
    for (const [index, row] of rising.entries()) row.replicas = granted[index] ?? 0;
    left = available - sum(granted);
    if (left === 0) break;
  }
  return rows.map(({ replicas }) => replicas);
}

export function divideProportionally(total: number, participants: readonly Participant[]): Share[] {
  const plan = fill(total, participants);
  const left = total - sum(plan);
  const someIsFull = participants.some(({ capacity }, index) => plan[index] === capacity);
  const roomy = participants.map((participant) => ({ ...participant, capacity: Infinity }));
  const ideal = someIsFull ? fill(total, roomy) : plan;

  return participants.map(({ name, weight, max, capacity }, index) => {
    const [replicas = 0, deserved = 0] = [plan[index], ideal[index]];
    // A cluster that only the others' surplus has filled would still take what is left.
    const spare = weight > 0 ? Math.min(left, max - replicas) : 0;
    return { name, replicas, overflow: deserved > capacity ? deserved - capacity : spare };
  });
}
