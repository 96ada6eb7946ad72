import { FreshReads, unlessForbidden } from "@fedkit/federation-client/internal";
import type { FederatedObject, FederatedType } from "@fedkit/federation-core/api";
import { locateCopies } from "@fedkit/federation-core/render";
import { helmReleaseOf, isPlainPartOf } from "@fedkit/federation-core/safety";
import { builtInTypes, type KubeClient, type Stored } from "@fedkit/kube-client";
import type { Cancellable } from "@fedkit/wait-utils";

/** Nearly every chart has one of these. The controller's own chart lets it list all but ConfigMaps. */
const { configMaps, daemonSets, deployments, serviceAccounts, services, statefulSets } = builtInTypes;
const telltales = [configMaps, daemonSets, deployments, serviceAccounts, services, statefulSets];

/** Returns the test of whether Helm has put a release's own objects on the host, in place of its federated objects. */
export function releaseFinder(host: KubeClient, type: FederatedType, { signal }: Cancellable) {
  const byNamespace = new FreshReads((namespace) => {
    const selection = { namespace, labelSelector: "app.kubernetes.io/managed-by=Helm", signal };
    return Promise.all(telltales.map((each) => unlessForbidden(host.resource(each).list(selection))));
  });
  return async (object: Stored<FederatedObject>): Promise<boolean> => {
    const release = helmReleaseOf(object);
    if (!release) return false;
    const found = await Promise.all([
      unlessForbidden(host.resource(type.target).find(locateCopies(type, object), { signal })),
      byNamespace.read(release.namespace),
    ]);
    return found.flat(2).some((each) => each && isPlainPartOf(release, each));
  };
}
