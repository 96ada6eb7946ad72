// The member that is reached through an agent, and the faults that only such a member can suffer.
import { join } from "@fedkit/federation-client/admin";
import { annotationOf, hasAgent } from "@fedkit/federation-core/api";
import { isConflict, loadKubeConfig } from "@fedkit/kube-client";
import { Agents } from "../agents.js";
import { agentMember } from "./script.js";
import { Track } from "./track.js";

export class AgentMember extends Track {
  /** Every agent process, the running one last. */
  runs = [];

  /** Both the agent and a direct join reach the member as `logins` does, through the proxy. */
  constructor(stage, logins) {
    super(stage);
    this.logins = logins;
  }

  async openBalancer() {
    const { balancer } = (this.bed.agents = await Agents.of(this.bed));
    for (const url of [balancer.url, `https://${agentMember}.agent`])
      this.incidents.addresses.set(url, agentMember);
    return balancer;
  }

  /** Resolves once the host uses the agent. */
  async join() {
    const { agents } = this.bed;
    const manifests = await this.#insist(() => agents.invite(agentMember));
    const { namespace, name } = manifests.find(({ kind }) => kind === "ServiceAccount").metadata;
    // The agent keeps its key in a Secret of that name.
    this.audit.choose({ namespace, name }, [agentMember]);
    await this.#insist(() => agents.apply(agentMember, manifests));
    await this.logins.actAs(agentMember, { namespace, name });
    await this.#start();
    await this.until("the host to use the agent", async () => {
      const cluster = await this.insist(() => this.bed.federation.cluster(agentMember));
      return hasAgent(cluster) && annotationOf(cluster, "memberId");
    });
  }

  /** Each fault finds a tunnel that is open, and is over when there is a new one. */
  async strike(fault, endure) {
    const { agents } = this.bed;
    await this.until("the agent to be connected", () => this.#tunnelEvents().at(-1) === "connected");
    const before = this.#tunnelCount();
    if (fault === "freezeTunnel") agents.balancer.freeze();
    else if (fault === "dropTunnel") await this.#dropFor(endure);
    else if (fault === "switch") await this.#goDirectFor(endure);
    else {
      await agents.stop(agentMember, "SIGKILL");
      await endure();
      await this.#start();
    }
    await this.until("the agent to connect again", () => this.#tunnelCount() > before);
  }

  async #dropFor(endure) {
    const mend = this.bed.agents.balancer.fail();
    await endure();
    mend();
  }

  async #goDirectFor(endure) {
    const { agents, host, federation } = this.bed;
    const member = await loadKubeConfig({ path: await this.logins.actAs(agentMember) });
    await this.#insist(() => join(host, { clusterName: agentMember, member, hostClusterName: "host" }));
    // The join deletes the agent's Deployment.
    await agents.stop(agentMember, "SIGKILL");
    await endure();
    await this.insist(() => federation.waitForCluster(agentMember, { signal: this.signal }));
    await this.join();
  }

  async #start() {
    const env = { KUBECONFIG: this.logins.kubeconfigOf(agentMember) };
    this.runs.push(await this.bed.agents.start(agentMember, env));
  }

  #insist(work) {
    const isExpected = (error) => isConflict(error) || this.incidents.explainsInMembers(error);
    return this.insist(work, { cluster: agentMember, isExpected });
  }

  #tunnelEvents() {
    const messages = this.runs.flatMap(({ logs }) => logs.map(({ msg }) => msg));
    return messages.filter((msg) => ["connected", "disconnected"].includes(msg));
  }

  #tunnelCount() {
    return this.#tunnelEvents().filter((msg) => msg === "connected").length;
  }
}
