// The tokens with which the controller and the agent pass the proxies.
import { rename, writeFile } from "node:fs/promises";
import { builtInTypes, unlessNotFound } from "@fedkit/kube-client";
import { agentMember } from "./script.js";
import { Track } from "./track.js";

const admin = { namespace: "default", name: "controller" };

export class Logins extends Track {
  #tokens = 0;
  /** Each cluster's `{ account, anchor, tokenFile, kubeconfig }`. */
  #logins = {};

  async prepare(proxies) {
    for (const [name, client] of Object.entries(this.bed.clients)) {
      await client.resource(builtInTypes.serviceAccounts).create({ metadata: admin });
      await client.resource(builtInTypes.clusterRoleBindings).create({
        metadata: { name: admin.name },
        roleRef: { kind: "ClusterRole", name: "cluster-admin" },
        subjects: [{ kind: "ServiceAccount", ...admin }],
      });
      const tokenFile = await this.bed.file("token", "");
      const config = {
        clusters: [{ name, cluster: { server: proxies[name].url } }],
        users: [{ name, user: { tokenFile } }],
        contexts: [{ name, context: { cluster: name, user: name } }],
        "current-context": name,
      };
      this.#logins[name] = {
        tokenFile,
        kubeconfig: await this.bed.file("kubeconfig", JSON.stringify(config)),
      };
      await this.actAs(name);
    }
  }

  kubeconfigOf(cluster) {
    return this.#logins[cluster].kubeconfig;
  }

  /** Resolves with the cluster's kubeconfig, which then has this account's token, as a pod has. */
  async actAs(cluster, account = admin) {
    Object.assign(this.#logins[cluster], { account, anchor: undefined });
    await this.rotate(cluster);
    return this.kubeconfigOf(cluster);
  }

  /** A token is bound to a Secret, whose deletion revokes it. */
  rotate(cluster) {
    const { clients, host, federation } = this.bed;
    const secrets = clients[cluster].resource(builtInTypes.secrets);
    const login = this.#logins[cluster];
    const { account, anchor: revoked, tokenFile } = login;
    const rotate = async () => {
      const anchor = { namespace: account.namespace, name: `token-${++this.#tokens}` };
      await secrets.create({ metadata: anchor });
      const { status } = await clients[cluster].request({
        method: "POST",
        path: `/api/v1/namespaces/${account.namespace}/serviceaccounts/${account.name}/token`,
        body: { spec: { boundObjectRef: { apiVersion: "v1", kind: "Secret", name: anchor.name } } },
      });
      if (["host", agentMember].includes(cluster)) {
        await writeFile(`${tokenFile}.new`, status.token);
        await rename(`${tokenFile}.new`, tokenFile);
      } else {
        const ref = federation.systemRef((await federation.cluster(cluster)).spec.secretRef.name);
        await host.resource(builtInTypes.secrets).patch(ref, { stringData: { token: status.token } });
      }
      login.anchor = anchor;
      if (revoked) await unlessNotFound(secrets.delete(revoked));
    };
    return this.insist(rotate, { cluster });
  }
}
