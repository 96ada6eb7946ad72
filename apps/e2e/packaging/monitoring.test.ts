import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { formatYaml, parseYaml } from "@fedkit/kube-client";
import { findProgram } from "@fedkit/local-clusters";
import { expect, it } from "vitest";
import { findPromtool } from "./debian.js";
import { newFolder, root, run } from "./workspace.js";

const [promtool, helm, folder] = await Promise.all([
  findPromtool(),
  findProgram("helm", "kubernetes-helm=4.2.0"),
  newFolder(),
]);
const chart = join(root, "apps/controller/chart");
const render = async (...args) =>
  parseYaml(await run(folder, [helm, "template", "fedkit", chart, "-n", "system", ...args]));
const objects = await render(
  "--set",
  "monitoring.alerts=true,monitoring.dashboard=true,monitoring.serviceMonitor=true",
);
const ofKind = (wanted) => objects.find(({ kind }) => kind === wanted);
const { spec: ruleFile } = ofKind("PrometheusRule");
const [{ rules }] = ruleFile.groups;
const { panels } = JSON.parse(Object.values(ofKind("ConfigMap").data)[0]);
const queries = panels.map(({ targets: [{ expr }] }) => expr);
const ours = 'namespace="system",service="fedkit-metrics"';

async function check(command, name, content) {
  await writeFile(join(folder, name), formatYaml(content));
  return run(folder, [promtool, ...command, name]);
}

it("adds nothing unless it is asked to", async () => {
  expect((await render()).filter(({ kind }) => /Prometheus|Monitor|ConfigMap/.test(kind))).toEqual([]);
});

it("has rules and graphs that promtool accepts", async () => {
  expect(await check(["check", "rules"], "rules.yaml", ruleFile)).toContain(`${rules.length} rules found`);
  expect(await run(chart, [promtool, "check", "rules", "files/alerts.yaml"])).toContain("SUCCESS");
  const graphs = {
    groups: [{ name: "graphs", rules: queries.map((expr, index) => ({ record: `graph${index}`, expr })) }],
  };
  expect(await check(["check", "rules"], "graphs.yaml", graphs)).toContain(`${panels.length} rules found`);
});

it("graphs each documented metric, and reads only this release's series of metrics that exist", async () => {
  const documented = (await readFile(join(root, "docs/monitoring.md"), "utf8"))
    .split("| Metric |")[1]
    .match(/(?<=^\| (`\w+`, )?`)\w+/gm);
  const defined = await readFile(join(root, "apps/controller/src/runtime/metrics.ts"), "utf8");
  for (const metric of documented) expect(queries.join()).toContain(metric);
  for (const [, metric, matchers] of [...queries, ...rules.map(({ expr }) => expr)]
    .join()
    .matchAll(/(\w+)\{(.*?)\}/g)) {
    expect(matchers).toContain(ours);
    if (!metric.startsWith("process_"))
      expect(defined).toContain(`"${metric.replace(/_(count|bucket)$/, "")}"`);
  }
});

/** By alert: a series, its labels, and its values by the minute when all is well and when it is not. */
const cases = {
  FedkitHasNoLeader: ["leader_election_master_status", {}, "1x800", "1 stale"],
  FedkitMemberNotReady: ["kubefedcluster_total", { state: "ready" }, "1x800", "0x800"],
  FedkitTokenRenewalFailing: ["fedkit_token_renewal_failing", {}, "0x800", "1x800"],
  FedkitCredentialExpiring: [
    "fedkit_credential_expiry_timestamp_seconds",
    { kind: "Certificate" },
    "700000x800",
    "600000x800",
  ],
  FedkitSourceProblem: ["fedkit_cluster_source_problems", {}, "0x750 1x49", "1x800"],
  FedkitBacklog: ["workqueue_depth", {}, "0x775 9x24", "9x800"],
  FedkitWritesFailing: ["controller_runtime_reconcile_errors_total", {}, "5x800", "0+5x800"],
  FedkitFailoverBraked: ["fedkit_failover_brake_engaged", {}, "0x800", "1x800"],
  FedkitReplicasUnplaced: ["fedkit_unplaced_replicas", {}, "0x800", "2x800"],
  FedkitRolloutStopped: ["fedkit_app_phase", { phase: "RolledBack" }, "1 stale", "1x800"],
  FedkitRemovalHeld: ["fedkit_held_removals", {}, "0x800", "1x800"],
  FedkitNotificationsWaiting: ["fedkit_notifications_waiting", {}, "_x770 1x29", "1x800"],
  FedkitLeftSuspended: ["fedkit_suspended_copies", {}, "0x400 1x399", "1x800"],
  FedkitDeletionGuardTurnedOff: ["fedkit_deletion_guard_enabled", {}, "0x800", "1 0x799"],
};

it("fires each alert when it should, and only then", async () => {
  expect(Object.keys(cases)).toEqual(rules.map(({ alert }) => alert));
  const tests = Object.entries(cases).flatMap(([alert, [metric, labels, ...histories]]) =>
    histories.map((values, firing) => ({
      interval: "1m",
      input_series: [
        {
          series: `${metric}{${[ours, ...Object.entries(labels).map(([key, value]) => `${key}="${value}"`)].join()}}`,
          values,
        },
      ],
      promql_expr_test: [
        {
          expr: `count(ALERTS{alertname="${alert}",alertstate="firing"}) or vector(0)`,
          eval_time: "13h",
          exp_samples: [{ labels: "{}", value: firing }],
        },
      ],
    })),
  );
  await writeFile(join(folder, "rules.yaml"), formatYaml(ruleFile));
  expect(await check(["test", "rules"], "tests.yaml", { rule_files: ["rules.yaml"], tests })).toContain(
    "SUCCESS",
  );
});
