// A real host with many simulated members.
import { defaultTypes } from "@fedkit/federation-client";
import { poll, sleep } from "@fedkit/wait-utils";
import { countRequests, settled } from "../../testbed/counting.js";
import { cpuSecondsOf } from "../process-usage.js";
import { median, printTable, withSpread } from "../report.js";
import { Rig } from "../rig.js";
import { takeTurns } from "../rounds.js";
import { forEachIndex, oneByOne } from "../work.js";
import { refOf, templateOf } from "./objects.js";
import { register, withChild, withMembers } from "./simulated-fleet.js";

const edits = 30;
const labelWindowMs = 3000;

const onHost = (rig) => rig.clients.host.resource(defaultTypes.configMaps.federated);
const createOnHost = (rig, count) =>
  forEachIndex(0, count, (index) =>
    onHost(rig).create({
      metadata: refOf(index),
      spec: { placement: { clusterSelector: {} }, template: templateOf(index, "created") },
    }),
  );

async function seconds(work) {
  const startedAt = performance.now();
  await work();
  return (performance.now() - startedAt) / 1000;
}

/** The median milliseconds from an edit on the host until every member has stored it. */
async function timeEdits(rig, members, size, afterHost) {
  const timeOne = async (index) => {
    const mark = `edit-${index}`;
    const arrival = members.call("arrival", mark, size.members).then(() => performance.now());
    const startedAt = performance.now();
    await onHost(rig).patch(refOf(index), { spec: { template: templateOf(index, mark) } });
    await afterHost?.(index, mark);
    const arrivedAt = await arrival;
    await sleep(200);
    return arrivedAt - startedAt;
  };
  return median(await oneByOne(edits, 0, timeOne));
}

function measureFloor(size) {
  return Rig.use(0, (rig) =>
    withMembers(size.members, (members, access) =>
      withChild("floor-process.js", async (floor) => {
        await floor.call("connect", access);
        const before = cpuSecondsOf(floor);
        const burst = await seconds(() =>
          Promise.all([createOnHost(rig, size.objects), floor.call("create", size.objects)]),
        );
        const cpu = cpuSecondsOf(floor) - before;
        return {
          burst,
          cpu,
          edit: await timeEdits(rig, members, size, (index, mark) => floor.call("edit", index, mark)),
        };
      }),
    ),
  );
}

/** The controller's CPU and everyone's writes, from the start of `work` until it ends. */
async function costOf(rig, members, work) {
  const allWrites = async () => (await rig.hostWrites()) + (await members.call("counts")).writes;
  const writes = await allWrites();
  const cpu = rig.controller ? rig.cpuSeconds : 0;
  await work();
  return { cpu: rig.cpuSeconds - cpu, writes: (await allWrites()) - writes };
}

/** A restart writes nothing, so only its CPU tells when it is over. */
const idle = (rig) => {
  let last = 0;
  const isBusy = () => {
    const used = rig.cpuSeconds - last;
    last += used;
    return used > 0.2 ? last : false;
  };
  return settled(isBusy, 2000, { intervalMs: 1000, timeoutMs: 600_000 });
};

function measureFedkit(size) {
  const run = async (rig, members, access) => {
    await rig.startAndSettle();
    const hostLists = () =>
      countRequests(rig.clients.host, ({ verb, group }) => verb === "LIST" && group.endsWith("kubefed.io"));
    const listsAtStart = await hostLists();
    const joining = await costOf(rig, members, () => register(rig, access));
    let burst;
    const { cpu } = await costOf(rig, members, async () => {
      burst = await seconds(() =>
        Promise.all([
          createOnHost(rig, size.objects),
          members.call("arrival", "created", size.objects * size.members),
        ]),
      );
      await rig.quiet();
    });
    const edit = await timeEdits(rig, members, size);
    await rig.quiet();
    const label = await costOf(rig, members, async () => {
      await rig.federation.clusters.patch(rig.federation.systemRef("m1"), {
        metadata: { labels: { unselected: "true" } },
      });
      await sleep(labelWindowMs);
    });
    const relists = (await hostLists()) - listsAtStart + (await members.call("counts")).mostLists - 1;
    const [leasesLost, firstMemory] = [rig.logged("no longer leading"), rig.memoryMiB("VmHWM")];

    await rig.stopController();
    const restart = await costOf(rig, members, async () => {
      rig.startController();
      await poll(async () => (await members.call("counts")).mostLists > 1, { description: "the restart" });
      await idle(rig);
    });
    return {
      burst,
      cpu,
      edit,
      relists,
      joinCpu: joining.cpu,
      leasesLost: leasesLost + rig.logged("no longer leading"),
      labelCpu: label.cpu,
      labelWrites: label.writes - 1,
      restartCpu: restart.cpu,
      restartWrites: restart.writes,
      memory: Math.max(firstMemory, rig.memoryMiB("VmHWM")),
    };
  };
  return Rig.use(0, (rig) => withMembers(size.members, (members, access) => run(rig, members, access)));
}

const full = { members: 100, objects: 1000 };

export async function hundredMembers(rounds) {
  const runs = await takeTurns(
    rounds,
    () => measureFloor(full),
    () => measureFedkit(full),
  );
  const all = (side, field, unit) =>
    withSpread(
      runs.map((run) => run[side][field]),
      unit,
    );
  const compared = (name, ours, floor, unit, target) => [
    name,
    all("floor", floor, unit),
    all("fedkit", ours, unit),
    withSpread(runs.map((run) => run.fedkit[ours] / run.floor[floor])),
    target,
  ];
  const alone = (name, field, unit, target) => [name, "", all("fedkit", field, unit), "", target];
  printTable(
    ["1,000 objects, 100 simulated members", "Floor", "fedkit", "Ratio", "Target"],
    [
      alone("Leases lost", "leasesLost", "", 0),
      alone("Caches listed again", "relists", "", 0),
      alone("CPU for the joins", "joinCpu", " s", ""),
      compared("CPU for the first copies", "cpu", "cpu", " s", 1.5),
      compared("Time until every copy exists", "burst", "burst", " s", ""),
      compared("One edit reaches all members", "edit", "edit", " ms", 2.5),
      alone(`CPU in the ${labelWindowMs / 1000} s after a label that nothing selects`, "labelCpu", " s", 0.5),
      alone("Writes for that label", "labelWrites", "", 0),
      compared("CPU for a restart, against the first copies", "restartCpu", "cpu", " s", 0.5),
      alone("Writes for that restart", "restartWrites", "", 0),
      alone("Peak resident memory", "memory", " MiB", 500),
    ],
  );
}

export async function tenfold() {
  const sizes = [{ ...full, members: 10 }, { ...full, objects: 100 }, full];
  const results = [];
  for (const size of sizes) results.push(await measureFedkit(size));
  const cell = (result, field, unit) =>
    `${withSpread([result[field]], unit)}, x ${withSpread([results.at(-1)[field] / result[field]])}`;
  printTable(
    [
      "Members x objects",
      "CPU for the first copies, and the growth to full size",
      "Time",
      "CPU for a restart",
      "Memory",
    ],
    results.map((result, index) => [
      `${sizes[index].members} x ${sizes[index].objects}`,
      ...[
        ["cpu", " s"],
        ["burst", " s"],
        ["restartCpu", " s"],
        ["memory", " MiB"],
      ].map(([field, unit]) => cell(result, field, unit)),
    ]),
  );
}
