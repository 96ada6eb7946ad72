import { once } from "node:events";
import { connect, createServer } from "node:net";
import { inviteAgent } from "@fedkit/federation-client/admin";
import { builtInTypeOf } from "@fedkit/federation-core/manifests";
import { builtInTypes } from "@fedkit/kube-client";
import { poll } from "@fedkit/wait-utils";
import { LoggingRun } from "./binary.js";
import { patiently } from "./patience.js";

/** A TCP load balancer before the gateway. Its address outlasts the controllers, and it can misbehave. */
class Balancer {
  #port;
  #links = new Set();
  #isDown = false;

  static async start() {
    const balancer = new Balancer();
    balancer.server = createServer({ noDelay: true }, (client) => balancer.#link(client));
    await once(balancer.server.listen(0, "127.0.0.1"), "listening");
    balancer.url = `https://127.0.0.1:${balancer.server.address().port}`;
    return balancer;
  }

  /** New connections go to this controller's gateway. */
  async leadTo(controller) {
    await controller.printed(/gateway listening/);
    this.#port = controller.logs.find(({ msg }) => msg === "gateway listening").port;
  }

  /** Ends the open connections. */
  drop() {
    for (const socket of [...this.#links].flat()) socket.destroy();
  }

  /** The open connections stay open, and carry nothing more. */
  freeze() {
    for (const socket of [...this.#links].flat()) socket.unpipe();
  }

  /** Ends and refuses connections until the returned function is called. */
  fail() {
    this.#isDown = true;
    this.drop();
    return () => (this.#isDown = false);
  }

  close() {
    this.server.close();
    this.drop();
  }

  #link(client) {
    if (this.#isDown || !this.#port) return client.destroy();
    const link = [client, connect({ port: this.#port, host: "127.0.0.1", noDelay: true })];
    const end = () => this.#links.delete(link) && link.forEach((socket) => socket.destroy());
    for (const socket of link) socket.on("error", () => {}).on("close", end);
    link[0].pipe(link[1]).pipe(link[0]);
    this.#links.add(link);
  }
}

/** The agents of a testbed's members. Each is a process, since the clusters run no pod. */
export class Agents {
  runs = new Map();

  static async of(bed) {
    return Object.assign(new Agents(), { bed, balancer: await Balancer.start() });
  }

  /** A controller is ready before it leads, and only a leader stores what an invitation needs. */
  gatewayRecorded() {
    const { host, federation } = this.bed;
    const secret = () => host.resource(builtInTypes.secrets).find(federation.systemRef("fedkit-gateway"));
    return poll(secret, { description: "the gateway's Secret", ...patiently });
  }

  async invite(clusterName, options) {
    const usual = { hostClusterName: "host", gatewayUrl: this.balancer.url, image: "fedkit.invalid/fedkit" };
    return (await inviteAgent(this.bed.host, { clusterName, ...usual, ...options })).manifests;
  }

  /** Leaves out the Deployment, whose pod would be counted among the tests' own. */
  async apply(name, manifests) {
    for (const object of manifests.filter(({ kind }) => kind !== "Deployment")) {
      const resource = this.bed.clients[name].resource(builtInTypeOf(object.apiVersion, object.kind));
      await resource.patch(object.metadata, object, { type: "apply", fieldManager: "owner", force: true });
    }
  }

  async start(name, env = {}, ...args) {
    await this.stop(name);
    const run = new LoggingRun(["agent", `--context=${name}`, ...args], { env: { ...this.bed.env, ...env } });
    this.runs.set(name, run);
    return run;
  }

  async stop(name, signal) {
    await this.runs.get(name)?.stop(signal);
    this.runs.delete(name);
  }

  /** Resolves once the controller has had a tunnel from the cluster. */
  connected(name) {
    return this.bed.controller.printed(RegExp(`"cluster":"${name}","msg":"agent connected"`));
  }

  /** Resolves once the cluster is ready through its agent. */
  async join(name, options) {
    await this.apply(name, await this.invite(name, options));
    await (await this.start(name)).printed(/"msg":"connected"/);
    await this.connected(name);
    await this.bed.federation.waitForCluster(name);
  }

  async close() {
    await Promise.all([...this.runs.keys()].map((name) => this.stop(name, "SIGKILL")));
    this.balancer.close();
  }
}
