// The same work on members that the controller reaches directly, and on members that dial out.
import { randomBytes } from "node:crypto";
import { builtInTypes } from "@fedkit/kube-client";
import { cpuSecondsOf, memoryMiBOf } from "./process-usage.js";
import { median, printTable, withSpread } from "./report.js";
import { Rig } from "./rig.js";
import { takeTurns } from "./rounds.js";
import { Work, forEachIndex, oneByOne } from "./work.js";

const [members, objects] = [3, 1000];
const list = { namespace: "default", labelSelector: "large" };
const [listMiB, listsAtOnce] = [50, 4];

/** Random text, which stays large when the API server compresses it. */
const halfMiB = () => randomBytes(3 * 2 ** 17).toString("base64");

/** The seconds that a command would take to read the lists. */
async function readLargeLists(rig) {
  const [name] = rig.members;
  await forEachIndex(0, 2 * listMiB, (index) =>
    rig.clients[name].resource(builtInTypes.configMaps).create({
      metadata: { namespace: list.namespace, name: `large-${index}`, labels: { large: "yes" } },
      data: { text: halfMiB() },
    }),
  );
  const configMaps = (await rig.federation.member(name)).resource(builtInTypes.configMaps);
  const startedAt = performance.now();
  await Promise.all(Array.from({ length: listsAtOnce }, () => configMaps.list(list)));
  return (performance.now() - startedAt) / 1000;
}

async function measure(rig) {
  await rig.startAndSettle();
  const agentsCpu = () => rig.agents.reduce((sum, agent) => sum + cpuSecondsOf(agent), 0);
  const peak = () => Math.max(0, ...rig.agents.map((agent) => memoryMiBOf(agent, "VmHWM")));
  const before = { cpu: rig.cpuSeconds, agentsCpu: agentsCpu() };
  const figures = await new Work(rig).watching(async (work) => {
    const burst = await work.burst(objects);
    await rig.quiet();
    return {
      burst,
      cpu: rig.cpuSeconds - before.cpu,
      agentCpu: (agentsCpu() - before.agentsCpu) / members,
      edit: median(await oneByOne(100, 0, (index) => work.edit(index))),
      memory: peak(),
    };
  });
  return { ...figures, lists: await readLargeLists(rig), listMemory: peak() };
}

export async function throughAgents(rounds) {
  const runs = await takeTurns(
    rounds,
    () => Rig.use(members, measure),
    () => Rig.use(members, measure, { throughAgents: true }),
  );
  const [direct, tunnelled] = ["floor", "fedkit"].map(
    (side) => (field, unit) =>
      withSpread(
        runs.map((run) => run[side][field]),
        unit,
      ),
  );
  const ratio = (field) => withSpread(runs.map(({ floor, fedkit }) => fedkit[field] / floor[field]));
  const addedMs = runs.map(({ floor, fedkit }) => fedkit.edit - floor.edit);
  const both = (field, unit) => [direct(field, unit), tunnelled(field, unit)];
  printTable(
    [`${objects} objects, ${members} members`, "Direct", "Through agents", "Ratio or difference", "Target"],
    [
      ["Time until every copy exists", ...both("burst", " s"), ratio("burst"), 1.3],
      ["One edit reaches all members", ...both("edit", " ms"), withSpread(addedMs, " ms"), "5 ms"],
      ["Controller CPU for the burst", ...both("cpu", " s"), ratio("cpu"), ""],
      ["One agent's CPU for the burst", "", tunnelled("agentCpu", " s"), "", ""],
      ["An agent's peak resident memory", "", tunnelled("memory", " MiB"), "", "80 MiB"],
      [`${listsAtOnce} lists of ${listMiB} MiB at once`, ...both("lists", " s"), ratio("lists"), ""],
      ["Its peak after those lists", "", tunnelled("listMemory", " MiB"), "", "80 MiB"],
    ],
  );
}
