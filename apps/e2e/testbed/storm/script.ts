// What a seed decides about the work and the faults. Only the timing is left to the machine.
import { randomFrom } from "./random.js";

export const members = ["a", "b"];
/** It is reached through an agent. */
export const agentMember = "b";
/** The first stays in every member. The second moves, and takes its contents along. */
export const [steady, roaming] = ["steady", "roaming"];
/** The namespace that suffers the accidents, and the ConfigMaps in it. */
export const [guarded, guardedMaps] = ["guarded", ["first", "second", "third"]];

/** The namespace of the app whose releases go in stages. */
export const staged = "staged";

export const slots = [steady, steady, roaming].flatMap((namespace, group) =>
  ["configMaps", "deployments"].flatMap((type) =>
    [0, 1, 2, 3].map((index) => ({ type, namespace, name: `object-${group}-${index}` })),
  ),
);

/** Objects in the members that are not fedkit's. Two have the name of a federated object. */
export const bystanders = [
  { ...slots[0], member: "a", labels: { "kubefed.io/managed": "false" } },
  { ...slots[4], member: "b", labels: { "kubefed.io/managed": "false" } },
  { ...slots[0], name: "local", member: "b" },
  { ...slots[4], name: "local", member: "a" },
];

export const isBystander = ({ type, name }, member) =>
  bystanders.some((each) => each.type === type && each.name === name && each.member === member);

const clusterFaults = ["stop", "freeze", "throttle", "fail", "dropReplies", "rotateToken"];
const agentFaults = ["dropTunnel", "freezeTunnel", "killAgent"];
const stepCount = 200;

/** A step that concerns the host holds the whole state that it leaves, so that it can be repeated. */
function workload(random) {
  const someMembers = () => members.filter(() => random.chance(0.7));
  const content = (mark) => ({
    mark,
    overridden: random.chance(0.3) ? { [random.pick(members)]: `${mark}-own` } : {},
  });
  const states = new Map();
  // Every other object is only ever edited, so that many copies are wanted throughout.
  const mayLeave = (slot) => slots.indexOf(slot) % 2 === 1;

  return Array.from({ length: stepCount }, (_, index) => {
    const pauseMs = random.between(0, 250);
    if (random.chance(0.02)) return { pauseMs, action: "moveNamespace", placed: someMembers() };
    const slot = random.pick(slots);
    const before = states.get(slot);
    const choices = ["edit", "editByHand", ...(mayLeave(slot) ? ["move", "move", "delete"] : ["edit"])];
    const action = before ? random.pick(choices) : "create";
    if (action === "editByHand") {
      // A copy that has lost its label rightly outlives its federated object.
      const keepsLabel = mayLeave(slot) || slot.namespace === roaming;
      const how = random.pick(["change", "delete", keepsLabel ? "change" : "unlabel"]);
      return { pauseMs, action, slot, member: random.pick(members), how };
    }
    const state = {
      create: () => ({ ...content(`m${index}`), placed: mayLeave(slot) ? someMembers() : members }),
      edit: () => ({ ...before, ...content(`m${index}`) }),
      move: () => ({ ...before, placed: someMembers() }),
      delete: () => undefined,
    }[action]();
    states.set(slot, state);
    return { pauseMs, action, slot, state };
  });
}

/** Typos and corrections in labels and selectors. Every sixth step approves what is held in a member. */
function accidentsFrom(random) {
  return Array.from({ length: 30 }, (_, index) => {
    const pauseMs = random.between(0, 1200);
    // The first approval is sure to find something, and to be seen through.
    if (index === 4) return { pauseMs, action: "type", target: guardedMaps[0], isWrong: true };
    if (index % 6 === 5)
      return {
        pauseMs,
        action: "approve",
        member: random.pick(members),
        retracts: index > 5 && random.chance(0.4),
      };
    const target = random.pick([...members, guarded, ...guardedMaps]);
    return { pauseMs, action: "type", target, isWrong: random.chance(0.45) };
  });
}

/** What becomes of each release of the app. The last one goes all the way. */
function releasesFrom(random) {
  const [first, ...others] = random.shuffled(["waiting", "justStored", undefined]);
  const fates = random.shuffled([
    { fate: "fails", follows: others[0] },
    { fate: "isUndone", follows: others[1] },
    ...[
      "failsUnderAnotherName",
      "failsWithoutRecords",
      "isUndoneWhenComplete",
      "findsNoCanary",
      "findsCanarySick",
    ].map((fate) => ({
      fate,
    })),
  ]);
  return [...fates, { fate: "isTunedForProduction", follows: first }].map((step) => ({
    ...step,
    pauseMs: random.between(0, 1500),
    lostMap: random.pick(["left", "right"]),
  }));
}

/** The steps of the users, their accidents and releases, and for each target the faults that strike it in turn. */
export function scriptFor(seed) {
  const random = randomFrom(seed);
  const timed = (faults, longestPauseMs) =>
    faults.map((fault) => ({
      fault,
      pauseMs: random.between(0, longestPauseMs),
      lastsMs: random.between(300, 3500),
    }));
  const tracks = {
    controller: timed(["kill", "kill"], 12_000),
    etcd: timed(["compact", "compact", "compact"], 8000),
  };
  for (const cluster of ["host", ...members]) tracks[cluster] = timed(random.shuffled(clusterFaults), 3000);
  const work = { steps: workload(random), accidents: accidentsFrom(random), releases: releasesFrom(random) };
  // The switch makes the member a direct one for a while.
  tracks.agent = timed([...random.shuffled(agentFaults), "switch"], 3000);
  return { ...work, tracks };
}
