// A fresh fleet for one run, and the controller and the agents as child processes that are measured from outside.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { FederationClient, defaultTypes } from "@fedkit/federation-client";
import { install, inviteAgent, join } from "@fedkit/federation-client/admin";
import { builtInTypeOf } from "@fedkit/federation-core/manifests";
import { KubeClient, builtInTypes, loadKubeConfig } from "@fedkit/kube-client";
import { startFleet } from "@fedkit/local-clusters";
import { poll } from "@fedkit/wait-utils";
import { countWrites, settled } from "../testbed/counting.js";
import { cpuSecondsOf, memoryMiBOf } from "./process-usage.js";

export const binary = createRequire(import.meta.url).resolve("@fedkit/controller/dist/fedkit.js");
const controllers = ["garbagecollector", "namespace", "serviceaccount", "serviceaccount-token"];

export const namespace = "bench";

export class Rig {
  agents = [];
  #children = new Set();

  /** With `throughAgents`, the members join when the controller has started. */
  static async use(memberCount, work, { throughAgents = false } = {}) {
    const rig = Object.assign(new Rig(), { throughAgents });
    rig.members = Array.from({ length: memberCount }, (_, index) => `m${index + 1}`);
    // A host of simulated members needs no garbage collector, whose lists would count as the controller's.
    rig.fleet = await startFleet({
      clusters: ["host", ...rig.members],
      controllers: memberCount > 0 ? controllers : [],
    });
    try {
      await rig.#federate();
      return await work(rig);
    } finally {
      await Promise.all([...rig.#children].map((child) => rig.#stop(child)));
      await rig.fleet.stop();
    }
  }

  async #federate() {
    const load = (context) => loadKubeConfig({ path: this.fleet.kubeconfigPath, context });
    this.clients = {};
    for (const { name } of this.fleet.clusters) {
      this.clients[name] = new KubeClient(await load(name));
      await this.clients[name].resource(builtInTypes.namespaces).create({ metadata: { name: namespace } });
    }
    this.federation = new FederationClient(this.clients.host);
    await install(this.clients.host, { deletionGuard: process.env.FEDKIT_BENCH_GUARD !== "0" });
    for (const clusterName of this.throughAgents ? [] : this.members)
      await join(this.clients.host, {
        clusterName,
        member: await load(clusterName),
        hostClusterName: "host",
      });
    await this.federation
      .resource(defaultTypes.namespaces)
      .create({ metadata: { namespace, name: namespace }, spec: { placement: { clusterSelector: {} } } });
  }

  #spawn(command, ...flags) {
    const profiling = process.env.FEDKIT_PROFILE_DIR
      ? ["--cpu-prof", `--cpu-prof-dir=${process.env.FEDKIT_PROFILE_DIR}`]
      : [];
    const args = [...profiling, binary, command, "--kubeconfig", this.fleet.kubeconfigPath, ...flags];
    const child = spawn(process.execPath, args, { stdio: ["ignore", "pipe", "inherit"] });
    const abandon = () => child.kill();
    process.on("exit", abandon);
    this.#children.add(child);
    return child.on("exit", (code, signal) => {
      process.off("exit", abandon);
      if (this.#children.delete(child)) throw new Error(`The ${command} ended by itself: ${code ?? signal}`);
    });
  }

  async #stop(child) {
    if (this.#children.delete(child) && child.kill()) await once(child, "exit");
  }

  /** Every setting is at its default, but for the ports. */
  startController() {
    const listeners = ["healthz", "metrics", ...(this.throughAgents ? ["gateway"] : [])];
    this.controller = this.#spawn("controller", ...listeners.map((name) => `--${name}-addr=127.0.0.1:0`));
    this.log = "";
    this.controller.stdout.on("data", (text) => (this.log += text));
  }

  /** Each agent is a process, since the clusters run no pod. */
  async #joinAgents() {
    const [line] = await poll(() => /.*"msg":"gateway listening".*\n/.exec(this.log), {
      description: "the gateway",
    });
    const gatewayUrl = `https://127.0.0.1:${JSON.parse(line).port}`;
    for (const clusterName of this.members) {
      const options = { clusterName, hostClusterName: "host", gatewayUrl, image: "fedkit.invalid/fedkit" };
      const { manifests } = await inviteAgent(this.clients.host, options);
      for (const object of manifests.filter(({ kind }) => kind !== "Deployment"))
        await this.clients[clusterName]
          .resource(builtInTypeOf(object.apiVersion, object.kind))
          .create(object);
      this.agents.push(this.#spawn("agent", `--context=${clusterName}`));
      this.agents.at(-1).stdout.resume();
    }
    for (const name of this.members) await this.federation.waitForCluster(name);
  }

  async startAndSettle() {
    this.startController();
    if (this.throughAgents) await this.#joinAgents();
    await this.federation
      .resource(defaultTypes.namespaces)
      .waitUntilPropagated({ namespace, name: namespace }, { timeoutMs: 120_000 });
    await this.quiet();
  }

  stopController() {
    const { controller } = this;
    this.controller = undefined;
    return this.#stop(controller);
  }

  get cpuSeconds() {
    return cpuSecondsOf(this.controller);
  }

  memoryMiB(field) {
    return memoryMiBOf(this.controller, field);
  }

  /** How often the running controller has logged this message. */
  logged(message) {
    return this.log.split(`"msg":"${message}"`).length - 1;
  }

  /** Everything but the renewals of the leader's two locks. */
  hostWrites() {
    return countWrites(
      this.clients.host,
      ({ group, resource }) => group.endsWith("kubefed.io") || resource === "events",
    );
  }

  async memberWrites() {
    const counts = this.members.map((name) =>
      countWrites(this.clients[name], ({ resource }) => ["configmaps", "deployments"].includes(resource)),
    );
    return (await Promise.all(counts)).reduce((sum, count) => sum + count, 0);
  }

  /** Resolves with the host's writes once bookkeeping has ended. */
  quiet() {
    return settled(() => this.hostWrites(), 4000, { intervalMs: 1000, timeoutMs: 1_200_000 });
  }
}
