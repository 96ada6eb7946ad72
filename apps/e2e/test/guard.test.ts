import { readFile } from "node:fs/promises";
import { crdNamed, createCrd } from "@fedkit/crd-fixtures";
import { defaultTypes } from "@fedkit/federation-client";
import { apply, approveRemovals, enable, heldRemovals } from "@fedkit/federation-client/admin";
import { qualifiedName } from "@fedkit/federation-core/api";
import { KubeClient, builtInTypes, customResourceDefinitions, loadKubeConfig } from "@fedkit/kube-client";
import { beforeAll, describe, expect, it } from "vitest";
import { conditionOf, entryOf, eventually } from "../testbed/observe.js";
import { planning } from "../testbed/planning.js";
import { manifest, on, workload } from "../testbed/samples.js";
import { schedule } from "../testbed/scheduled.js";
import { claimSpec, metric, openShop, reports, untouched, writesSent } from "../testbed/shop.js";
import { Subject, Testbed, calmHealth } from "../testbed/testbed.js";

const bed = await Testbed.federated({
  agents: ["b"],
  config: calmHealth,
  controllers: [
    "garbagecollector",
    "namespace",
    "serviceaccount",
    "serviceaccount-token",
    "statefulset",
    "pvc-protection",
  ],
});
const { configMaps, namespaces, services } = defaultTypes;
const { input, plan } = planning(bed);
const enabled = async (name, options = {}) => {
  await enable(bed.host, { name, ...options });
  return bed.federation.type(name);
};
const claims = await enabled("persistentvolumeclaims");
const statefulSets = await enabled("statefulsets.apps");
const approve = (...args) => bed.succeed("removals", "approve", ...args, "--yes");
const approvalsOn = async (subject) =>
  (await subject.get()).metadata.annotations["fedkit.io/approved-removals"];
const isOff = /^The deletion guard is off\. .*--deletion-guard/m;

describe("with the guard off", () => {
  beforeAll(() => bed.configure({ deletionGuard: { enabled: false } }));

  it("a relabelled cluster loses no claim and no Namespace that has one, until that is approved", async () => {
    const shop = await openShop(bed);
    const [claim, map] = [
      await shop.add(claims, "orders", { template: { spec: claimSpec } }),
      await shop.addMap("web"),
    ];
    await shop.addClaim("b");
    await shop.relabel("b", "prdo");
    await map.goneFrom("b");
    for (const subject of [claim, shop.home]) await reports(subject, "RemovalHeld", "b");
    expect(await shop.held()).toEqual([
      `ClusterRelabelled b Namespace/${shop.namespace}`,
      "ClusterRelabelled b PersistentVolumeClaim/orders",
    ]);

    // The claim that fedkit does not manage still holds the Namespace, even for a new controller.
    await approve("pvc/orders", "-n", shop.namespace);
    await claim.goneFrom("b");
    await bed.startController();
    await (
      await untouched([shop.home], ["b"])
    )();
    expect((await shop.home.copy("b")).status.phase).toBe("Active");
    await approve("--cluster", "b");
    await eventually(async () => (await shop.home.copy("b"))?.status.phase).not.toBe("Active");
  });

  it("a StatefulSet that would take its claims along is held too", async () => {
    const shop = await openShop(bed);
    const { spec } = workload("db", { replicas: 1 });
    const retention = { persistentVolumeClaimRetentionPolicy: { whenDeleted: "Delete" } };
    const template = {
      spec: {
        ...spec,
        ...retention,
        volumeClaimTemplates: [{ metadata: { name: "data" }, spec: claimSpec }],
      },
    };
    const db = await bed.create(statefulSets, { namespace: shop.namespace, name: "db" }, { template });
    const made = bed.clients.b.resource(claims.target);
    await eventually(async () => (await made.list(shop))[0]?.metadata.ownerReferences?.[0].kind).toBe(
      "StatefulSet",
    );
    await shop.relabel("b", "prdo");
    await reports(db, "RemovalHeld", "b");
    expect(await bed.succeed("removals", "-n", shop.namespace)).toContain(
      "and with it PersistentVolumeClaim/data-db-0",
    );
    await shop.relabel("b", "prod");
  });

  it("an empty Namespace goes with its label, and any Namespace with an edit", async () => {
    const shop = await openShop(bed);
    await shop.addClaim("a");
    const phaseIn = async (cluster) => (await shop.home.copy(cluster))?.status.phase;
    await shop.relabel("b", "prdo");
    await eventually(() => phaseIn("b")).not.toBe("Active");
    await shop.home.place(shop.selecting("other"));
    await eventually(() => phaseIn("a")).not.toBe("Active");
  });

  it("install and status say so, and install turns it on and off with no write to a member", async () => {
    expect(await bed.succeed("install")).toMatch(isOff);
    expect(await bed.succeed("status")).toMatch(isOff);
    const writes = await writesSent(bed);
    expect(await bed.succeed("install", "--deletion-guard")).not.toMatch(isOff);
    await eventually(() => metric(bed, "fedkit_deletion_guard_enabled")).toBe(1);
    expect(await bed.succeed("install")).not.toMatch(/guard| updated| created/);
    expect(await bed.succeed("status")).not.toMatch(isOff);
    expect(await bed.succeed("install", "--deletion-guard=false")).toMatch(isOff);
    await eventually(() => metric(bed, "fedkit_deletion_guard_enabled")).toBe(0);
    expect(await writesSent(bed)).toBe(writes);
  });
});

describe("with the guard on", () => {
  beforeAll(() => bed.configure({ deletionGuard: null }));

  it("a mistyped label is held and reported, updates go on, and correcting it writes nothing", async () => {
    const shop = await openShop(bed);
    const [web, edited] = [await shop.addMap("web"), await shop.addMap("edited")];
    const front = await shop.add(services, "front", {
      template: { spec: { type: "LoadBalancer", ports: [{ port: 80 }] } },
    });
    await front.editStatus("b", { loadBalancer: { ingress: [{ ip: "192.0.2.2" }] } });
    await shop.addClaim("b");
    const isIntact = await untouched([shop.home, web, front], ["b"]);

    await shop.relabel("b", "prdo");
    for (const subject of [shop.home, web, edited, front]) await reports(subject, "RemovalHeld", "b");
    expect(conditionOf(await web.get(), "Ready")).toMatchObject({ status: "False", reason: "RemovalHeld" });
    expect((await front.get()).status.loadBalancer.ingress).toMatchObject([{ ip: "192.0.2.2" }]);
    expect(await metric(bed, 'fedkit_held_removals{cluster="b"}')).toBe(4);
    await eventually(() => bed.events(shop.namespace)).toContainEqual(
      expect.objectContaining({ reason: "RemovalHeld" }),
    );
    expect(await bed.succeed("status")).toContain("The deletion guard holds 4 removals");
    expect(
      JSON.parse(await bed.succeed("removals", "-n", shop.namespace, "-o", "json")).removals,
    ).toHaveLength(4);
    expect(await bed.succeed("removals")).toMatch(
      /^The cluster's labels no longer .*\n {2}Cluster b\n {4}Namespace test-\d+\n[^]*with it PersistentVolumeClaim\/data\n[^]* {4}ConfigMap .*\/web\n/,
    );

    await edited.patch({ spec: { template: { data: { mark: "2" } } } });
    const added = await bed.create(
      configMaps,
      { namespace: shop.namespace, name: "added" },
      { template: {} },
    );
    await Promise.all([edited.matching("a"), added.matching("a")]);
    expect((await edited.copy("b")).data.mark).toBe("1");
    await Promise.all([edited.patch({ spec: { template: { data: { mark: "1" } } } }), added.delete()]);
    await Promise.all([edited.matching("a"), added.gone()]);

    await bed.startController();
    await isIntact();
    await shop.relabel("b", "prod");
    for (const subject of [shop.home, web, edited, front]) await subject.propagated();
    await isIntact();
    expect([await writesSent(bed), await metric(bed, "fedkit_held_removals"), await shop.held()]).toEqual([
      0,
      0,
      [],
    ]);
  });

  it("an edit that places an object nowhere is held, and one that leaves it somewhere is not", async () => {
    const shop = await openShop(bed);
    const [typo, narrowed, deleted] = await Promise.all(
      ["typo", "narrowed", "deleted"].map((name) => shop.addMap(name)),
    );
    await typo.place(shop.selecting("prdo"));
    await reports(typo, "RemovalHeld", "a", "b");
    await Promise.all([narrowed.place(on("a")), deleted.delete()]);
    await Promise.all([narrowed.goneFrom("b"), deleted.gone()]);
    expect(await shop.held()).toEqual(["PlacedNowhere a ConfigMap/typo", "PlacedNowhere b ConfigMap/typo"]);
    await typo.place(on("a"));
    await typo.goneFrom("b");
    expect(await typo.copy("a")).toBeDefined();
  });

  it("a kind that holds data is held even when it is moved or deleted, and kinds replaces the list", async () => {
    const shop = await openShop(bed);
    const [db, map] = [
      await shop.add(statefulSets, "db", { template: workload("db") }),
      await shop.addMap("web"),
    ];
    await db.place(on("a"));
    await reports(db, "RemovalHeld", "b");
    await db.delete();
    await db.gone();
    expect(await shop.held()).toEqual(["Deleted a StatefulSet/db", "Deleted b StatefulSet/db"]);
    await approve("statefulset", "db", "-n", shop.namespace);
    await db.goneFrom("a", "b");

    const other = await shop.add(statefulSets, "other", { template: workload("other") });
    await bed.configure({ deletionGuard: { kinds: ["ConfigMap", "Statefulsett"] } });
    await Promise.all([map.delete(), other.delete()]);
    await Promise.all([map.gone(), other.goneFrom("a", "b")]);
    expect(await shop.held()).toEqual(["Deleted a ConfigMap/web", "Deleted b ConfigMap/web"]);
    expect((await bed.fedkit("status")).stderr).toContain('lists "Statefulsett"');
    await bed.configure({ deletionGuard: { kinds: null } });
    await approve("-n", shop.namespace);
    await map.goneFrom("a", "b");
  });

  it("the scheduler's move is held only for a kind that holds data", async () => {
    const shop = await openShop(bed);
    const ref = bed.federation.systemRef(statefulSets.name);
    await bed.federation.typeConfigs.patch(ref, { spec: { scheduling: {} } });
    await shop.home.place({ clusterSelector: {} });
    const preference = { totalReplicas: 2, intersectWithClusterSelector: true };
    const placement = shop.selecting("prod");
    const web = await schedule(bed, shop.namespace, preference, { placement });
    const db = await schedule(bed, shop.namespace, preference, { placement, type: statefulSets });
    for (const subject of [web, db]) await subject.splits({ a: 1, b: 1 }).then(() => subject.matching("b"));
    await shop.relabel("b", "prdo");
    await Promise.all([web.goneFrom("b"), reports(db, "RemovalHeld", "b")]);
    expect(await shop.held()).toEqual([`Rescheduled b StatefulSet/${db.ref.name}`]);
    await db.patch({ metadata: { annotations: { "kubefed.io/orphan": "true" } } });
  });

  it("an approval releases exactly what was listed, once, and holds and approvals outlast the controller", async () => {
    const shop = await openShop(bed);
    await shop.home.place(on("a", "b"));
    const placement = shop.selecting("prod");
    const [first, second] = [
      await shop.addMap("first", { placement }),
      await shop.addMap("second", { placement }),
    ];
    await bed.stopController();
    await Promise.all(["a", "b"].map((cluster) => shop.relabel(cluster, "prdo")));
    await first.patch({ spec: { template: { data: { mark: "2" } } } });
    expect(await shop.held()).toHaveLength(4);
    const unconfirmed = await bed.fedkit("removals", "approve", "--cluster", "b");
    expect(unconfirmed).toMatchObject({ code: 255, stderr: expect.stringContaining("--yes") });
    await bed.succeed("removals", "approve", "--all", "--dry-run");
    expect(await approvalsOn(first)).toBeUndefined();
    expect(await approve("configmap", "first", "-n", shop.namespace, "--cluster", "b")).toMatch(
      /Approved 1 removal\./,
    );

    await bed.startController();
    await first.goneFrom("b");
    await Promise.all([reports(first, "RemovalHeld", "a"), reports(second, "RemovalHeld", "a", "b")]);
    await eventually(() => approvalsOn(first)).toBeUndefined();
    await shop.relabel("b", "prod");
    await first.matching("b");
    await shop.relabel("b", "prdo");
    await reports(first, "RemovalHeld", "b");

    // An approval that comes after the cause is put right is worth nothing later.
    const { removals } = await heldRemovals(bed.host, shop);
    await Promise.all(["a", "b"].map((cluster) => shop.relabel(cluster, "prod")));
    await Promise.all([first.propagated(), second.propagated()]);
    await approveRemovals(bed.host, removals);
    for (const subject of [first, second]) await eventually(() => approvalsOn(subject)).toBeUndefined();
    await shop.relabel("a", "prdo");
    await reports(second, "RemovalHeld", "a");

    // Nor does turning the guard off release anything.
    await bed.configure({ deletionGuard: { enabled: false } });
    await (
      await untouched([first, second], ["a", "b"])
    )();
    await bed.configure({ deletionGuard: null });
    expect(await approve("--all")).toMatch(/Approved 2 removals/);
    await Promise.all([first.goneFrom("a"), second.goneFrom("a")]);
  });

  it("an edited or deleted FederatedNamespace holds what is in it", async () => {
    const shop = await openShop(bed);
    const web = await shop.addMap("web");
    const isIntact = await untouched([web], ["a", "b"]);
    await shop.home.place(on("a"));
    await reports(web, "RemovalHeld", "b");
    expect(await shop.held()).toEqual([
      "NamespaceMoved b ConfigMap/web",
      `PlacementEdited b Namespace/${shop.namespace}`,
    ]);
    expect((await bed.fedkit("removals", "keep", "--all", "--yes")).stderr).toContain("put the cause right");

    await shop.home.delete();
    await reports(web, "RemovalHeld", "a", "b");
    await shop.home.gone();
    await bed.succeed("removals", "keep", "-n", shop.namespace, "--yes");
    await bed.startController();
    expect(await shop.held()).toEqual([
      "NamespaceNotFederated a ConfigMap/web",
      "NamespaceNotFederated b ConfigMap/web",
    ]);
    await shop.add(namespaces, shop.namespace);
    await web.propagated();
    await isIntact();
  });

  it("the deletion of a namespace on the host is held, and its copies can be kept or let go", async () => {
    const shop = await openShop(bed);
    const [kept, dropped] = [await shop.addMap("kept"), await shop.addMap("dropped")];
    const hostNamespaces = bed.host.resource(builtInTypes.namespaces);
    await hostNamespaces.delete({ name: shop.namespace });
    await eventually(async () =>
      (await shop.held()).filter((each) => each.startsWith("NamespaceDeleted")),
    ).toHaveLength(6);
    await eventually(() => hostNamespaces.find({ name: shop.namespace })).toBeUndefined();

    await approve("configmap/dropped", "-n", shop.namespace);
    await Promise.all([dropped.gone(), dropped.goneFrom("a", "b")]);
    await bed.succeed("removals", "keep", "-n", shop.namespace, "--yes");
    await eventually(() => bed.federation.removalHolds.list()).not.toContainEqual(
      expect.objectContaining({
        spec: expect.objectContaining({ object: expect.objectContaining({ namespace: shop.namespace }) }),
      }),
    );
    expect([(await kept.copy("a")).data, (await shop.home.copy("b")).status.phase]).toEqual([
      { mark: "1" },
      "Active",
    ]);
  });

  it("an approval outlasts an object that was on its way off the host", async () => {
    const shop = await openShop(bed);
    const claim = await shop.add(claims, "orders", { template: { spec: claimSpec } });
    const objects = bed.host.resource(claims.federated);
    const finalizersOf = async () => (await claim.get()).metadata.finalizers;
    const setFinalizers = (finalizers) => objects.patch(claim.ref, { metadata: { finalizers } });
    await setFinalizers([...(await finalizersOf()), "example.com/slow"]);
    await bed.stopController();
    await claim.delete();
    const { removals } = await heldRemovals(bed.host, { namespace: shop.namespace });
    await bed.startController();
    await eventually(finalizersOf).toEqual(["example.com/slow"]);
    await bed.stopController();

    await approveRemovals(bed.host, removals);
    await setFinalizers([]);
    await bed.startController();
    await claim.goneFrom("a", "b");
  });

  it("the deletion of a federated type's CRD is held", async () => {
    const shop = await openShop(bed);
    const type = await enabled("limitranges");
    const limits = await shop.add(type, "limits", { template: { spec: { limits: [] } } });
    await bed.host.resource(customResourceDefinitions).delete({ name: qualifiedName(type.federated) });
    await limits.gone();
    await bed.federation.typeConfigs.delete(bed.federation.systemRef(type.name));
    await bed.startController();
    expect(await shop.held()).toEqual(["CrdDeleted a LimitRange/limits", "CrdDeleted b LimitRange/limits"]);
    await approve("limitrange", "limits", "-n", shop.namespace);
    await limits.goneFrom("a", "b");
  });

  it("plan shows a hold, and a confirmed apply or delete approves what it showed and no earlier accident", async () => {
    const shop = await openShop(bed);
    const { namespace } = shop;
    const objects = [manifest("StatefulSet", "db", workload("db"), "apps/v1"), manifest("ConfigMap", "web")];
    const args = async (...rules) => [...(await input(objects, rules)), "-n", namespace];
    const [db, web] = [
      new Subject(bed, statefulSets, { namespace, name: "db" }),
      new Subject(bed, configMaps, { namespace, name: "web" }),
    ];
    await bed.succeed("apply", ...(await args({ placement: on("a", "b") })), "--wait");
    await shop.relabel("a", "prdo");
    await reports(web, "RemovalHeld", "a");

    const narrowing = await args(
      { placement: on("a", "b") },
      { match: { kind: "StatefulSet" }, placement: on("a") },
    );
    const planned = await plan(...narrowing);
    expect(planned.lines).toEqual([
      `a hold ConfigMap ${namespace}/web`,
      `a hold StatefulSet ${namespace}/db`,
      `b delete StatefulSet ${namespace}/db`,
    ]);
    expect([planned.code, planned.changes.at(-1).isHeld]).toEqual([1, true]);
    expect(await bed.fedkit("apply", ...narrowing)).toMatchObject({
      code: 255,
      stderr: expect.stringMatching(/approves that[^]*--yes/),
    });
    const policy = { rules: [{ placement: on() }] };
    await expect(apply(bed.host, { manifests: objects, namespace, policy })).rejects.toThrow(
      "needs approval",
    );
    expect(await bed.fedkit("apply", ...narrowing, "--yes")).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("held already"),
    });
    await db.goneFrom("b");
    expect((await shop.held()).map((each) => each.replace(/\/.*/, ""))).toEqual(
      ["Namespace", "ConfigMap", "StatefulSet"].map((kind) => `ClusterRelabelled a ${kind}`),
    );

    await shop.relabel("a", "prod");
    const other = await shop.addMap("other");
    const everything = [...(await input([...objects, manifest("Namespace", namespace)])), "-n", namespace];
    expect((await bed.fedkit("delete", ...everything)).code).toBe(255);
    await bed.succeed("delete", ...everything, "--yes");
    await Promise.all([db, web, other].map((subject) => subject.goneFrom("a", "b")));
    expect(await shop.held()).toEqual([]);
  });

  it("only someone who may delete the federated object can approve, in any group of federated types", async () => {
    const shop = await openShop(bed);
    const { namespace } = shop;
    const crd = crdNamed("Gadget");
    await Promise.all(Object.values(bed.clients).map((client) => createCrd(client, crd)));
    const gadgets = await enabled(crd.metadata.name, { federatedGroup: "fleet.example.com" });
    const subjects = [await shop.addMap("web"), await shop.add(gadgets, "gadget", { template: {} })];
    const groups = ["types.kubefed.io", "fleet.example.com", "core.kubefed.io", "scheduling.kubefed.io"];
    const roles = bed.host.resource(builtInTypes.clusterRoles);
    const rules = [
      { apiGroups: groups, resources: ["*"], verbs: ["get", "list", "update", "patch"] },
      { apiGroups: [""], resources: ["namespaces"], verbs: ["get"] },
    ];
    const account = { namespace, name: "editor" };
    await roles.create({ metadata: { name: namespace }, rules });
    await bed.host.resource(builtInTypes.serviceAccounts).create({ metadata: account });
    await bed.host.resource(builtInTypes.clusterRoleBindings).create({
      metadata: { name: namespace },
      roleRef: { kind: "ClusterRole", name: namespace },
      subjects: [{ kind: "ServiceAccount", ...account }],
    });
    const { kubeconfigPath, token } = bed.fleet.cluster("host");
    const editorToken = (await bed.kubectl("create", "token", account.name, "-n", namespace)).trim();
    const path = await bed.file(
      "kubeconfig",
      (await readFile(kubeconfigPath, "utf8")).replace(token, editorToken),
    );
    const editor = new KubeClient(await loadKubeConfig({ path }));
    const approveAsEditor = () =>
      bed.fedkit("removals", "approve", "-n", namespace, "--yes", "--kubeconfig", path);

    // An apply of theirs is stored, and its removals wait for somebody else.
    const narrowing = [
      ...(await input([manifest("ConfigMap", "web")], [{ placement: on() }])),
      "-n",
      namespace,
    ];
    await eventually(() => bed.fedkit("apply", ...narrowing, "--yes", "--kubeconfig", path)).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("will be held, since you may not delete"),
    });
    await subjects[1].place(on());
    for (const subject of subjects) await reports(subject, "RemovalHeld", "a", "b");
    await eventually(approveAsEditor).toMatchObject({
      code: 255,
      stderr: expect.stringMatching(/may not delete FederatedConfigMap/),
    });
    for (const subject of (await bed.hasAdmissionPolicies()) ? subjects : []) {
      const ids = (await subject.get()).metadata.annotations["fedkit.io/held-removals"];
      const forged = { metadata: { annotations: { "fedkit.io/approved-removals": ids } } };
      const forge = () =>
        editor.resource(subject.type.federated).patch(subject.ref, forged, { dryRun: true });
      await eventually(() => forge().catch(({ message }) => message)).toMatch(/Only someone who may delete/);
    }
    await editor.close();
    expect(entryOf(await subjects[0].get(), "a").status).toBe("RemovalHeld");

    await roles.patch({ name: namespace }, { rules: [...rules, { ...rules[0], verbs: ["delete"] }] });
    await eventually(approveAsEditor).toMatchObject({ code: 0 });
    await Promise.all(subjects.map((subject) => subject.goneFrom("a", "b")));
  });

  it.each([
    [["approve", "--yes"], /--all/],
    [["approve", "--all", "--cluster", "a"], /--all.*--cluster/],
    [["approve", "--cluster", "", "--yes"], /can't be empty/],
    [["approve", "configmap/", "--yes"], /can't be empty/],
    [["approve", "--cluster", "c", "--yes"], /No cluster "c"/],
    [["approve", "configmap", "nope", "--yes"], /no FederatedConfigMap "nope"/],
  ])("removals %j is refused", async (args, message) => {
    expect(await bed.fedkit("removals", ...args)).toMatchObject({
      code: 255,
      stderr: expect.stringMatching(message),
    });
  });
});
