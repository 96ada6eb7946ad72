// A fresh fleet for one run, and the controller as a child process that is measured from outside.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { FederationClient, defaultTypes } from "@fedkit/federation-client";
import { install, join } from "@fedkit/federation-client/admin";
import { KubeClient, builtInTypes, loadKubeConfig } from "@fedkit/kube-client";
import { startFleet } from "@fedkit/local-clusters";
import { countWrites, settled } from "../testbed/counting.js";
import { cpuSecondsOf, memoryMiBOf } from "./process-usage.js";

export const binary = createRequire(import.meta.url).resolve("@fedkit/controller/dist/fedkit.js");
const controllers = ["garbagecollector", "namespace", "serviceaccount", "serviceaccount-token"];

export const namespace = "bench";

export class Rig {
  static async use(memberCount, work) {
    const rig = new Rig();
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
      await rig.stopController();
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
    for (const clusterName of this.members)
      await join(this.clients.host, {
        clusterName,
        member: await load(clusterName),
        hostClusterName: "host",
      });
    await this.federation
      .resource(defaultTypes.namespaces)
      .create({ metadata: { namespace, name: namespace }, spec: { placement: { clusterSelector: {} } } });
  }

  /** Every setting is at its default, but for the ports. */
  startController() {
    const args = [
      binary,
      "controller",
      "--kubeconfig",
      this.fleet.kubeconfigPath,
      "--healthz-addr=127.0.0.1:0",
      "--metrics-addr=127.0.0.1:0",
    ];
    const profiling = process.env.FEDKIT_PROFILE_DIR
      ? ["--cpu-prof", `--cpu-prof-dir=${process.env.FEDKIT_PROFILE_DIR}`]
      : [];
    this.controller = spawn(process.execPath, [...profiling, ...args], {
      stdio: ["ignore", "pipe", "inherit"],
    }).on("exit", (code, signal) => {
      if (this.controller) throw new Error(`The controller ended by itself: ${code ?? signal}`);
    });
    const { controller } = this;
    const abandon = () => controller.kill();
    process.on("exit", abandon);
    controller.on("exit", () => process.off("exit", abandon));
    this.log = "";
    this.controller.stdout.on("data", (text) => (this.log += text));
  }

  async startAndSettle() {
    this.startController();
    await this.federation
      .resource(defaultTypes.namespaces)
      .waitUntilPropagated({ namespace, name: namespace }, { timeoutMs: 120_000 });
    await this.quiet();
  }

  async stopController() {
    const { controller } = this;
    this.controller = undefined;
    if (controller?.kill()) await once(controller, "exit");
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
