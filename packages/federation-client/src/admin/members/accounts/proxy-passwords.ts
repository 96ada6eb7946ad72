import type { KubeFedCluster } from "@fedkit/federation-core/api";
import { builtInTypes, type KubeObject, type Stored } from "@fedkit/kube-client";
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
import type { AdminClient } from "../../host/admin-client.js";
import { ChangeSet } from "../../host/changes.js";

type Store = Pick<AdminClient, "secrets" | "changes">;

/** Puts the password of the cluster's proxy, if it shows one, in its Secret. Call it before storing the cluster without it. */
export async function storeProxyPassword(
  { secrets, changes }: Store,
  cluster: KubeFedCluster,
): Promise<void> {
  const url = exposedProxyOf(cluster);
  if (!url) return;
  const filled = (secret: KubeObject) => withProxyLogin(secret, url);
  const secret = filled({ metadata: proxySecretRefOf(cluster.metadata) });
  await changes.ensure<KubeObject>(secrets, secret, filled);
}

/** Deletes the Secret with the password for the proxy of `cluster`, unless `next` still needs it. */
export async function removeProxyPassword(
  { secrets, changes }: Store,
  { cluster, next }: { cluster: KubeFedCluster | undefined; next?: KubeFedCluster },
): Promise<void> {
  if (!cluster || !lacksProxyPassword(cluster) || (next && lacksProxyPassword(next))) return;
  await changes.remove(secrets, proxySecretRefOf(cluster.metadata));
}

/** For a KubeFedCluster that something else has stored. It rejects with a conflict if `cluster` is out of date. */
export async function moveProxyPassword(
  { host, clusters }: FederationClient,
  cluster: Stored<KubeFedCluster>,
  { signal }: Cancellable,
): Promise<Stored<KubeFedCluster>> {
  const hidden = withoutProxyPassword(cluster);
  const store = { secrets: host.resource(builtInTypes.secrets), changes: new ChangeSet({ signal }) };
  await storeProxyPassword(store, cluster);
  const { resourceVersion, annotations } = hidden.metadata;
  const patch = { metadata: { resourceVersion, annotations }, spec: { proxyURL: hidden.spec.proxyURL } };
  return clusters.patch(cluster.metadata, patch, { signal });
}

/** Puts the password back in `proxyURL`, which is the only place where KubeFed looks. */
export async function restoreProxyPassword(
  federation: AdminClient,
  cluster: Stored<KubeFedCluster>,
): Promise<void> {
  const { host, clusters, changes, signal } = federation;
  const proxyURL = await readProxyLogin(host, cluster, { signal });
  if (!proxyURL) return;
  await changes.edit(clusters, cluster.metadata, (stored) => ({
    ...stored,
    spec: { ...stored.spec, proxyURL },
  }));
  await removeProxyPassword(federation, { cluster });
  changes.warnings.push(
    `KubeFed reads a proxy's password only from proxyURL, so whoever may read the KubeFedCluster ${cluster.metadata.name} can then see it.`,
  );
}
