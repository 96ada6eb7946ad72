// A member with two names, or with two hosts that don't know of each other, would have its copies deleted by turns.
import {
  annotationOf,
  annotations,
  isClusterReady,
  unlessError,
  withAnnotations,
  type KubeFedCluster,
  type Scope,
} from "@fedkit/federation-core/api";
import {
  InputError,
  KubeClient,
  KubeError,
  defaultLimits,
  keyOf,
  type CallOptions,
} from "@fedkit/kube-client";
import { memberAccess } from "../../../client/members/member-access.js";
import type { MemberCredential } from "../../../client/members/member-credential.js";
import { inParallel } from "../../../client/requests/in-parallel.js";
import type { AdminClient } from "../../host/admin-client.js";
import { isSameMember } from "../accounts/cluster-clashes.js";
import { findHostAccounts } from "../accounts/member-hosts.js";
import { readMemberId } from "../accounts/member-id.js";

/** Decides which clusters may be added, or move to a new address, in one round of imports. */
export class Newcomers {
  readonly #federation: AdminClient;
  readonly #options: CallOptions & { scope: Scope };
  /** By name, those that are joined or have been admitted. */
  readonly #clusters: Map<string, KubeFedCluster>;
  #identifying: Promise<unknown> | undefined;

  constructor(
    federation: AdminClient,
    joined: readonly KubeFedCluster[],
    options: CallOptions & { scope: Scope },
  ) {
    this.#federation = federation;
    this.#options = options;
    this.#clusters = new Map(joined.map((cluster) => [cluster.metadata.name ?? "", cluster]));
  }

  /** Resolves with the cluster and its member's id, once it has answered. Otherwise it rejects with the reason. */
  async admit(wanted: KubeFedCluster, credential: MemberCredential): Promise<KubeFedCluster> {
    this.#checkIsDistinct(withAnnotations(wanted, { memberId: undefined }));
    const id = await this.#examine(wanted, credential);
    const cluster = withAnnotations(wanted, { memberId: id });
    if (id)
      await (this.#identifying ??= inParallel([...this.#clusters], (entry) => this.#identify(...entry)));
    this.#checkIsDistinct(cluster);
    this.#clusters.set(cluster.metadata.name ?? "", cluster);
    return cluster;
  }

  #checkIsDistinct(cluster: KubeFedCluster) {
    const [source, id] = [annotationOf(cluster, "source"), annotationOf(cluster, "memberId")];
    for (const [name, other] of this.#clusters) {
      if (annotationOf(other, "source") === source) continue;
      if (isSameMember(other, cluster) || (id && id === annotationOf(other, "memberId")))
        throw new InputError(`That cluster is already joined as "${name}"`);
      if (name === cluster.metadata.name)
        throw new InputError(
          `Another cluster is named "${name}". Choose a name with the annotation ${annotations.clusterName}`,
        );
    }
  }

  async #examine(cluster: KubeFedCluster, credential: MemberCredential): Promise<string | undefined> {
    const { credentialProviders, systemNamespace: namespace } = this.#federation;
    const { timeoutMs } = this.#options;
    const member = new KubeClient(
      memberAccess(cluster, () => credential, credentialProviders),
      { timeoutMs, limits: defaultLimits },
    );
    try {
      await member.text({ path: "/api", ...this.#options });
      const { accounts } = await findHostAccounts(member, { ...this.#options, namespace });
      const mark = annotationOf(cluster, "host");
      const rival = accounts.find(
        (each) => annotationOf(each, "host") === mark && !annotationOf(each, "replacedBy"),
      );
      if (rival)
        throw new InputError(
          `A host has joined it with the service account ${keyOf(rival.metadata)}. Unjoin it there, or set "host" on the source`,
        );
      return await readMemberId(member, this.#options);
    } finally {
      await member.close();
    }
  }

  /** A cluster that was joined by hand may have no annotation with its id. One that does not answer is known by its address alone. */
  async #identify(name: string, cluster: KubeFedCluster) {
    if (annotationOf(cluster, "memberId") || !isClusterReady(cluster)) return;
    const reaching = this.#federation.reach(cluster, this.#options);
    const id = await unlessError(
      KubeError,
      reaching.then((member) => readMemberId(member, this.#options)),
    );
    this.#clusters.set(name, withAnnotations(cluster, { memberId: id }));
  }
}
