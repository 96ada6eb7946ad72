import { validate } from "@fedkit/federation-core/api";
import { InputError } from "@fedkit/kube-client";
import * as z from "@fedkit/federation-core/zod";
import {
  kubeconfigCluster,
  endpointIn,
  execExtension,
  extensionOf,
  listerOf,
  type SourceReader,
} from "./found-cluster.js";

const type = {
  group: "multicluster.x-k8s.io",
  kind: "ClusterProfile",
  plural: "clusterprofiles",
  namespaced: true,
};

const offers = z.array(z.object({ name: z.string(), cluster: z.unknown().optional() })).nullish();
const statusSchema = z.object({ accessProviders: offers, credentialProviders: offers });
const additions = z.object({
  args: z.array(z.string()).optional(),
  env: z.record(z.string(), z.string()).optional(),
});

/** SIG Multicluster's inventory. A profile offers addresses by the names of providers, and holds no credential. */
export const clusterProfiles: SourceReader = {
  // Both versions show the same objects, and only the older shows a manager's `credentialProviders`.
  list: listerOf(type, ["v1alpha1", "v1alpha2"]),
  read({ status = {} }, { providers }) {
    const { accessProviders, credentialProviders } = validate(statusSchema, status, "Its status");
    // The second field is the deprecated one, and the order of the provider file decides among the names.
    const offered = [...(accessProviders ?? []), ...(credentialProviders ?? [])];
    const [offer] = providers.flatMap(({ name }) => offered.find((each) => each.name === name) ?? []);
    if (offered.length === 0) throw new InputError("Its status has no accessProviders yet");
    if (!offer) {
      const names = offered.map(({ name }) => `"${name}"`).join(" or ");
      throw new InputError(
        `No credential provider is named ${names}. Add one to --clusterprofile-provider-file`,
      );
    }
    const entry = validate(kubeconfigCluster, offer.cluster, `Its cluster for "${offer.name}"`);
    const added = {
      args: extensionOf(entry, "clusterprofiles.multicluster.x-k8s.io/exec/additional-args"),
      env: extensionOf(entry, "clusterprofiles.multicluster.x-k8s.io/exec/additional-envs"),
    };
    return {
      ...endpointIn(entry),
      credential: {
        kind: "Plugin",
        provider: offer.name,
        config: extensionOf(entry, execExtension),
        ...validate(additions, added, "What it adds to the plugin"),
      },
    };
  },
};
