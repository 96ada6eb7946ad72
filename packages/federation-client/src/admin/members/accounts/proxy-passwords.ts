import type { KubeFedCluster } from "@fedkit/federation-core/api";
import { builtInTypes, type KubeClient, type KubeObject, type Stored } from "@fedkit/kube-client";
import type { Cancellable } from "@fedkit/wait-utils";
import type { FederationClient } from "../../../client/federation-client.js";
import {
  exposedProxyOf,
  lacksProxyPassword,
  proxySecretRefOf,
  readProxyLogin,
  withProxyLogin,
  withoutProxyPassword,
} from "../../../client/members/proxy-login.js";
import { ChangeSet } from "../../host/changes.js";

/** Puts the password of the cluster's proxy, if it shows one, in its Secret. Call it before storing the cluster without it. */
export async function storeProxyPassword(
  host: KubeClient,
  cluster: KubeFedCluster,
  changes: ChangeSet,
): Promise<void> {
  const url = exposedProxyOf(cluster);
  if (!url) return;
  const holding = (secret: KubeObject) => withProxyLogin(secret, url);
  const secret = holding({ metadata: proxySecretRefOf(cluster.metadata) });
  await changes.ensure<KubeObject>(host.resource(builtInTypes.secrets), secret, holding);
}

/** Deletes the Secret with the password for the proxy of `cluster`, unless `next` still needs it. */
export async function removeProxyPassword(
  host: KubeClient,
  { cluster, next }: { cluster: KubeFedCluster | undefined; next?: KubeFedCluster },
  changes: ChangeSet,
): Promise<void> {
  if (!cluster || !lacksProxyPassword(cluster) || (next && lacksProxyPassword(next))) return;
  await changes.remove(host.resource(builtInTypes.secrets), proxySecretRefOf(cluster.metadata));
}

/** For a KubeFedCluster that something else has stored. It rejects with a conflict if `cluster` is out of date. */
export async function moveProxyPassword(
  { host, clusters }: FederationClient,
  cluster: Stored<KubeFedCluster>,
  { signal }: Cancellable,
): Promise<Stored<KubeFedCluster>> {
  const hidden = withoutProxyPassword(cluster);
  await storeProxyPassword(host, cluster, new ChangeSet({ signal }));
  const { resourceVersion, annotations } = hidden.metadata;
  const patch = { metadata: { resourceVersion, annotations }, spec: { proxyURL: hidden.spec.proxyURL } };
  return clusters.patch(cluster.metadata, patch, { signal });
}

/** Puts the password back in `proxyURL`, which is the only place where KubeFed looks. */
export async function restoreProxyPassword(
  { host, clusters }: FederationClient,
  cluster: Stored<KubeFedCluster>,
  changes: ChangeSet,
  { signal }: Cancellable,
): Promise<void> {
  const proxyURL = await readProxyLogin(host, cluster, { signal });
  if (!proxyURL) return;
  await changes.edit(clusters, cluster.metadata, (stored) => ({
    ...stored,
    spec: { ...stored.spec, proxyURL },
  }));
  await removeProxyPassword(host, { cluster }, changes);
  changes.warnings.push(
    `KubeFed reads a proxy's password only from proxyURL, so whoever may read the KubeFedCluster ${cluster.metadata.name} can then see it.`,
  );
}
