// Carries out a script's faults.
import { sleep } from "@fedkit/wait-utils";
import { ControllerRun } from "../binary.js";
import { FaultyProxy } from "../faulty-proxy.js";
import { AgentMember } from "./agent-member.js";
import { Logins } from "./logins.js";
import { agentMember, members } from "./script.js";

export class Weather {
  proxies = {};
  /** Every controller process, the running one last. */
  runs = [];
  #logins;
  #balancer;

  constructor(stage) {
    Object.assign(this, stage);
    this.#logins = new Logins(stage);
    this.agent = new AgentMember(stage, this.#logins);
  }

  /** Joins the members, and starts a controller and an agent whose every request to an API server passes a proxy. */
  async prepare() {
    const { fleet, federation } = this.bed;
    for (const cluster of fleet.clusters) {
      const proxy = (this.proxies[cluster.name] = await FaultyProxy.before(cluster));
      for (const url of [cluster.server, proxy.url]) this.incidents.addresses.set(url, cluster.name);
    }
    for (const clusterName of members.filter((name) => name !== agentMember)) {
      await this.bed.join(clusterName);
      const spec = { apiEndpoint: this.proxies[clusterName].url };
      await federation.clusters.patch(federation.systemRef(clusterName), { spec });
    }
    await this.#logins.prepare(this.proxies);
    this.#balancer = await this.agent.openBalancer();
    await this.#startController();
    await this.bed.controller.ready();
    await this.bed.agents.gatewayRecorded();
    await this.incidents.during("agent", "invite", () => this.agent.join());
    await federation.waitForCluster(agentMember);
  }

  async run(tracks) {
    const follow = async ([target, faults]) => {
      for (const { fault, pauseMs, lastsMs } of faults) {
        await sleep(pauseMs, this);
        // A rotation must know whose token it replaces.
        if (fault === "switch") await following[agentMember];
        await this.incidents.during(target, fault, () =>
          this.#strike(target, fault, () => sleep(lastsMs, this)),
        );
      }
    };
    const following = Object.fromEntries(Object.entries(tracks).map((track) => [track[0], follow(track)]));
    await Promise.all(Object.values(following));
  }

  close() {
    for (const proxy of Object.values(this.proxies)) proxy.close();
  }

  async #strike(target, fault, endure) {
    const { fleet } = this.bed;
    if (target === "agent") return this.agent.strike(fault, endure);
    if (fault === "compact") return fleet.compactStorage();
    if (fault === "rotateToken") return this.#logins.rotate(target);
    const cluster = () => fleet.cluster(target);
    const [begin, end] = {
      kill: [() => this.runs.at(-1).stop("SIGKILL"), () => this.#startController()],
      stop: [() => cluster().stop(), () => cluster().start()],
      freeze: [() => cluster().freeze(), () => cluster().thaw()],
    }[fault] ?? [() => (this.proxies[target].fault = fault), () => (this.proxies[target].fault = undefined)];
    await begin();
    await endure();
    await end();
  }

  #startController() {
    const kubeconfig = this.#logins.kubeconfigOf("host");
    this.bed.controller = new ControllerRun([
      "--kubeconfig",
      kubeconfig,
      "--gateway-addr=127.0.0.1:0",
      "--v=4",
    ]);
    this.runs.push(this.bed.controller);
    return this.#balancer.leadTo(this.bed.controller);
  }
}
