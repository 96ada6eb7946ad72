// Where a Secret's data is kept on the host, and who can get at it.
import { defaultTypes } from "@fedkit/federation-client";
import { apply, deleteApplied, install, plan, rollback, setTeam } from "@fedkit/federation-client/admin";
import {
  KubeClient,
  builtInTypes,
  customResourceDefinitions,
  formatYaml,
  loadKubeConfig,
  unlessNotFound,
} from "@fedkit/kube-client";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { accountToken, hostKubeconfigWith } from "../testbed/logins.js";
import { conditionOf, entryOf, eventually } from "../testbed/observe.js";
import { everywhere, manifest, on, override } from "../testbed/samples.js";
import { Subject, Testbed, calmHealth } from "../testbed/testbed.js";

const bed = await Testbed.federated({ config: calmHealth });
const { host, federation } = bed;
const { secrets } = defaultTypes;
const hostSecrets = host.resource(builtInTypes.secrets);
const labels = { "fedkit.io/federate": "true" };
const valuesType = "fedkit.io/values.v1";
await federation.clusters.patch(federation.systemRef("a"), { metadata: { labels: { ring: "canary" } } });

const stages = [
  { name: "canary", clusterSelector: { matchLabels: { ring: "canary" } } },
  { name: "production", clusterSelector: {}, approval: true },
];
const secretWith = (password) => manifest("Secret", "db", { stringData: { password } });
const storedIn = (namespace) => hostSecrets.list({ namespace, fieldSelector: `type=${valuesType}` });
const subjectIn = (namespace, name = "db") => new Subject(bed, secrets, { namespace, name });
const reasonOf = async (subject) => conditionOf(await subject.get())?.reason;
const valuesOf = (subject, key = "password") =>
  Promise.all(bed.members.map(async (name) => atob((await subject.copy(name))?.data?.[key] ?? "")));
const applied = async (options, client = host) => {
  const result = await apply(client, options);
  await result.waitUntilReady();
  return result;
};
const changesOf = ({ host, clusters }) => [...host, ...clusters.flatMap(({ changes }) => changes)];

describe("apply", () => {
  it("keeps every cluster's values in one Secret of its own, which goes with them", async () => {
    const namespace = await bed.namespace();
    const theirs = await hostSecrets.create({
      metadata: { namespace, name: "db" },
      stringData: { own: "1" },
    });
    const patch = (key, value) => [{ op: "add", path: `/stringData/${key}`, value }];
    const optionsWith = (password) => {
      const spec = {
        placement: everywhere,
        template: { stringData: { password, user: "${fedkit.cluster.name}-user" } },
        variants: [
          { clusterNames: ["a"], clusterOverrides: patch("extra", "hidden-variant") },
          { clusterNames: ["b"] },
        ],
        overrideRules: [{ clusterName: "b", clusterOverrides: patch("extra", "hidden-rule") }],
        overrides: [override("b", ...patch("password", "hidden-override"))],
      };
      const object = manifest("FederatedSecret", "db", { spec }, "types.kubefed.io/v1beta1");
      return { namespace, name: "shop", prune: true, manifests: [object] };
    };
    const subject = subjectIn(namespace);
    await applied(optionsWith("hidden-1"));
    expect(await Promise.all(["password", "extra", "user"].map((key) => valuesOf(subject, key)))).toEqual([
      ["hidden-1", "hidden-override"],
      ["hidden-variant", "hidden-rule"],
      ["a-user", "b-user"],
    ]);
    expect(JSON.stringify(await subject.get())).not.toContain("hidden");
    const [first] = await storedIn(namespace);
    expect(first).toMatchObject({ metadata: { labels, name: (await subject.get()).spec.secretRef.name } });
    await subject.matching("a", "b");

    expect(changesOf(await plan(host, optionsWith("hidden-1")))).toEqual([]);
    const { changes } = await apply(host, optionsWith("hidden-1"));
    expect([changes.map(({ action }) => action), await storedIn(namespace)]).toEqual([
      ["unchanged"],
      [first],
    ]);

    const planned = await plan(host, optionsWith("hidden-2"));
    expect(changesOf(planned)).toMatchObject([{ action: "updated" }, { action: "update" }]);
    expect(JSON.stringify(planned)).not.toContain("hidden");
    await applied(optionsWith("hidden-2"));
    expect([await valuesOf(subject), (await storedIn(namespace)).length]).toEqual([
      ["hidden-2", "hidden-override"],
      1,
    ]);

    await applied({ ...optionsWith(), manifests: [manifest("ConfigMap", "other")], review: () => true });
    expect(await hostSecrets.list({ namespace })).toEqual([theirs]);
  });

  it("moves an app's inline data with no revision and no write, and stages and undoes it as before", async () => {
    const namespace = await bed.namespace();
    const [subject, app] = [subjectIn(namespace), { namespace, name: "shop" }];
    const policy = { rules: [], app: { name: "shop", rollout: { stages } } };
    const optionsWith = (password) => ({ namespace, policy, manifests: [secretWith(password)] });
    const status = async () => (await federation.apps.get(app)).status;
    await applied({ ...optionsWith("hidden-1"), inlineSecrets: true });
    expect(await storedIn(namespace)).toEqual([]);

    const writes = await bed.memberWrites(secrets);
    expect((await plan(host, optionsWith("hidden-1"))).rollouts).toMatchObject([{ start: "None" }]);
    await applied(optionsWith("hidden-1"));
    expect(await storedIn(namespace)).toHaveLength(1);
    await bed.startController();
    await applied(optionsWith("hidden-1"));
    expect([await bed.memberWrites(secrets), (await status()).revision]).toEqual([writes, 1]);

    await apply(host, optionsWith("hidden-2"));
    await eventually(status).toMatchObject({ phase: "AwaitingApproval", revision: 2 });
    expect(await valuesOf(subject)).toEqual(["hidden-2", "hidden-1"]);
    const diff = await bed.succeed("rollout", "history", "shop", "-n", namespace, "--diff=1..2");
    expect(diff).toMatch(/password: .*\(after\)/);
    expect(diff).not.toMatch(/hidden|secretRef/);

    // Its stored values go at once, and the revisions serve until the deletion has been staged or undone.
    await deleteApplied(host, { namespace, manifests: [secretWith("")], wait: false, review: () => true });
    expect(await storedIn(namespace)).toEqual([]);
    await bed.startController();
    await eventually(status).toMatchObject({ phase: "AwaitingApproval", revision: 3 });
    expect(await valuesOf(subject)).toEqual(["", "hidden-1"]);
    await bed.succeed("rollout", "undo", "shop", "-n", namespace);
    await eventually(() => valuesOf(subject)).toEqual(["hidden-1", "hidden-1"]);
  });

  it("makes no revision of an object whose stored values are lost, and stores them again", async () => {
    const namespace = await bed.namespace();
    const subject = subjectIn(namespace);
    const options = {
      namespace,
      policy: { rules: [], app: { name: "shop" } },
      manifests: [secretWith("kept")],
    };
    const status = async () => (await federation.apps.get({ namespace, name: "shop" })).status;
    await applied(options);
    const writes = await bed.memberWrites(secrets);
    await hostSecrets.delete((await storedIn(namespace))[0].metadata);
    await eventually(() => reasonOf(subject)).toBe("SourceMissing");
    await eventually(async () => JSON.stringify(await status())).toContain("fedkit apply");
    await applied(options);
    expect([await bed.memberWrites(secrets), (await status()).revision]).toEqual([writes, 1]);
  });

  it("deletes stored values that no object has named for a while", async () => {
    const namespace = await bed.namespace();
    const optionsFor = (name) => ({
      namespace,
      manifests: [manifest("Secret", name, { stringData: { key: name } })],
    });
    await Promise.all(["gone", "stays"].map((name) => applied(optionsFor(name))));
    await subjectIn(namespace, "gone").delete();
    await subjectIn(namespace, "gone").gone();
    await apply(host, optionsFor("stays"));
    expect(await storedIn(namespace)).toHaveLength(2);
    const clock = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 3_600_000);
    await apply(host, optionsFor("stays")).finally(() => clock.mockRestore());
    expect(await storedIn(namespace)).toMatchObject([
      { metadata: { name: expect.stringContaining("stays") } },
    ]);
  });

  it("stores a large Secret, and refuses values that no Secret holds", async () => {
    const namespace = await bed.namespace();
    const noise = (bytes) =>
      Buffer.from(Array.from({ length: bytes }, () => Math.random() * 256)).toString("base64");
    const optionsWith = (data) => ({ namespace, manifests: [manifest("Secret", "db", { data })] });
    const data = { blob: noise(900_000) };
    await applied(optionsWith(data));
    expect((await subjectIn(namespace).copy("a")).data.blob === data.blob).toBe(true);
    await expect(apply(host, optionsWith({ blob: noise(1_100_000) }))).rejects.toThrow(/1 MiB/);
    await deleteApplied(host, { ...optionsWith(data), review: () => true });
  });
});

describe("another tool's Secret", () => {
  it("is copied only while it agrees, and no copy is ever emptied", async () => {
    const namespace = await bed.namespace();
    const ref = { namespace, name: "issued" };
    const type = "kubernetes.io/basic-auth";
    const subject = await bed.create(secrets, { namespace, name: "db" }, { secretRef: { name: ref.name } });
    await eventually(() => reasonOf(subject)).toBe("SourceMissing");
    await hostSecrets.create({ metadata: ref, type, stringData: { password: "one" } });
    await eventually(() => reasonOf(subject)).toBe("SourceNotLabelled");
    expect(await subject.copy("a")).toBeUndefined();

    await hostSecrets.patch(ref, { metadata: { labels } });
    await eventually(() => valuesOf(subject)).toEqual(["one", "one"]);
    expect((await subject.copy("a")).type).toBe(type);
    await hostSecrets.patch(ref, { stringData: { password: "two" } });
    await eventually(() => valuesOf(subject)).toEqual(["two", "two"]);
    const { apiVersion, kind, spec } = await subject.get();
    const options = { namespace, manifests: [{ apiVersion, kind, metadata: { name: "db" }, spec }] };
    expect((await plan(host, options)).clusters.flatMap(({ changes }) => changes)).toEqual([]);

    const writes = await bed.memberWrites(secrets);
    await hostSecrets.patch(ref, { data: { password: "" } });
    await eventually(async () => conditionOf(await subject.get()).message).toContain("has no data");
    await hostSecrets.delete(ref);
    await eventually(async () => conditionOf(await subject.get()).message).toContain("does not exist");
    expect((await plan(host, options)).warnings.join()).toContain("does not exist");
    expect([await valuesOf(subject), await bed.memberWrites(secrets)]).toEqual([["two", "two"], writes]);
    await subject.delete();
    await subject.gone();
  });

  it("takes the place of equal inline data with no write", async () => {
    const namespace = await bed.namespace();
    const template = { stringData: { password: "same" } };
    const subject = await bed.create(secrets, { namespace, name: "db" }, { template });
    await subject.propagated();
    const writes = await bed.memberWrites(secrets);
    await hostSecrets.create({ metadata: { namespace, name: "db", labels }, ...template });
    await subject.patch({ spec: { template: null, secretRef: { name: "db" } } });
    await subject.propagated();
    expect(await bed.memberWrites(secrets)).toBe(writes);
  });

  it("is never taken over in a member, which may be the host", async () => {
    const namespace = await bed.namespace();
    const source = { metadata: { namespace, name: "db", labels }, stringData: { password: "one" } };
    await hostSecrets.create(source);
    const there = await bed.clients.a.resource(builtInTypes.secrets).create(source);
    const metadata = { namespace, name: "db", annotations: { "fedkit.io/adopt": "true" } };
    const subject = await bed.create(secrets, metadata, { secretRef: { name: "db" }, placement: on("a") });
    await eventually(async () => entryOf(await subject.get(), "a")?.message).toContain("is a source");
    expect(await subject.copy("a")).toEqual(there);
    await subject.delete();
    await subject.gone();
  });
});

describe("a team", async () => {
  const namespace = "shop";
  await setTeam(host, { namespace, serviceAccount: "deployer", clusterRole: "edit" });
  const { roles, roleBindings } = builtInTypes;
  async function userWith(name, kind, role) {
    const token = await accountToken(host, { namespace, name });
    await host.resource(roleBindings).create({
      metadata: { namespace, name },
      roleRef: { apiGroup: roles.group, kind, name: role },
      subjects: [{ kind: "ServiceAccount", namespace, name }],
    });
    return new KubeClient(
      await loadKubeConfig({ path: await bed.file("config", await hostKubeconfigWith(bed, token)) }),
    );
  }
  const team = await userWith("editor", "ClusterRole", "fedkit-edit");
  const policy = { rules: [], app: { name: "shop" } };
  const optionsWith = (password) => ({ namespace, name: "shop", policy, manifests: [secretWith(password)] });

  it("plans, applies and deletes Secrets without reading any", async ({ skip }) => {
    skip(!(await bed.hasAdmissionPolicies()));
    await applied(optionsWith("hidden-1"), team);
    const before = await storedIn(namespace);
    expect(changesOf(await plan(team, optionsWith("hidden-1")))).toEqual([]);
    await applied(optionsWith("hidden-1"), team);
    expect([before.length, await storedIn(namespace)]).toEqual([1, before]);

    expect((await plan(team, optionsWith("hidden-2"))).host).toContainEqual(
      expect.objectContaining({ action: "updated", kind: "FederatedSecret" }),
    );
    await applied(optionsWith("hidden-2"), team);
    expect(await valuesOf(subjectIn(namespace))).toEqual(["hidden-2", "hidden-2"]);
    const [lost, ...others] = await storedIn(namespace);
    await hostSecrets.delete(lost.metadata);
    await applied(optionsWith("hidden-2"), team);
    expect([others, (await storedIn(namespace)).length]).toEqual([[], 1]);
    await deleteApplied(team, { namespace, name: "shop", review: () => true });
    expect(await storedIn(namespace)).toEqual([]);
  });

  it("has no right to any other Secret", async () => {
    const ref = { namespace, name: "platform" };
    await hostSecrets.create({ metadata: ref, stringData: { key: "theirs" } });
    const theirs = team.resource(builtInTypes.secrets);
    const annotations = { "kubernetes.io/service-account.name": "editor" };
    const token = { namespace, name: "fedkit-values-token", labels, annotations };
    const attempts = await Promise.allSettled([
      theirs.get(ref),
      theirs.list({ namespace }),
      theirs.patch(ref, { metadata: { labels } }),
      theirs.delete(ref),
      theirs.create({ metadata: { namespace, name: "yet-to-come", labels } }),
      theirs.create({ metadata: { namespace, name: "yet-to-come", labels }, type: valuesType }),
      theirs.create({ metadata: token, type: "kubernetes.io/service-account-token" }),
    ]);
    expect(attempts.map(({ reason }) => reason?.code)).toEqual(attempts.map(() => 403));
  });

  it("keeps its data inline if its role has no right to Secrets", async () => {
    const rules = [
      { apiGroups: ["types.kubefed.io", "scheduling.kubefed.io"], resources: ["*"], verbs: ["*"] },
    ];
    await host.resource(roles).create({ metadata: { namespace, name: "narrow" }, rules });
    const manifests = [manifest("Secret", "inline", { stringData: { password: "plain" } })];
    const { warnings } = await applied({ namespace, manifests }, await userWith("narrow", "Role", "narrow"));
    expect(warnings.join()).toContain("you may not create Secrets");
    expect(await valuesOf(subjectIn(namespace, "inline"))).toEqual(["plain", "plain"]);
  });
});

it("goes inline again on the way back to KubeFed, and stays so where the CRD lacks the field", async () => {
  // Other tests leave objects that are being deleted, and those can go at any moment.
  for (const { metadata } of await federation.apps.list())
    await unlessNotFound(federation.apps.delete(metadata));
  const objects = host.resource(secrets.federated);
  const orphaned = { metadata: { labels: null, annotations: { "kubefed.io/orphan": "true" } } };
  for (const { metadata } of await objects.list())
    await unlessNotFound(objects.patch(metadata, orphaned).then(() => objects.delete(metadata)));
  await eventually(() => objects.list()).toEqual([]);
  const namespace = await bed.namespace();
  const options = { namespace, manifests: [secretWith("one")] };
  await applied(options);
  const source = { metadata: { namespace, name: "issued", labels }, data: { password: btoa("two") } };
  const issued = await bed.create(secrets, { namespace, name: "issued" }, { secretRef: { name: "issued" } });
  await bed.stopController();

  const blocked = await rollback(host, { acceptDifferences: true });
  expect(blocked.differences).toContainEqual(
    expect.objectContaining({ key: `${namespace}/issued`, isBlocking: true }),
  );
  await hostSecrets.create(source);
  const { prepared, differences } = await rollback(host, { acceptDifferences: true });
  expect(prepared, formatYaml(differences)).toBe(true);
  const specs = [(await subjectIn(namespace).get()).spec, (await issued.get()).spec];
  expect(specs).toMatchObject([
    { template: { stringData: { password: "one" } } },
    { template: { data: source.data } },
  ]);
  expect([specs.some(({ secretRef }) => secretRef), await storedIn(namespace)]).toEqual([false, []]);

  onTestFinished(() => install(host));
  const path = "/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/secretRef";
  const crd = { name: "federatedsecrets.types.kubefed.io" };
  await host.resource(customResourceDefinitions).patch(crd, [{ op: "remove", path }], { type: "json" });
  const warningsOf = (run) => run(host, options).then(({ warnings }) => warnings.join(), String);
  await eventually(() => warningsOf(plan)).toContain("has no secretRef");
  await warningsOf(apply);
  expect([(await subjectIn(namespace).get()).spec, await storedIn(namespace)]).toEqual([specs[0], []]);
});
