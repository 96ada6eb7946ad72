// Carries out a script's faults.
import { rename, writeFile } from "node:fs/promises";
import { builtInTypes, unlessNotFound } from "@fedkit/kube-client";
import { sleep } from "@fedkit/wait-utils";
import { ControllerRun } from "../binary.js";
import { FaultyProxy } from "../faulty-proxy.js";
import { members } from "./script.js";

const account = { namespace: "default", name: "controller" };

export class Weather {
  proxies = {};
  /** Every controller process, the running one last. */
  runs = [];
  #tokens = 0;
  #anchors = {};

  constructor(bed, incidents, signal) {
    Object.assign(this, { bed, incidents, signal });
  }

  /** Joins the members, and starts a controller whose every request passes a proxy. */
  async prepare() {
    const { fleet, federation } = this.bed;
    for (const cluster of fleet.clusters) {
      const proxy = (this.proxies[cluster.name] = await FaultyProxy.before(cluster));
      for (const url of [cluster.server, proxy.url]) this.incidents.addresses.set(url, cluster.name);
    }
    for (const clusterName of members) {
      await this.bed.join(clusterName);
      const spec = { apiEndpoint: this.proxies[clusterName].url };
      await federation.clusters.patch(federation.systemRef(clusterName), { spec });
    }
    this.tokenFile = await this.bed.file("token", "");
    for (const [name, client] of Object.entries(this.bed.clients)) {
      await client.resource(builtInTypes.serviceAccounts).create({ metadata: account });
      await client.resource(builtInTypes.clusterRoleBindings).create({
        metadata: { name: account.name },
        roleRef: { kind: "ClusterRole", name: "cluster-admin" },
        subjects: [{ kind: "ServiceAccount", ...account }],
      });
      await this.#rotateToken(name);
    }
    const kubeconfig = {
      clusters: [{ name: "host", cluster: { server: this.proxies.host.url } }],
      users: [{ name: "host", user: { tokenFile: this.tokenFile } }],
      contexts: [{ name: "host", context: { cluster: "host", user: "host" } }],
      "current-context": "host",
    };
    this.kubeconfig = await this.bed.file("kubeconfig", JSON.stringify(kubeconfig));
    await this.#startController().ready();
  }

  async run(tracks) {
    const follow = async ([target, faults]) => {
      for (const { fault, pauseMs, lastsMs } of faults) {
        await sleep(pauseMs, this);
        await this.incidents.during(target, fault, () =>
          this.#strike(target, fault, () => sleep(lastsMs, this)),
        );
      }
    };
    await Promise.all(Object.entries(tracks).map(follow));
  }

  close() {
    for (const proxy of Object.values(this.proxies)) proxy.close();
  }

  async #strike(target, fault, endure) {
    const { fleet } = this.bed;
    if (fault === "compact") return fleet.compactStorage();
    if (fault === "rotateToken") return this.#rotateToken(target);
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
    this.bed.controller = new ControllerRun(["--kubeconfig", this.kubeconfig, "--v=4"]);
    this.runs.push(this.bed.controller);
    return this.bed.controller;
  }

  /** A token is bound to a Secret, whose deletion revokes it. */
  async #rotateToken(cluster) {
    const { clients, host, federation } = this.bed;
    const secrets = clients[cluster].resource(builtInTypes.secrets);
    const revoked = this.#anchors[cluster];
    const rotate = async () => {
      const anchor = { namespace: account.namespace, name: `token-${++this.#tokens}` };
      await secrets.create({ metadata: anchor });
      const { status } = await clients[cluster].request({
        method: "POST",
        path: `/api/v1/namespaces/${account.namespace}/serviceaccounts/${account.name}/token`,
        body: { spec: { boundObjectRef: { apiVersion: "v1", kind: "Secret", name: anchor.name } } },
      });
      if (cluster === "host") {
        await writeFile(`${this.tokenFile}.new`, status.token);
        await rename(`${this.tokenFile}.new`, this.tokenFile);
      } else {
        const ref = federation.systemRef((await federation.cluster(cluster)).spec.secretRef.name);
        await host.resource(builtInTypes.secrets).patch(ref, { stringData: { token: status.token } });
      }
      this.#anchors[cluster] = anchor;
      if (revoked) await unlessNotFound(secrets.delete(revoked));
    };
    await this.incidents.insist(rotate, { cluster, signal: this.signal });
  }
}
