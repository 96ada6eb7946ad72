// A thousand Prometheus checks at the default interval, in releases that soak for the whole run.
import { once } from "node:events";
import { createServer } from "node:http";
import { setTimeout } from "node:timers/promises";
import { defaultTypes } from "@fedkit/federation-client";
import { configName } from "@fedkit/federation-core/api";
import { poll } from "@fedkit/wait-utils";
import { countWrites } from "../../testbed/counting.js";
import { printTable, withSpread } from "../report.js";
import { Rig, namespace } from "../rig.js";
import { forEachIndex } from "../work.js";
import { refOf, templateOf } from "./objects.js";
import { register, withMembers } from "./simulated-fleet.js";

const shapes = [
  { apps: 250, members: 2, checks: 2 },
  { apps: 1, members: 100, checks: 10 },
];
/** Two intervals, so that it has two measurements of each check. */
const windowMs = 60_000;

const queryOf = (index) =>
  `sum(rate(errors_${index}_total{cluster="\${fedkit.cluster.name}"}[1m])) / sum(rate(requests_total{cluster="\${fedkit.cluster.name}"}[1m]))`;

/** Every answer is good, and differs from the one before. */
async function startPrometheus() {
  const prometheus = { queries: 0 };
  prometheus.server = createServer((_, response) => {
    const value = [Date.now() / 1000, String((++prometheus.queries % 997) / 100_000)];
    response.end(
      JSON.stringify({ status: "success", data: { resultType: "vector", result: [{ metric: {}, value }] } }),
    );
  });
  await once(prometheus.server.listen(0, "127.0.0.1"), "listening");
  return prometheus;
}

async function measure(rig, access, prometheus, shape, rounds) {
  const { federation } = rig;
  const objects = federation.resource(defaultTypes.configMaps);
  const endpoints = [{ name: "metrics", url: `http://127.0.0.1:${prometheus.server.address().port}` }];
  await federation.configs.patch(federation.systemRef(configName), { spec: { endpoints } });
  await rig.startAndSettle();
  await register(rig, access);

  const allApps = (description, holds) =>
    poll(async () => (await federation.apps.list({ namespace })).every(({ status }) => holds(status)), {
      description,
      intervalMs: 1000,
      timeoutMs: 600_000,
    });
  const statusWrites = () => countWrites(rig.clients.host, ({ resource }) => resource === "fleetapps");
  async function watchWindows() {
    const windows = [];
    while (windows.length < rounds) {
      const writes = await statusWrites();
      const [cpu, queries, startedAt] = [rig.cpuSeconds, prometheus.queries, performance.now()];
      await setTimeout(windowMs);
      windows.push({
        percent: (100_000 * (rig.cpuSeconds - cpu)) / (performance.now() - startedAt),
        queries: prometheus.queries - queries,
        writes: (await statusWrites()) - writes,
      });
    }
    return windows;
  }

  const checks = Array.from({ length: shape.checks }, (_, index) => ({
    name: `errors-${index}`,
    prometheus: { endpoint: "metrics", query: queryOf(index) },
    max: 0.01,
  }));
  const stages = [{ name: "all", clusterSelector: {}, soak: "24h", checks }];
  await forEachIndex(0, shape.apps, async (index) => {
    await federation.apps.create({ metadata: refOf(index), spec: { rollout: { stages } } });
    await objects.create({
      metadata: { ...refOf(index), labels: { "fedkit.io/app": refOf(index).name } },
      spec: { placement: { clusterSelector: {} }, template: templateOf(index, "created") },
    });
  });
  await allApps("the first revisions", ({ phase }) => phase === "Complete");
  await rig.quiet();
  const resting = await watchWindows();

  await forEachIndex(0, shape.apps, (index) =>
    objects.patch(refOf(index), { spec: { template: templateOf(index, "released") } }),
  );
  const isMeasured = ({ result }) => result === "Good";
  await allApps("good measurements", (status) => status.checks?.every(isMeasured));
  // The checks come in waves, and a window should not start in one.
  await setTimeout(windowMs / 4);
  return { resting, soaking: await watchWindows() };
}

export async function thousandChecks(rounds) {
  const prometheus = await startPrometheus();
  const runs = [];
  for (const shape of shapes)
    runs.push(
      await Rig.use(0, (rig) =>
        withMembers(shape.members, (_, access) => measure(rig, access, prometheus, shape, rounds)),
      ),
    );
  prometheus.server.close().closeAllConnections();
  const row = (name, read, unit, target = "") => [
    name,
    ...runs.map((run) => withSpread(read(run), unit)),
    target,
  ];
  const each = (state, field) => (run) => run[state].map((window) => window[field]);
  const added = ({ resting, soaking }) =>
    soaking.map(({ percent }, index) => percent - resting[index].percent);
  printTable(
    [
      "1,000 checks at 30 s",
      ...shapes.map(({ apps, members }) => `${apps} ${apps > 1 ? "apps" : "app"} on ${members} members`),
      "Target",
    ],
    [
      row("Share of a core, with no release", each("resting", "percent"), "%"),
      row("Share of a core, while the checks run", each("soaking", "percent"), "%"),
      row("What the checks add", added, "%", "5%"),
      row("Queries in a minute", each("soaking", "queries"), ""),
      row("Writes of status in a minute", each("soaking", "writes"), ""),
    ],
  );
}
