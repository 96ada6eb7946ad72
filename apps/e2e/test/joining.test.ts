import { FederationClient, annotations, defaultTypes, managedLabel } from "@fedkit/federation-client";
import {
  apply,
  convertFromHost,
  deleteApplied,
  disable,
  enable,
  install,
  join,
  orphaning,
  plan,
  rollback,
  status,
  typeManifests,
  unjoin,
} from "@fedkit/federation-client/admin";
import { configName, defaultSystemNamespace } from "@fedkit/federation-core/api";
import { builtInTypes, customResourceDefinitions, loadKubeConfig } from "@fedkit/kube-client";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { conditionOf, eventually } from "../testbed/observe.js";
import { schedule } from "../testbed/scheduled.js";
import { Testbed } from "../testbed/testbed.js";

// Two control planes: "other" is a second host, and "host" is also the member.
const bed = await Testbed.bare([], { outsiders: ["other"] });
const member = bed.host;
const memberConfig = await loadKubeConfig({ path: bed.fleet.kubeconfigPath, context: "host" });
const accounts = member.resource(builtInTypes.serviceAccounts);
const bindings = member.resource(builtInTypes.clusterRoleBindings);
const inSystem = (name) => ({ namespace: defaultSystemNamespace, name });
const cancellable = () => ({ signal: new AbortController().signal });
const nodeWarnings = vi.spyOn(process, "emitWarning");
await Promise.all(Object.values(bed.clients).map((client) => install(client, cancellable())));

function hostOf(client, hostClusterName, systemNamespace = defaultSystemNamespace) {
  const federation = new FederationClient(client, { systemNamespace });
  const options = { clusterName: "m", hostClusterName, systemNamespace, member: memberConfig };
  const markOf = async (name = "m") =>
    (await federation.cluster(name)).metadata.annotations[annotations.host];
  return {
    federation,
    markOf,
    async join(more) {
      const { warnings, changes } = await join(client, { ...options, ...cancellable(), ...more });
      const writes = changes.filter(({ action }) => action !== "unchanged").length;
      return { mark: await markOf(more?.clusterName), warning: warnings.join(" "), writes };
    },
    unjoin: (more) => unjoin(client, { ...options, ...more }),
    /** With the token that the host holds now. */
    reach: async () =>
      (await new FederationClient(client, { systemNamespace }).member("m"))
        .resource(builtInTypes.namespaces)
        .list(),
  };
}

/** The first host and a second, in a member that is cleared when the test ends. */
function twoHosts(secondName = "second") {
  const hosts = [hostOf(bed.host, "first"), hostOf(bed.clients.other, secondName)];
  onTestFinished(async () => {
    for (const { federation } of hosts) {
      await federation.clusters.deleteCollection({ namespace: defaultSystemNamespace });
      await federation.host
        .resource(builtInTypes.secrets)
        .deleteCollection({ namespace: defaultSystemNamespace });
      await federation.configs.patch(inSystem(configName), { metadata: { annotations: null } });
    }
    for (const { metadata, subjects } of await bindings.list()) {
      if (!metadata.name.startsWith("kubefed-controller-manager:")) continue;
      await bindings.delete(metadata);
      if (await accounts.find(subjects[0])) await accounts.delete(subjects[0]);
    }
  });
  return hosts;
}

/** Leaves what kubefedctl would have. */
async function removeStamps({ federation }, accountName) {
  const bare = { metadata: { annotations: null } };
  await accounts.patch(inSystem(accountName), bare);
  await federation.clusters.patch(inSystem("m"), bare);
}

describe("labels", () => {
  const cluster = ["m", "--cluster-context", "host"];
  const stored = async () => (await bed.federation.cluster("m")).metadata;

  it("are there from the start, are merged, and come back from what unjoin prints", async () => {
    twoHosts();
    await bed.succeed("join", ...cluster, "--labels", "region=eu,example.com/empty=", "--label=tier=test");
    await bed.succeed("join", ...cluster, "--label", "tier=prod", "--label", "gpu=yes");
    const labels = { region: "eu", "example.com/empty": "", tier: "prod", gpu: "yes" };
    expect((await stored()).labels).toEqual(labels);

    const [flag] = /--labels \S+/.exec(await bed.succeed("unjoin", ...cluster));
    await bed.succeed("join", ...cluster, ...flag.split(" "));
    const { labels: again, managedFields } = await stored();
    expect([again, managedFields.length]).toEqual([labels, 1]);
  });

  it.for([
    ["region", /key=value/],
    ["a=b c", /value of label "a"/],
    ["Example.com/a=b", /key "Example.com\/a"/],
  ])("refuses %s", ([text, message]) => bed.refuses(["join", ...cluster, "--labels", text], message));
});

describe("two hosts", () => {
  it("keep their marks through repeats, and through leaving in any order", async () => {
    const [first, second] = twoHosts();
    expect(await first.join()).toMatchObject({ mark: undefined, warning: "" });
    expect(await second.join()).toMatchObject({
      mark: "second",
      warning: expect.stringMatching(/m-first.*--take-over/),
    });
    expect(await first.join()).toEqual({ mark: undefined, warning: "", writes: 0 });
    expect(await second.join()).toEqual({ mark: "second", warning: "", writes: 0 });

    await first.unjoin();
    expect((await first.join()).mark).toBeUndefined();
    await second.unjoin();
    expect((await second.join()).mark).toBe("second");
    await first.unjoin();
    await second.unjoin();
    expect((await second.join()).mark).toBe("second");
    expect((await first.join()).mark).toBeUndefined();
  });

  it("delete no copy that is still in use when they leave, whatever name or context is given", async () => {
    const [first, second] = twoHosts();
    const copies = member.resource(builtInTypes.configMaps);
    const ref = { namespace: "default", name: "in-use" };
    await copies.create({ metadata: { ...ref, labels: { [managedLabel]: "true" } } });
    const refuses = (host, more, message) =>
      expect(host.unjoin({ deleteCopies: true, ...more })).rejects.toThrow(message);
    await first.join();

    await refuses(first, { clusterName: "typo" }, /is joined as "m"/);
    await refuses(first, { member: bed.clients.other }, /not the cluster that is joined as "m"/);
    await refuses(second, {}, /service account .*m-first/);
    await first.join({ clusterName: "again", errorOnExisting: false });
    await refuses(first, {}, /is joined as "again"/);
    expect(await first.federation.clusterNames()).toEqual(["again", "m"]);
    await first.unjoin({ clusterName: "again" });
    await second.join();
    await second.unjoin({ deleteCopies: true });
    expect(await copies.find(ref)).toBeDefined();

    await first.unjoin({ deleteCopies: true });
    expect(await copies.find(ref)).toBeUndefined();
  });

  it("are not mistaken for one host that joins under two names", async () => {
    const [first, second] = twoHosts();
    const again = { clusterName: "again", errorOnExisting: false };
    await first.join();
    await removeStamps(first, "m-first");
    expect(await first.join(again)).toMatchObject({ mark: undefined, warning: "" });
    await second.join();
    expect(await second.join(again)).toMatchObject({ mark: "second", warning: "" });
  });

  it.for(["fedkit", "kubefedctl", "fedkit, whose annotations were lost,"])(
    "of one name don't cut each other off, if %s joined the first",
    async (tool) => {
      const [first, second] = twoHosts("first");
      await first.join(tool === "kubefedctl" ? { tokenTtlMs: 0 } : {});
      if (tool !== "fedkit") await removeStamps(first, "m-first");
      const { mark } = await second.join();
      expect(mark).toMatch(/^first-\w{8}$/);
      await second.join({ rotateToken: true });
      await second.unjoin();
      await second.unjoin();
      expect(await accounts.find(inSystem("m-first"))).toBeDefined();
      await first.reach();

      expect((await second.join()).mark).toBe(mark);
      await first.join({ rotateToken: true });
      await first.unjoin();
      await second.reach();
    },
  );

  it("that have shared an account are told so, and can be parted", async () => {
    const [first, second] = twoHosts("first");
    await first.join();
    await removeStamps(first, "m-first");
    await second.federation.clusters.create({
      metadata: inSystem("m"),
      spec: (await first.federation.cluster("m")).spec,
    });
    await first.join();
    expect(await second.join()).toMatchObject({
      mark: undefined,
      warning: expect.stringContaining("same copies"),
    });
    await second.unjoin();
    expect((await second.join()).mark).toMatch(/^first-/);
    await first.reach();
  });

  it("are one if the second is restored from the first's backup", async () => {
    const [first, restored] = twoHosts("first");
    await first.join();
    const { metadata, spec } = await first.federation.cluster("m");
    await restored.federation.clusters.create({
      metadata: { ...inSystem("m"), annotations: metadata.annotations },
      spec,
    });
    // Only the token's Secret was missing.
    expect(await restored.join()).toEqual({ mark: undefined, warning: "", writes: 1 });
    await restored.unjoin();
    expect(await accounts.find(inSystem("m-first"))).toBeUndefined();
  });

  it("change places with --take-over, which keeps the copies made meanwhile", async () => {
    const [first, second] = twoHosts();
    await first.join();
    await second.join();
    const copies = member.resource(builtInTypes.configMaps);
    const copyOf = (name) => ({ namespace: "default", name });
    for (const name of ["second", "third"]) {
      await copies.create({
        metadata: {
          ...copyOf(name),
          labels: { [managedLabel]: "true" },
          annotations: { [annotations.host]: name },
        },
      });
      onTestFinished(() => copies.delete(copyOf(name)));
    }
    const hostFlags = ["--host-cluster-context", "other", "--host-cluster-name", "second"];
    expect(
      await bed.fedkit("join", "m", "--cluster-context", "host", ...hostFlags, "--take-over"),
    ).toMatchObject({ code: 0, stderr: expect.stringMatching(/warning: .*m-first/) });
    expect(await second.markOf()).toBeUndefined();
    expect((await copies.get(copyOf("second"))).metadata.annotations).toBeUndefined();
    expect((await copies.get(copyOf("third"))).metadata.annotations).toBeDefined();

    await second.unjoin();
    expect(await second.join()).toMatchObject({ mark: undefined, warning: "" });
    expect((await first.join()).warning).toContain("same copies");
    await first.unjoin();
    expect((await first.join()).mark).toBe("first");
  });

  it("in other system namespaces count only if their scopes overlap", async () => {
    const [first] = twoHosts();
    const hostIn = async (name, scope) => {
      const host = hostOf(bed.clients.other, "first", name);
      await host.federation.host.resource(builtInTypes.namespaces).create({ metadata: { name } });
      await host.federation.configs.create({
        metadata: { namespace: name, name: configName },
        spec: { scope },
      });
      // The namespace is then not one that unjoin would delete, and wait for.
      await member.resource(builtInTypes.namespaces).create({ metadata: { name } });
      return host;
    };
    const [red, blue, wide] = [
      await hostIn("red", "Namespaced"),
      await hostIn("blue", "Namespaced"),
      await hostIn("wide", "Cluster"),
    ];
    for (const host of [red, blue]) expect(await host.join()).toMatchObject({ mark: undefined, warning: "" });
    expect((await first.join()).mark).toBe("first");
    expect((await wide.join()).mark).toMatch(/^first-/);
    for (const host of [red, blue, wide]) await host.unjoin();
    expect((await bindings.get({ name: "kubefed-controller-manager:m-first" })).subjects).toMatchObject([
      inSystem("m-first"),
    ]);
  });

  it("can't be looked for in a member that forbids it, and the join goes on", async () => {
    const [first] = twoHosts();
    const metadata = { name: "joiner" };
    const rbac = "rbac.authorization.k8s.io";
    await accounts.create({ metadata: { ...metadata, namespace: "default" } });
    await member.resource(builtInTypes.clusterRoles).create({
      metadata,
      rules: [
        { apiGroups: [""], resources: ["*"], verbs: ["*"] },
        { apiGroups: [rbac], resources: ["*"], verbs: ["get", "create", "update", "bind", "escalate"] },
      ],
    });
    await bindings.create({
      metadata,
      roleRef: { apiGroup: rbac, kind: "ClusterRole", ...metadata },
      subjects: [{ kind: "ServiceAccount", namespace: "default", ...metadata }],
    });
    const token = (await bed.kubectl("--context=host", "-n", "default", "create", "token", "joiner")).trim();
    const { server, certificateAuthority: ca } = bed.fleet.cluster("host");
    const limited = { server, credentials: () => ({ ca, headers: { authorization: `Bearer ${token}` } }) };
    expect(await first.join({ member: limited })).toMatchObject({
      mark: undefined,
      warning: expect.stringContaining("forbidden"),
    });
  });
});

describe("with a controller", () => {
  it("reports a total beyond 32 bits, stored before an upgrade, in the preference, an event and Ready", async () => {
    await hostOf(bed.host, "first").join();
    await bed.startController();
    const namespace = await bed.namespace();
    // With the scale subresource, the host itself refuses such a total.
    const { preferences } = bed.federation;
    const withoutScale = [{ op: "remove", path: "/spec/versions/0/subresources/scale" }];
    await bed.host
      .resource(customResourceDefinitions)
      .patch({ name: "replicaschedulingpreferences.scheduling.kubefed.io" }, withoutScale, { type: "json" });
    const huge = {
      metadata: { namespace, name: "huge" },
      spec: { targetKind: "", totalReplicas: 99999999999 },
    };
    const takesHuge = () => preferences.create(huge, { dryRun: true }).then(Boolean, () => false);
    await eventually(takesHuge).toBe(true);
    await bed.stopController();
    const subject = await schedule(bed, namespace, { totalReplicas: 99999999999 });
    await install(bed.host);
    await eventually(takesHuge).toBe(false);
    await bed.startController();
    await eventually(subject.problems).toEqual(["InvalidPreference"]);
    await eventually(async () => conditionOf(await subject.get(), "Ready")).toMatchObject({
      status: "False",
      message: expect.stringContaining("totalReplicas is 99999999999"),
    });
    await eventually(async () => (await bed.events(namespace)).map(({ reason }) => reason)).toContain(
      "InvalidPreference",
    );
    expect(await subject.split()).toEqual({});
  });

  it("prints no value of a misspelt Secret", async () => {
    const namespace = await bed.namespace();
    const file = await bed.file(
      "secret.yaml",
      `{ apiVersion: v1, kind: Secret, metadata: { name: db }, stringdata: { password: hunter2 } }`,
    );
    for (const command of [
      ["plan", "-o", "json"],
      ["apply", "--force"],
    ]) {
      const { stdout, stderr } = await bed.fedkit(...command, "-n", namespace, "-f", file);
      expect(stdout + stderr).toContain("stringdata");
      expect(stdout + stderr).not.toMatch(/hunter2|aHVudGVyMg/);
    }
  });

  it("prints no warning of a listener leak for 20 types", async () => {
    const more = [
      "sts",
      "ds",
      "cronjobs",
      "pvc",
      "roles",
      "rolebindings",
      "netpol",
      "pdb",
      "limits",
      "quota",
    ];
    await Promise.all(more.map((name) => enable(bed.host, { name }, cancellable())));
    expect((await bed.fedkit("status", "--wait", "--timeout=2s")).stderr).not.toContain("MaxListeners");
    await bed.stopController();
  });
});

it("causes no warning of a listener leak in any library call, with 100 members", async () => {
  const { other } = bed.clients;
  const { federation, join: joinMember } = hostOf(other, "second");
  await joinMember();
  const { spec } = await federation.cluster("m");
  const clusters = Array.from({ length: 100 }, (_, index) => `m${index}`);
  await Promise.all(clusters.map((name) => federation.clusters.create({ metadata: inSystem(name), spec })));
  const members = Object.fromEntries(clusters.map((name) => [name, member]));
  const { copies } = new FederationClient(other, { members }).resource(defaultTypes.configMaps);
  await copies.waitUntilGone({ namespace: "default", name: "absent" }, { clusters, ...cancellable() });

  const rules = [{ placement: { clusters: clusters.slice(0, 12).map((name) => ({ name })) } }];
  const manifests = [{ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "many" } }];
  const input = { manifests, policy: { rules }, namespace: "red", review: () => true };
  const object = { type: "federatedconfigmaps", namespace: "red", name: "many" };
  await plan(other, { ...input, ...cancellable() });
  await apply(other, { ...input, ...cancellable() });
  await status(other, cancellable());
  await orphaning(other, { ...object, ...cancellable() });
  await typeManifests(other, { name: "pods" }, cancellable());
  await convertFromHost(other, { type: "namespace", name: "red", contents: true, ...cancellable() });
  await deleteApplied(other, { ...input, wait: false, ...cancellable() });
  await disable(other, { name: "jobs", dryRun: true, ...cancellable() });
  await rollback(other, { dryRun: true, ...cancellable() });
  expect(
    nodeWarnings.mock.calls.filter(([warning]) => warning.name === "MaxListenersExceededWarning"),
  ).toEqual([]);
});
