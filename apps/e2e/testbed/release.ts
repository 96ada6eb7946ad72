import { apply, rolloutStatus } from "@fedkit/federation-client/admin";
import { builtInTypes, formatYaml } from "@fedkit/kube-client";
import { comesToMatch } from "./observe.js";
import { manifest, workload } from "./samples.js";

export const canary = { name: "canary", clusterSelector: { matchLabels: { ring: "canary" } } };
export const production = { name: "production", clusterSelector: {} };
export const gated = { stages: [canary, { ...production, approval: true }] };
/** No simulated node can pull it. */
export const badImage = "registry.invalid/web:2";

export const web = (image) =>
  manifest(
    "Deployment",
    "web",
    workload("web", { replicas: 1, image, envFrom: [{ secretRef: { name: "db" } }] }),
    "apps/v1",
  );
export const password = (value) => manifest("Secret", "db", { stringData: { password: value } });

/** The app "shop" in a namespace of its own. Member a must be labelled as the canary. */
export async function openApp(bed, rollout) {
  const namespace = await bed.namespace();
  const query = { namespace, name: "shop" };
  const policy = { app: { name: "shop", rollout } };
  const report = () => rolloutStatus(bed.host, query);
  const copies = (type, name) =>
    Promise.all(bed.members.map((member) => bed.clients[member].resource(type).find({ namespace, name })));
  return {
    namespace,
    query,
    report,
    copies,
    store: (manifests, options = {}) =>
      apply(bed.host, { ...query, manifests, policy: { ...policy, rules: [] }, ...options }),
    /** The flags that name these objects and the policy. */
    async input(objects) {
      const folder = await bed.folder({
        "app.yaml": objects.map(formatYaml).join("---\n"),
        "fedkit.yaml": formatYaml(policy),
      });
      return ["-f", folder, "--policy", `${folder}/fedkit.yaml`, "-n", namespace, "--name", "shop"];
    },
    rollout: (verb, ...args) => bed.fedkit("rollout", verb, "shop", "-n", namespace, ...args),
    reaches: (phase, revision) => comesToMatch(report, { phase, revision }),
    images: async () =>
      (await copies(builtInTypes.deployments, "web")).map(
        (copy) => copy?.spec.template.spec.containers[0].image,
      ),
    /** The versions of the app's copies in member b, which is production. */
    async productionWrites() {
      const types = [builtInTypes.deployments, builtInTypes.secrets, builtInTypes.jobs];
      const lists = await Promise.all(types.map((type) => bed.clients.b.resource(type).list({ namespace })));
      return lists
        .flat()
        .map(({ metadata }) => `${metadata.uid} ${metadata.generation ?? metadata.resourceVersion}`);
    },
  };
}
