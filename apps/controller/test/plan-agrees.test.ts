import fc from "fast-check";
import { expect, it } from "vitest";
import { fatesOf, fatesOnResume } from "./fates.js";
import { everywhere, on } from "./memory-fleet.js";
import { PlannedFleet } from "./planned-fleet.js";
import { plainFleet, resumeAll, scenarios } from "./scenarios.js";

const seed = Number(process.env.FEDKIT_SEED ?? 7);

const expectAgreement = ({ predicted, happened }) => expect(happened).toEqual(predicted);

/** Checks every apply of a scenario, from the first to one that resumes all. Resolves with their outcomes. */
async function play({ history = [], edit, ...start }) {
  const fleet = await PlannedFleet.start(start);
  const outcomes = [];
  try {
    for (const event of [{ edit: {} }, ...history, { edit }, { edit: resumeAll, isPartial: true }]) {
      if (event.team) await fleet.limit(event.team);
      else if (event.relabel) await fleet.relabel(event.relabel, event.labels);
      else {
        outcomes.push(await fleet.edit(event.edit, event));
        expectAgreement(fatesOf(outcomes.at(-1)));
      }
    }
    await fleet.resumePruned();
    expectAgreement(fatesOnResume(outcomes.at(-2), fleet.snapshot()));
    return outcomes;
  } finally {
    fleet.stop();
  }
}

/** What the run must have come across, as tests of one change that `plan` predicted. */
const cases = {
  ...Object.fromEntries(
    ["create", "update", "delete", "release", "hold", "suspended"].map((action) => [
      action,
      (change) => change.action === action,
    ]),
  ),
  "a rollout in stages": (change, { rollouts }) => rollouts.some(({ start }) => start === "Stages"),
  "an app that moves": (change, { rollouts }) => rollouts.some(({ moves }) => moves?.length),
  "an approved hold": ({ isHeld }) => isHeld,
  "a hold from earlier": ({ action }, { before }) => action === "hold" && before.held.length > 0,
  "a team's limit": ({ cause }) => cause === "ClusterNotAllowed",
  "divided replicas": ({ replicas }, { after }) => after.fleet["preference.exists"] && replicas?.to > 1,
  "divided bounds": ({ kind }, { after }) => after.isAutoscaled && kind === "HorizontalPodAutoscaler",
};

it(
  `the controller does what plan predicts, for any fleet and edit (FEDKIT_SEED=${seed})`,
  { timeout: 600_000 },
  async () => {
    const outcomes = [];
    const property = fc.asyncProperty(
      scenarios,
      async (scenario) => void outcomes.push(...(await play(scenario))),
    );
    await fc.assert(property, { seed, numRuns: 50 });

    const isCovered = (test) =>
      outcomes.some((outcome) => [...outcome.changes.values()].some((change) => test(change, outcome)));
    expect(Object.keys(cases).filter((name) => !isCovered(cases[name]))).toEqual([]);
  },
);

it.each(
  Object.entries({
    "an approved removal still waits for a resume": {
      history: [{ edit: { "data.isSuspended": true } }],
      edit: { "data.placement": on("a") },
    },
    "a Namespace waits for what is suspended in it, and goes when that is resumed": {
      history: [{ edit: { "settings.isSuspended": true } }],
      edit: { "namespace.placement": on("a") },
    },
    "a Namespace does not wait for a suspended copy that was never made": {
      fleet: { "settings.isSuspended": true },
      edit: { "namespace.placement": on("a") },
    },
    "a Namespace waits for a suspended app in it, even if the controller has only just started": {
      fleet: { "app.exists": true },
      history: [{ edit: { "namespace.placement": on("a"), "app.isSuspended": true } }],
      edit: { "app.exists": false },
    },
    "an unfinished rollout goes on when its suspended object is resumed": {
      fleet: { "app.exists": true },
      history: [{ edit: { "data.isSuspended": true } }],
      edit: { "web.version": "2" },
    },
    "a pruned autoscaler counts for as long as a suspension keeps it": {
      fleet: { "preference.exists": true, "autoscaler.exists": true },
      history: [{ edit: { "a.isSuspended": true } }],
      edit: { "autoscaler.exists": false },
    },
    "a pruned autoscaler does not wait for a suspended cluster that never had it": {
      fleet: {
        "preference.exists": true,
        "preference.total": 1,
        "autoscaler.exists": true,
        "b.isSuspended": true,
        "web.isInApp": false,
      },
      edit: { "autoscaler.exists": false },
    },
    "pruning a suspended app bears on the objects that were pruned from it earlier": {
      fleet: { "app.exists": true },
      history: [{ edit: { "app.isSuspended": true } }, { edit: { "web.exists": false } }],
      edit: { "app.exists": false },
    },
    "a rollout that waits for a suspended object still does so after a restart": {
      fleet: { "app.exists": true, "app.group": { count: 1 } },
      history: [{ edit: { "web.isSuspended": true } }, { edit: { "web.exists": false } }],
      edit: { "data.exists": false },
    },
    "an app takes up a cluster that only its pruned workload kept it out of": {
      fleet: { "app.exists": true, "app.group": { count: 2 }, "web.placement": on("a") },
      edit: { "web.exists": false },
    },
    "a cluster that a release adds never gets what that release prunes": {
      fleet: { "app.exists": true, "app.group": { count: 1 } },
      edit: { "data.exists": false, "app.group": { count: 2 } },
    },
    "nor does it when the app was suspended meanwhile": {
      fleet: { "app.exists": true, "app.group": { count: 1 } },
      history: [{ edit: { "app.isSuspended": true } }, { edit: { "app.group": { count: 2 } } }],
      edit: { "data.exists": false },
    },
    "a cluster that joins the team's never gets what the same release takes from it": {
      team: { placement: { clusterSelector: { matchLabels: { region: "eu" } } } },
      fleet: { "app.exists": true, "a.labels": { region: "us" }, "b.labels": { region: "eu" } },
      edit: { "a.labels": { region: "eu" }, "web.placement": on() },
    },
    "a held copy does not make the others count as changed when they enter an app": {
      history: [{ team: { placement: on("b") } }],
      edit: { "app.exists": true },
    },
    "a workload that enters an app does not take the app along to its own clusters": {
      fleet: { "app.exists": true, "app.group": { count: 1 }, "web.isInApp": false },
      edit: { "web.isInApp": true },
    },
    "nor does a scheduled one": {
      fleet: {
        "app.exists": true,
        "app.group": { count: 1 },
        "web.isInApp": false,
        "preference.exists": true,
      },
      edit: { "web.isInApp": true },
    },
    "a held workload stays when its cluster is allowed again": {
      fleet: {
        "app.exists": true,
        "preference.exists": true,
        "autoscaler.exists": true,
        "b.labels": { region: "us" },
      },
      history: [{ team: { placement: { clusterSelector: { matchLabels: { region: "eu" } } } } }],
      edit: { "b.labels": { region: "eu" } },
    },
    "and the apply that allows it approves no removal, even while no controller runs": {
      fleet: { "preference.exists": true, "autoscaler.exists": true, "b.labels": { region: "us" } },
      history: [{ team: { placement: { clusterSelector: { matchLabels: { region: "eu" } } } } }],
      edit: { "b.labels": { region: "eu" }, "data.isSuspended": false },
    },
    "a ConfigMap restarts no pod in a cluster that it is not placed in": {
      fleet: { "settings.placement": on() },
      edit: { "app.exists": true },
    },
    "replicas that wait for their replacements go in the end": {
      fleet: { "preference.exists": true, "app.exists": true, "app.group": { count: 1 } },
      edit: { "app.group": everywhere },
    },
    "an object that takes the place of a deleted one takes over its copies": {
      history: [{ edit: { "web.isSuspended": true } }, { edit: { "web.exists": false } }],
      edit: { "web.exists": true, "web.placement": on("a") },
    },
  }),
)("%s", async (_, { fleet, ...events }) => {
  await play({ clusters: ["a", "b"], fleet: { ...plainFleet, ...fleet }, ...events });
});
