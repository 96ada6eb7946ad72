import { once } from "node:events";
import { existsSync } from "node:fs";
import { join as joinPath } from "node:path";
import { FederationClient } from "@fedkit/federation-client";
import { install, join } from "@fedkit/federation-client/admin";
import { loadKubeConfig } from "@fedkit/kube-client";
import { startFleet, type Fleet } from "@fedkit/local-clusters";
import { CancelledError } from "@fedkit/wait-utils";
import { pino } from "pino";
import { print } from "../cli/output.js";
import { Controller } from "../controller.js";
import { TaskGroup } from "../runtime/task-group.js";
import { memberLabels, showMistypedLabel } from "./guard.js";
import { showAddressLeaving, showIngress, showStatus } from "./ingress.js";
import { showDeletion, showPropagation, showRepair } from "./propagation.js";
import { showRollout } from "./rollout.js";
import { shortenDelays, showFailover, showReturn, showScheduling } from "./scheduling.js";
import { heading, type Stage } from "./stage.js";

const members = ["eu-west", "us-east", "ap-south"];

export async function runDemo({ keep, signal }: { keep: boolean; signal: AbortSignal }): Promise<void> {
  heading("Start a host and three members: real control planes, on loopback");
  const fleet = await startFleet({ clusters: ["host", ...members], onProgress: print, signal });
  try {
    const stage = await federate(fleet, signal);
    await Promise.all([shortenDelays(stage), ...members.map((name) => fleet.cluster(name).addNode())]);
    let finished = false as boolean;
    await TaskGroup.run(signal, async (tasks) => {
      const controller = new Controller({ federation: stage.federation, log: pino({ level: "error" }) });
      tasks.spawn(() => controller.run(tasks.signal));
      await showMembers(stage);
      await showPropagation(stage);
      await showRepair(stage);
      await showMistypedLabel(stage);
      await showRollout(stage);
      await showScheduling(stage);
      const hasIngress = await showIngress(stage, tasks);
      await showFailover(stage);
      if (hasIngress) await showAddressLeaving(stage);
      await showStatus(stage);
      await showReturn(stage);
      await (keep ? leaveUp(stage) : showDeletion(stage));
      finished = true;
      tasks.stop();
    });
    if (!finished) throw new CancelledError(signal.reason);
  } finally {
    await fleet.stop();
    print("\nThe fleet is stopped and its files are removed.");
  }
}

async function federate(fleet: Fleet, signal: AbortSignal): Promise<Stage> {
  const load = (context: string) => loadKubeConfig({ path: fleet.kubeconfigPath, context });
  const federation = new FederationClient(await load("host"));
  heading("fedkit install --deletion-guard");
  const { changes } = await install(federation.host, { deletionGuard: true, signal });
  for (const kind of new Set(changes.map(({ type }) => type.kind))) {
    print(`${kind}: ${changes.filter(({ type }) => type.kind === kind).length} created`);
  }

  heading(`fedkit join ${members.join(", ")}; fedkit controller`);
  const joins = members.map(async (clusterName) =>
    join(federation.host, {
      clusterName,
      member: await load(clusterName),
      hostClusterName: "host",
      labels: memberLabels,
      signal,
    }),
  );
  await Promise.all(joins);
  return { fleet, federation, members, limits: { signal, timeoutMs: 60_000, intervalMs: 20 } };
}

async function showMembers({ federation, limits }: Stage) {
  for (const name of members) {
    const { status } = await federation.waitForCluster(name, limits);
    print(
      `KubeFedCluster ${name} is ready, on Kubernetes ${status?.kubernetesVersion ?? "of an unknown version"}`,
    );
  }
}

async function leaveUp({ fleet, limits: { signal } }: Stage) {
  const installed = joinPath(fleet.binDir, "kubectl");
  const kubectl = `${existsSync(installed) ? installed : "kubectl"} --kubeconfig ${fleet.kubeconfigPath}`;
  heading("The fleet stays up until Ctrl-C. Explore it:");
  print(`${kubectl} get federateddeployments -A`);
  print(`${kubectl} --context us-east get deployments -n shop`);
  if (!signal.aborted) await once(signal, "abort");
}
