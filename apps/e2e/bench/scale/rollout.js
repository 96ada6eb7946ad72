// An app of 200 objects on 100 simulated members, every one of which changes in each release.
import { defaultTypes } from "@fedkit/federation-client";
import { poll } from "@fedkit/wait-utils";
import { printTable, withSpread } from "../report.js";
import { Rig, namespace } from "../rig.js";
import { forEachIndex } from "../work.js";
import { refOf, templateOf } from "./objects.js";
import { register, withMembers } from "./simulated-fleet.js";

const [memberCount, objectCount] = [100, 200];
const app = { namespace, name: "bench" };
/** The members m1 and m2 to m10, and then the other 90. */
const stages = [
  { name: "canary", from: 0, to: 1, soakMs: 3000 },
  { name: "early", from: 1, to: 10, soakMs: 0 },
  { name: "rest", from: 10, to: memberCount, soakMs: 0 },
];

async function complete({ federation }, revision) {
  const isReady = async () => {
    const { status } = await federation.apps.get(app);
    return status.revision === revision && status.conditions[0].status === "True";
  };
  await poll(isReady, { description: `revision ${revision}`, intervalMs: 250, timeoutMs: 600_000 });
}

/** A ConfigMap is healthy once it is stored, so a stage passes when its last copy is stored and its soak is over. */
function gapsIn(times) {
  const within = ({ from, to }) => times.slice(from, to);
  return stages.slice(1).map((stage, index) => {
    const passedAt = Math.max(...within(stages[index]).map(({ last }) => last)) + stages[index].soakMs;
    const starts = within(stage).map(({ first }) => first - passedAt);
    return { first: Math.min(...starts), all: Math.max(...starts) };
  });
}

async function measure(rig, members, access, rounds) {
  const { federation } = rig;
  const objects = federation.resource(defaultTypes.configMaps);
  await rig.startAndSettle();
  await register(rig, access);
  for (const { name, from, to } of stages)
    await forEachIndex(from, to - from, (index) =>
      federation.clusters.patch(federation.systemRef(`m${index + 1}`), {
        metadata: { labels: { stage: name } },
      }),
    );
  const specs = stages.map(({ name, soakMs }) => ({
    name,
    clusterSelector: { matchLabels: { stage: name } },
    soak: `${soakMs}ms`,
  }));
  await federation.apps.create({ metadata: app, spec: { rollout: { stages: specs } } });
  await forEachIndex(0, objectCount, (index) =>
    objects.create({
      metadata: { ...refOf(index), labels: { "fedkit.io/app": app.name } },
      spec: { placement: { clusterSelector: {} }, template: templateOf(index, "created") },
    }),
  );
  await complete(rig, 1);

  const runs = [];
  for (let round = 1; round <= rounds; round++) {
    const [mark, hostWrites, cpu] = [`release-${round}`, await rig.quiet(), rig.cpuSeconds];
    const { writes } = await members.call("counts");
    await forEachIndex(0, objectCount, (index) =>
      objects.patch(refOf(index), { spec: { template: templateOf(index, mark) } }),
    );
    await complete(rig, round + 1);
    runs.push({
      gaps: gapsIn(await members.call("times", mark)),
      hostWrites: ((await rig.quiet()) - hostWrites) / objectCount,
      writes: ((await members.call("counts")).writes - writes) / objectCount / memberCount,
      cpu: rig.cpuSeconds - cpu,
      memory: rig.memoryMiB("VmHWM"),
    });
  }
  return runs;
}

export async function stagedRollout(rounds) {
  const runs = await Rig.use(0, (rig) =>
    withMembers(memberCount, (members, access) => measure(rig, members, access, rounds)),
  );
  const row = (name, read, unit, target = "") => [name, withSpread(runs.map(read), unit), target];
  printTable(
    ["An app of 200 objects, 100 simulated members", "fedkit", "Target"],
    [
      ...stages
        .slice(1)
        .flatMap(({ from, to }, index) => [
          row(
            `From a stage's passing until the next, of ${to - from} members, has its first copy`,
            ({ gaps }) => gaps[index].first,
            " ms",
            2000,
          ),
          row("Until each of those has its first", ({ gaps }) => gaps[index].all, " ms"),
        ]),
      row("Writes to a member for each copy", ({ writes }) => writes, "", 1),
      row("Writes to the host for each object", ({ hostWrites }) => hostWrites, ""),
      row("CPU for a release", ({ cpu }) => cpu, " s"),
      row("Peak resident memory", ({ memory }) => memory, " MiB"),
    ],
  );
}
