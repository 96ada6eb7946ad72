// What a guard script should lead to, worked out with none of fedkit's code.
import { otherThan } from "./guard-script.js";
import { members } from "./script.js";

/** The members that both a Secret's placement and the team's limit choose. */
export function chosenFor(name, { tiers, limit, secrets }) {
  const chooses = (placement, member) =>
    placement?.clusters
      ? placement.clusters.some((cluster) => cluster.name === member)
      : placement?.clusterSelector.matchLabels.tier === tiers[member];
  return members.filter((member) => chooses(secrets[name], member) && chooses(limit, member));
}

export const isTakenOver = ({ own, agreement }) => own === "identical" || agreement !== undefined;

/** The members that a life's ending takes it out of. */
const leftBy = ({ cause, member }) => ({ delete: members, edit: [member] })[cause] ?? [];

/** Those of them where it has to wait for an answer. */
export const heldFor = (life) =>
  life.answer ? leftBy(life).filter((member) => life.type === "claims" || member === life.member) : [];

function endOf(life, member) {
  const isOwn = life.own && member === life.member;
  if (isOwn && !isTakenOver(life)) return "theirs, unmanaged";
  const mark = isTakenOver(life) ? "edited" : "ours";
  if (life.answer === "restore" || !leftBy(life).includes(member)) return mark;
  const isReleased =
    life.answer === "keep" ? heldFor(life).includes(member) : isOwn && life.type === "namespaces";
  return isReleased ? `${mark}, unmanaged` : "gone";
}

function movesEnd({ squatter, drains }) {
  const last = drains.at(-1).from;
  return {
    [otherThan(last)]: ["namespaces", "secrets", "claims"],
    [last]: squatter === last ? ["namespaces"] : [],
  };
}

function teamEnd({ steps }) {
  const { state } = steps.at(-1);
  const written = new Map(
    steps.flatMap(({ action, name }, index) => (action === "place" ? [[name, index]] : [])),
  );
  return Object.fromEntries(
    [...written].flatMap(([name, index]) =>
      chosenFor(name, state).map((member) => [`${member} ${name}`, `step ${index}`]),
    ),
  );
}

export function guardModelOf({ lives, moves, team }) {
  const ends = lives.flatMap((life) =>
    members.map((member) => [`${member} ${life.name}`, endOf(life, member)]),
  );
  return { lives: Object.fromEntries(ends), moves: movesEnd(moves), team: teamEnd(team) };
}
