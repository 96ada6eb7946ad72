import { orAbsent } from "@fedkit/federation-core/api";
import { InputError, builtInTypes } from "@fedkit/kube-client";
import * as z from "@fedkit/federation-core/zod";
import { parseQuietly, textIn } from "../../../client/members/member-credential.js";
import {
  credentialAmong,
  endpointIn,
  execExtension,
  extensionOf,
  kubeconfigCluster,
  listerOf,
  text,
  type FoundCluster,
  type SourceReader,
} from "./found-cluster.js";

const type = { group: "cluster.x-k8s.io", kind: "Cluster", plural: "clusters", namespaced: true };

const variables = z
  .array(z.object({ name: z.string(), value: z.string() }))
  .transform((all) => Object.fromEntries(all.map(({ name, value }) => [name, value])));
const exec = z.object({ command: z.string(), args: orAbsent(z.array(z.string())), env: orAbsent(variables) });
const user = z.object({
  token: text,
  "client-certificate-data": text,
  "client-key-data": text,
  exec: orAbsent(exec),
});

/** A general kubeconfig loader would read the files and run the commands that the text names. */
const kubeconfigSchema = z.object({
  "current-context": text,
  contexts: z.array(
    z.object({ name: z.string(), context: z.object({ cluster: z.string(), user: z.string() }) }),
  ),
  clusters: z.array(z.object({ name: z.string(), cluster: kubeconfigCluster })),
  users: z.array(z.object({ name: z.string(), user })),
});

function clusterIn(kubeconfig: string, named: string): FoundCluster {
  const config = parseQuietly(kubeconfig, kubeconfigSchema);
  const [only, ...others] = config?.contexts ?? [];
  const current =
    others.length === 0 ? only : config?.contexts.find(({ name }) => name === config["current-context"]);
  const entry = config?.clusters.find(({ name }) => name === current?.context.cluster)?.cluster;
  const login = config?.users.find(({ name }) => name === current?.context.user)?.user;
  if (!entry || !login)
    throw new InputError(`${named} has no kubeconfig with a current cluster and user in "value"`);
  return {
    ...endpointIn(entry),
    credential: credentialAmong({
      token: login.token,
      certData: login["client-certificate-data"],
      keyData: login["client-key-data"],
      exec: login.exec && { ...login.exec, config: extensionOf(entry, execExtension) },
    }),
  };
}

/** Cluster API keeps each cluster's kubeconfig in a Secret beside it. */
export const clusterApiClusters: SourceReader = {
  list: listerOf(type, ["v1beta2", "v1beta1"]),
  async read({ metadata: { namespace, name } }, { host, signal }) {
    const ref = { namespace, name: `${name}-kubeconfig` };
    const secret = await host.resource(builtInTypes.secrets).find(ref, { signal });
    if (!secret) throw new InputError(`There is no Secret ${ref.name}`);
    return clusterIn(textIn(secret, "value") ?? "", `The Secret ${ref.name}`);
  },
};
