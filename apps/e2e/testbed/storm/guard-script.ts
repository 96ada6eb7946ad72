// What a seed decides about data, Secrets and the members' own objects.
import { on } from "../samples.js";
import { randomFrom } from "./random.js";
import { members } from "./script.js";

/** The namespaces of the lives, of the app that moves, and of the team. */
export const [shared, nomad, tenant] = ["shared", "nomad", "tenant"];

export const otherThan = (member) => members.find((each) => each !== member);
const selecting = (matchLabels) => ({ clusterSelector: { matchLabels } });

/** As cause and answer. To restore is to create the object again, or to put its placement back. */
const endings = [
  ["delete", "approve"],
  ["delete", "keep"],
  ["delete", "restore"],
  ["edit", "approve"],
  ["edit", "restore"],
];

/**
 * One federated object each, from its creation to its ending. `member` is the one that an edit leaves out, and the one
 * that has its own object of that name if `own` is set. Every seed has every kind of life, in other combinations.
 */
function livesFrom(random) {
  const unagreed = { own: "different" };
  const takeovers = [
    { own: "identical" },
    { own: "identical" },
    ...["true", "cluster", "adopt"].map((agreement) => ({ own: "different", agreement })),
  ];
  const dealt = random.shuffled(endings);
  const claims = endings.map((ending) => ({
    type: "claims",
    ending,
    // The accidents mistype this label.
    placement: random.pick([on(...members), selecting({ env: "prod" })]),
    isHasty: random.chance(0.4),
  }));
  const objects = [
    ...takeovers.map((takeover, index) => ({ ...takeover, ending: dealt[index] })),
    { ...unagreed, type: "secrets" },
    { ...unagreed, type: "configMaps" },
    { ...unagreed, ending: [random.pick(["delete", "edit"])] },
  ].map((life) => ({
    type: random.pick(["secrets", "configMaps"]),
    usesApply: life.agreement === "adopt" || random.chance(0.3),
    ...life,
  }));
  const namespaces = [{ own: "identical" }, { own: "different", agreement: "true" }, unagreed].map(
    (life) => ({
      ...life,
      type: "namespaces",
      ending: [random.pick(["delete", "edit"])],
    }),
  );
  return [...claims, ...objects, ...namespaces].map(({ ending: [cause, answer] = [], ...life }, index) => {
    const name = `${life.own ?? "data"}-${index}`;
    return {
      placement: on(...members),
      ...life,
      namespace: life.type === "namespaces" ? name : shared,
      name,
      cause,
      answer,
      member: random.pick(members),
      pausesMs: [12_000, 4000, 4000].map((longest) => random.between(0, longest)),
    };
  });
}

/** The app is drained from its home and back. A `squatter` is a member with its own object in the app's Namespace. */
function movesFrom(random) {
  const home = random.pick(members);
  return {
    home,
    squatter: random.pick([...members, undefined]),
    drains: [home, otherThan(home)].map((from, index) => ({
      from,
      approves: index > 0 || random.chance(0.5),
      pauseMs: random.between(0, 4000),
    })),
  };
}

/**
 * Each step of the team's leaves a `state`: the members' tiers, the team's limit and its Secrets' placements. Three
 * Secrets are made just after a member was shut out, each in another way, and are deleted before it is let in again.
 */
function teamFrom(random) {
  const tiers = ["gold", "silver"];
  const somewhere = () =>
    random.pick([on(...members), on(random.pick(members)), selecting({ tier: random.pick(tiers) })]);
  const start = { tiers: { a: "gold", b: "gold" }, limit: on(...members), secrets: {} };
  const steps = [];
  let state = start;
  const take = (step, change = {}) => {
    state = { ...state, ...change };
    steps.push({ pauseMs: random.between(0, 400), ...step, state });
  };
  const relabel = (member, tier) =>
    take({ action: "relabel", member }, { tiers: { ...state.tiers, [member]: tier } });
  const limit = (placement) => take({ action: "limit" }, { limit: placement });
  const place = (name, placement, more?) =>
    take(
      { action: placement ? "place" : "delete", name, ...more },
      { secrets: { ...state.secrets, [name]: placement } },
    );
  const anyStep = () => {
    const name = `secret-${random.between(0, 3)}`;
    random.pick([
      () => place(name, somewhere()),
      () => place(name, somewhere()),
      () => place(name, state.secrets[name] ? undefined : somewhere()),
      () => relabel(random.pick(members), random.pick(tiers)),
      () => limit(somewhere()),
      () => take({ action: "approve" }),
    ])();
  };

  for (const way of random.shuffled(["limit", "label", "placement"])) {
    for (let count = 0; count < 6; count++) anyStep();
    const [name, outsider] = [`kept-in-by-${way}`, random.pick(members)];
    const insider = otherThan(outsider);
    limit(on(...members));
    for (const member of members) relabel(member, "gold");
    if (way === "limit") limit(on(insider));
    if (way === "label") relabel(outsider, "silver");
    const placement = way === "placement" ? on(insider) : selecting({ tier: "gold" });
    place(name, placement, { pauseMs: 0, reaches: insider });
    place(name, undefined);
  }
  for (let count = 0; count < 6; count++) anyStep();
  return { start, steps };
}

export function guardScriptFor(seed) {
  const random = randomFrom(~seed);
  return { lives: livesFrom(random), moves: movesFrom(random), team: teamFrom(random) };
}
