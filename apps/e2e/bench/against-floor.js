import { writeFileSync } from "node:fs";
import { sleep } from "@fedkit/wait-utils";
import { drawChart, median, printTable, withSpread } from "./report.js";
import { Rig } from "./rig.js";
import { takeTurns } from "./rounds.js";
import { Work, oneByOne } from "./work.js";

const objects = 1000;
const restMs = 12_000;

function measureFloor(members, applies) {
  return Rig.use(members, async (rig) => {
    await rig.quiet();
    return new Work(rig, { floor: true, applies }).watching(async (work) => {
      const burst = await work.burst(objects);
      await rig.quiet();
      return { burst, edit: median(await oneByOne(100, 0, (index) => work.edit(index))) };
    });
  });
}

function measureFedkit(members, applies) {
  return Rig.use(members, async (rig) => {
    await rig.startAndSettle();
    const before = { host: await rig.hostWrites(), members: await rig.memberWrites(), cpu: rig.cpuSeconds };
    const figures = await new Work(rig, { applies }).watching(async (work) => ({
      burst: await work.burst(objects),
      hostWrites: ((await rig.quiet()) - before.host) / objects,
      cpu: rig.cpuSeconds - before.cpu,
      memberWrites: ((await rig.memberWrites()) - before.members) / objects / members,
      edit: median(await oneByOne(100, 0, (index) => work.edit(index))),
      drift: median(await oneByOne(100, 100, (index) => work.drift(index))),
    }));

    const [hostWrites, memberWrites] = [await rig.quiet(), await rig.memberWrites()];
    await sleep(restMs);
    const atRest = (await rig.hostWrites()) + (await rig.memberWrites()) - hostWrites - memberWrites;
    const lifetime = { memory: rig.memoryMiB("VmHWM"), allCpu: rig.cpuSeconds };
    await rig.stopController();
    await rig.startAndSettle();
    return { ...figures, ...lifetime, atRest, afterRestart: (await rig.memberWrites()) - memberWrites };
  });
}

export async function againstFloor({ members, rounds, applies = false, chartPath }) {
  const runs = await takeTurns(
    rounds,
    () => measureFloor(members, applies),
    () => measureFedkit(members, applies),
  );
  const all = (side, field) => runs.map((run) => run[side][field]);
  const measures = [
    { name: "Time until every copy exists", ours: "burst", floor: "burst", unit: " s", target: 1.5 },
    { name: "One edit reaches all members", ours: "edit", floor: "edit", unit: " ms", target: 1.5 },
    { name: "Drift repair", ours: "drift", floor: "edit", unit: " ms", target: 1.5 },
    { name: "Controller CPU for the burst", ours: "cpu", floor: "burst", unit: " s", target: 0.75 },
  ].map((measure) => ({
    ...measure,
    ratios: runs.map(({ floor, fedkit }) => fedkit[measure.ours] / floor[measure.floor]),
  }));

  printTable(
    [
      `${objects} objects, ${members} members${applies ? ", server-side apply" : ""}`,
      "Floor",
      "fedkit",
      "Ratio",
      "Target",
    ],
    [
      ...measures.map(({ name, ours, floor, unit, ratios, target }) => [
        name,
        withSpread(all("floor", floor), unit),
        withSpread(all("fedkit", ours), unit),
        withSpread(ratios),
        target,
      ]),
      ...[
        ["Controller CPU from start to end", "allCpu", "", " s"],
        ["Host writes per object, the user's included", "hostWrites", 6],
        ["Member writes per copy", "memberWrites", 1],
        ["Peak resident memory", "memory", members === 3 ? 180 : "", " MiB"],
        [`Writes in ${restMs / 1000} s at rest`, "atRest", 0],
        ["Member writes after a restart", "afterRestart", 0],
      ].map(([name, field, target, unit]) => [name, "", withSpread(all("fedkit", field), unit), "", target]),
    ],
  );
  if (chartPath) writeFileSync(chartPath, drawChart(measures));
}
