// The app whose releases pass through the storm: how a tool stores them, and what the members hold of them.
import { defaultTypes } from "@fedkit/federation-client";
import { builtInTypes, isAlreadyExists, isConflict, keyOf, unlessNotFound } from "@fedkit/kube-client";
import { poll } from "@fedkit/wait-utils";
import { stormPatienceMs } from "../patience.js";
import { everywhere, on, override, workload } from "../samples.js";
import { members, staged } from "./script.js";
import { Track } from "./track.js";

const { configMaps, deployments } = defaultTypes;
const refOf = (name) => ({ namespace: staged, name });
const stages = [
  { name: "canary", clusterSelector: { matchLabels: { staged: "canary" } }, soak: "500ms" },
  { name: "production", clusterSelector: {}, approval: true },
];

/** The members run no workload controller, so a count in the status stands for a sickness. */
const deployment = (name, container) => ({
  template: workload(name, { replicas: 1, ...container }),
  health: { current: "!has(status.unavailableReplicas)" },
});

const hook = (events, policy, data) => ({
  template: {
    metadata: { annotations: { "helm.sh/hook": events, "helm.sh/hook-delete-policy": policy } },
    data,
  },
});

/**
 * As `[type, name, spec]`. Each release has a generated ConfigMap of its own, and every other one gives b the regional
 * ConfigMap. No release changes a Deployment. A bad one can't be rendered for a. Each has
 * another key in its install hook.
 */
function objectsOf({ number, isBad, tuning = "none" }) {
  const template = { data: { release: String(number) } };
  const forB = (value) => [override("b", { op: "add", path: "/data/own", value })];
  const broken = isBad ? [override("a", { path: "/no/such/field", value: 1 })] : undefined;
  const region = number % 2 ? { placement: on("a", "b"), overrides: forB("b") } : { placement: on("a") };
  return [
    [configMaps, "left", { template, overrides: broken }],
    [configMaps, "right", { template, overrides: forB(tuning) }],
    [configMaps, `generated-${number}`, { template }],
    [configMaps, "regional", { template, ...region }],
    [configMaps, "key", hook("pre-install", "before-hook-creation", { key: String(number) })],
    [configMaps, "gate", hook("pre-upgrade,post-rollback", "hook-succeeded", template.data)],
    [deployments, "user", deployment("user", { envFrom: [{ configMapRef: { name: "left" } }] })],
    [deployments, "other", deployment("other")],
  ];
}

export class StagedApp extends Track {
  ref = refOf(staged);

  /** As `fedkit apply --prune` does, one object at a time. With `name`, the app is renamed. */
  async release(release, name = this.ref.name) {
    const { federation } = this.bed;
    const former = this.ref;
    this.ref = refOf(name);
    const objects = objectsOf(release);
    const digestOf = (name) => `${name}-${Object.values(release).join("-")}`;
    await this.put(federation.apps, this.ref, {
      annotations: { "fedkit.io/applying": "true" },
      spec: { rollout: { stages }, input: objects.map(([, name]) => digestOf(name)) },
    });
    const labels = { "fedkit.io/app": name };
    for (const [type, name, spec] of objects)
      await this.put(federation.resource(type), refOf(name), {
        labels,
        annotations: { "fedkit.io/input": digestOf(name) },
        spec: { placement: everywhere, ...spec },
      });

    const maps = this.bed.host.resource(configMaps.federated);
    for (const { metadata } of await this.insist(() => maps.list({ namespace: staged }))) {
      if (objects.some(([, name]) => name === metadata.name)) continue;
      await this.insist(() => unlessNotFound(maps.patch(refOf(metadata.name), { metadata: { labels } })));
      await this.insist(() => unlessNotFound(maps.delete(refOf(metadata.name))));
    }
    if (former.name !== name) await this.insist(() => unlessNotFound(federation.apps.delete(former)));
    await this.ask("applying", null);
  }

  put(resource, ref, { labels, annotations, spec }) {
    const store = async () => {
      const stored = await resource.find(ref);
      if (!stored) return resource.create({ metadata: { ...ref, labels, annotations }, spec });
      const metadata = {
        ...stored.metadata,
        labels,
        annotations: { ...stored.metadata.annotations, ...annotations },
      };
      return resource.replace({ ...stored, metadata, spec });
    };
    return this.insist(store, { isExpected: (error) => isConflict(error) || isAlreadyExists(error) });
  }

  ask(annotation, value) {
    const patch = { metadata: { annotations: { [`fedkit.io/${annotation}`]: value } } };
    return this.insist(() => this.bed.federation.apps.patch(this.ref, patch));
  }

  async loseRecords() {
    const secrets = this.bed.host.resource(builtInTypes.secrets);
    const stored = await this.insist(() => secrets.list({ namespace: this.bed.federation.systemNamespace }));
    for (const { metadata } of stored)
      if (metadata.annotations?.["fedkit.io/rollout-of"] === keyOf(this.ref))
        await this.insist(() => unlessNotFound(secrets.delete(metadata)));
  }

  labelCanary(value) {
    const { federation } = this.bed;
    const patch = { metadata: { labels: { staged: value } } };
    return this.insist(() => federation.clusters.patch(federation.systemRef("a"), patch));
  }

  /** Makes a Deployment in the canary sick, or well again. */
  sicken(name, isSick) {
    const copies = this.bed.clients.a.resource(deployments.target);
    const patch = { status: { unavailableReplicas: isSick ? 1 : null } };
    return this.insist(() => copies.patch(refOf(name), patch, { subresource: "status" }), { cluster: "a" });
  }

  deleteCopy(name, cluster) {
    const copies = this.bed.clients[cluster].resource(configMaps.target);
    return this.insist(() => unlessNotFound(copies.delete(refOf(name))), { cluster });
  }

  /** By member and name, the data of each ConfigMap and the pods of each Deployment. */
  async held() {
    const read = async (cluster) => {
      const query = { namespace: staged, labelSelector: "kubefed.io/managed=true" };
      const list = ({ target }) =>
        this.insist(() => this.bed.clients[cluster].resource(target).list(query), { cluster });
      const copies = [...(await list(configMaps)), ...(await list(deployments))];
      return [
        cluster,
        Object.fromEntries(copies.map(({ metadata, data, spec }) => [metadata.name, data ?? spec.template])),
      ];
    };
    return Object.fromEntries(await Promise.all(members.map(read)));
  }

  /** Resolves with a status of the app's present generation that passes the test. */
  async reaches(holds) {
    let status;
    const look = async () => {
      const stored = await this.insist(() => this.bed.federation.apps.get(this.ref));
      ({ status } = stored);
      return status?.observedGeneration === stored.metadata.generation && holds(status);
    };
    const describe = () => JSON.stringify(status);
    await poll(look, {
      description: `${holds}`,
      describe,
      intervalMs: 200,
      timeoutMs: stormPatienceMs,
      signal: this.signal,
    });
    return status;
  }

  inPhase(wanted) {
    return this.reaches(Object.assign(({ phase }) => phase === wanted, { toString: () => wanted }));
  }
}
