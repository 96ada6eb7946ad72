import { FreshReads, unlessForbidden } from "@fedkit/federation-client/internal";
import type { FederatedObject, FederatedType } from "@fedkit/federation-core/api";
import { locateCopies } from "@fedkit/federation-core/render";
import { helmReleaseOf, isPlainPartOf } from "@fedkit/federation-core/safety";
import { builtInTypes, type KubeClient, type Stored } from "@fedkit/kube-client";
import type { Cancellable } from "@fedkit/wait-utils";

/** Nearly every chart has one of these. The controller's own chart lets it list all but ConfigMaps. */
const { configMaps, daemonSets, deployments, serviceAccounts, services, statefulSets } = builtInTypes;
const telltales = [configMaps, daemonSets, deployments, serviceAccounts, services, statefulSets];

/** Finds out whether Helm has put a release's own objects on the host, in place of its federated objects. */
export class HostReleases {
  readonly #host: KubeClient;
  readonly #type: FederatedType;
  readonly #signal: AbortSignal | undefined;
  readonly #byNamespace = new FreshReads((namespace) => this.#list(namespace));

  constructor(host: KubeClient, type: FederatedType, { signal }: Cancellable) {
    this.#host = host;
    this.#type = type;
    this.#signal = signal;
  }

  async isOnHost(object: Stored<FederatedObject>): Promise<boolean> {
    const release = helmReleaseOf(object);
    if (!release) return false;
    const namesakes = this.#host.resource(this.#type.target);
    const found = await Promise.all([
      unlessForbidden(namesakes.find(locateCopies(this.#type, object), { signal: this.#signal })),
      this.#byNamespace.read(release.namespace),
    ]);
    return found.flat().some((each) => each && isPlainPartOf(release, each));
  }

  async #list(namespace: string): Promise<Stored[]> {
    const selection = { namespace, labelSelector: "app.kubernetes.io/managed-by=Helm", signal: this.#signal };
    const lists = telltales.map((type) => unlessForbidden(this.#host.resource(type).list(selection)));
    return (await Promise.all(lists)).flatMap((list) => list ?? []);
  }
}
