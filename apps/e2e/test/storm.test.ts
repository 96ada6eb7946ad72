import { setMaxListeners } from "node:events";
import { writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { defaultTypes } from "@fedkit/federation-client";
import { enable } from "@fedkit/federation-client/admin";
import { builtInTypes } from "@fedkit/kube-client";
import { childController } from "@fedkit/wait-utils";
import { expect, it, onTestFailed, onTestFinished } from "vitest";
import { conditionOf, eventually } from "../testbed/observe.js";
import { stormPatienceMs } from "../testbed/patience.js";
import { Accidents } from "../testbed/storm/accidents.js";
import { Audit } from "../testbed/storm/audit.js";
import { Gates, gated } from "../testbed/storm/gates.js";
import { guardModelOf } from "../testbed/storm/guard-model.js";
import { guardScriptFor, shared } from "../testbed/storm/guard-script.js";
import { HandEdits } from "../testbed/storm/hand-edits.js";
import { Incidents } from "../testbed/storm/incidents.js";
import { Lives } from "../testbed/storm/lives.js";
import { modelOf } from "../testbed/storm/model.js";
import { Moves } from "../testbed/storm/moves.js";
import { Operators } from "../testbed/storm/operators.js";
import { Regions, regional } from "../testbed/storm/regions.js";
import { Releases } from "../testbed/storm/releases.js";
import { Renewals } from "../testbed/storm/renewals.js";
import { Resting, resting } from "../testbed/storm/resting.js";
import {
  bystanders,
  guarded,
  guardedMaps,
  members,
  roaming,
  scriptFor,
  staged,
  steady,
} from "../testbed/storm/script.js";
import { Team } from "../testbed/storm/team.js";
import { Users } from "../testbed/storm/users.js";
import { Waits } from "../testbed/storm/waits.js";
import { Weather } from "../testbed/storm/weather.js";
import { Testbed, quickHealth } from "../testbed/testbed.js";

const seed = Number(process.env.FEDKIT_SEED ?? 7);
/** On a busy machine, a shorter lease is lost again while the controller is starting its loops. */
const leaderElect = { leaseDuration: "8s", renewDeadline: "7s", retryPeriod: "300ms" };

// With no workload controllers, a bystander's version moves only if somebody writes to it.
const bed = await Testbed.bare(members, {
  controllers: [
    "garbagecollector",
    "namespace",
    "serviceaccount",
    "serviceaccount-token",
    "clusterrole-aggregation",
    "pvc-protection",
  ],
});
await bed.succeed("install");
await enable(bed.host, { name: "persistentvolumeclaims" });
await bed.configure({ ...quickHealth, leaderElect });

/** Each federated object, with what keeps it from being done with. */
async function onHost() {
  const found = {};
  for (const type of ["configMaps", "deployments"]) {
    for (const object of await bed.host.resource(defaultTypes[type].federated).list()) {
      const { namespace, name, generation, deletionTimestamp } = object.metadata;
      if ([shared, staged, regional, gated, resting].includes(namespace)) continue;
      const problems = (object.status?.clusters ?? []).flatMap(({ status }) => status ?? []);
      found[`${type} ${name}`] = {
        terminating: deletionTimestamp !== undefined,
        reported: object.status?.observedGeneration === generation && conditionOf(object) !== undefined,
        problems: problems.filter((status) => status !== "ManagedLabelFalse"),
      };
    }
  }
  return found;
}

async function holdersOfRoaming() {
  const namespaces = (member) => bed.clients[member].resource(builtInTypes.namespaces);
  const found = await Promise.all(members.map((member) => namespaces(member).find({ name: roaming })));
  return members.filter((_, index) => found[index]);
}

it(`loses nothing in a storm of faults (FEDKIT_SEED=${seed})`, async (test) => {
  const { steps, accidents: slips, releases: fates, tracks } = scriptFor(seed);
  const storm = childController(test.signal);
  const { signal } = storm;
  const [incidents, model] = [new Incidents(), modelOf(steps)];
  const accidents = new Accidents(bed, incidents, signal);
  const users = new Users(bed, incidents, accidents, signal);
  const [audit, stakes] = [new Audit(bed), guardScriptFor(seed)];
  const stage = { bed, incidents, audit, signal };
  const weather = new Weather(stage);
  const [lives, moves, team] = [
    new Lives(stage, stakes.lives),
    new Moves(stage, stakes.moves),
    new Team(stage, stakes.team),
  ];
  const releases = new Releases(stage, fates);
  const regions = new Regions(stage, seed);
  const renewals = new Renewals(stage, seed);
  const gates = new Gates(stage, seed);
  const operators = new Operators(stage, seed);
  const waits = new Waits(stage, tracks.controller);
  const handEdits = new HandEdits(stage, seed);
  const healthy = new Resting(stage);
  setMaxListeners(0, signal);
  onTestFinished(() => {
    storm.abort();
    weather.close();
  });
  onTestFailed(() => {
    const path = join(tmpdir(), `fedkit-storm-${seed}.log`);
    writeFileSync(
      path,
      [...weather.runs, ...weather.agent.runs].map(({ stdout, stderr }) => stdout + stderr).join(""),
    );
    console.log(`The whole log of the controllers and agents is in ${path}`);
  });
  await weather.prepare();
  audit.watch(weather.proxies);
  await Promise.all([
    users.prepare().then(() => waits.prepare()),
    accidents.prepare(weather.proxies).then(() => lives.prepare()),
    releases.prepare(weather.proxies),
    regions.prepare(weather.proxies),
    renewals.prepare(weather.proxies),
    gates.prepare(weather.proxies),
    moves.prepare(),
    team.prepare(),
    operators.prepare(weather.proxies),
    handEdits.prepare(),
    healthy.prepare(weather.proxies),
  ]);
  const untouched = (await users.survey()).bystanders;
  expect(Object.keys(untouched)).toHaveLength(bystanders.length);

  const running = Promise.all([
    users.run(steps),
    accidents.run(slips),
    releases.run(),
    regions.run(),
    renewals.run(),
    gates.run(),
    lives.run(),
    moves.run(),
    team.run(),
    operators.run(),
    waits.run(weather.runs),
    handEdits.run(),
    weather.run(tracks),
  ]);
  // A breach explains more than the wait that it would leave to time out.
  await Promise.race([audit.breached, running]);
  expect(audit.breaches).toEqual([]);

  const settled = { terminating: false, reported: true, problems: [] };
  const observe = async () => {
    // The users meant every one of their own steps.
    for (const namespace of [steady, roaming]) await accidents.approveIn(namespace);
    await users.agreeToRepairs();
    return {
      ...(await users.survey()),
      roamsIn: await holdersOfRoaming(),
      host: await onHost(),
      guarded: await accidents.copies(),
      isReleased: await releases.isAtRest(),
      lives: await lives.survey(),
      moves: await moves.survey(),
      team: await team.survey(),
      holds: (await bed.federation.removalHolds.list()).map(({ metadata }) => metadata.name),
    };
  };
  const federated = [...model.federated, ...guardedMaps.map((name) => ({ type: "configMaps", name }))];
  // Every server is back, so no read may fail, though `eventually` would try it again.
  const failedReads = [];
  await eventually(() => observe().catch((error) => void failedReads.push(error)), stormPatienceMs).toEqual({
    marks: model.marks,
    bystanders: untouched,
    roamsIn: model.roamsIn,
    host: Object.fromEntries(federated.map(({ type, name }) => [`${type} ${name}`, settled])),
    guarded: members.flatMap((member) => [guarded, ...guardedMaps].map((name) => `${member} ${name}`)),
    isReleased: true,
    ...guardModelOf(stakes),
    holds: [],
  });

  await audit.inspect();
  expect(audit.breaches).toEqual([]);
  expect(Object.keys(audit.exercised).filter((what) => audit.exercised[what] === 0)).toEqual([]);

  expect(healthy.writes).toEqual([]);
  expect(operators.untried).toEqual([]);
  expect(failedReads).toEqual([]);
  expect(waits.falseReports).toEqual([]);
  expect(regions.wrongWrites).toEqual([]);
  expect(regions.checkedWrites).toBeGreaterThanOrEqual(16);
  expect([renewals.wrongWrites, await renewals.exposed()]).toEqual([[], []]);
  expect(renewals.checkedWrites).toBeGreaterThanOrEqual(10);
  expect(gates.wrongWrites).toEqual([]);
  expect(gates.checkedWrites).toBeGreaterThanOrEqual(10);
  expect(releases.early).toEqual([]);
  expect(releases.checkedWrites).toBeGreaterThan(fates.length);
  expect(accidents.unapprovedDeletes).toEqual([]);
  expect(accidents.removed).toBeGreaterThan(0);

  const wasDeleted = (member, path) => weather.proxies[member].deletes.some((each) => each.endsWith(path));
  const lost = model.wantedThroughout.filter(({ member, type, namespace, name }) =>
    wasDeleted(member, `/${namespace}/${defaultTypes[type].target.plural}/${name}`),
  );
  expect(model.wantedThroughout).not.toEqual([]);
  expect(lost).toEqual([]);
  expect(members.filter((member) => wasDeleted(member, `/namespaces/${steady}`))).toEqual([]);

  // The script kills each of the two twice.
  for (const { runs } of [weather, weather.agent]) {
    const ends = runs.map(({ child, stderr }) => [child.exitCode, child.signalCode, stderr]);
    expect(ends).toEqual(["SIGKILL", "SIGKILL", null].map((signalCode) => [null, signalCode, ""]));
  }
  const logs = weather.runs.flatMap((run) => run.logs);
  expect(logs.filter(({ level }) => level === "error")).toEqual([]);
  expect(logs.filter((line) => line.level === "warn" && !incidents.explainsWarning(line))).toEqual([]);
});
