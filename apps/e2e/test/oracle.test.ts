// The same input goes to a fleet and, with kubectl, to a cluster outside it. Both run Kubernetes' own controllers.
import { defaultTypes } from "@fedkit/federation-client";
import { builtInTypeOf } from "@fedkit/federation-core/manifests";
import { builtInTypes, customResourceDefinitions } from "@fedkit/kube-client";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { FaultyProxy } from "../testbed/faulty-proxy.js";
import { conditionOf, entryOf, eventually, settled, stays } from "../testbed/observe.js";
import { endJob, heldBy } from "../testbed/oracle.js";
import { planning } from "../testbed/planning.js";
import { backend, manifest, podTemplate, workload } from "../testbed/samples.js";
import { Subject, Testbed, calmHealth } from "../testbed/testbed.js";

const bed = await Testbed.federated({
  config: calmHealth,
  members: ["a"],
  outsiders: ["oracle"],
  controllerArgs: ["-v=4"],
  controllers: (
    "garbagecollector namespace serviceaccount serviceaccount-token deployment replicaset job ttl-after-finished " +
    "horizontalpodautoscaling clusterrole-aggregation"
  ).split(" "),
});
await Promise.all(["a", "oracle"].map((name) => bed.fleet.cluster(name).addNode()));
const { configMaps, deployments, jobs, secrets, services } = defaultTypes;
const { input, plan } = planning(bed);
const member = bed.clients.a;
const rbac = "rbac.authorization.k8s.io/v1";
const writes = () => bed.controller.logs.filter(({ msg }) => msg === "writing a copy").length;
const subject = (type, namespace, name) => new Subject(bed, type, { namespace, name });

function crd(kind, versions) {
  const plural = `${kind.toLowerCase()}s`;
  const entries = Object.entries(versions).map(([name, fields], index, all) => {
    const properties = Object.fromEntries(fields.map((field) => [field, { type: "string" }]));
    const openAPIV3Schema = { type: "object", properties: { spec: { type: "object", properties } } };
    return { name, served: true, storage: index === all.length - 1, schema: { openAPIV3Schema } };
  });
  const spec = { group: "example.com", scope: "Namespaced", names: { kind, plural }, versions: entries };
  return manifest("CustomResourceDefinition", `${plural}.example.com`, { spec }, "apiextensions.k8s.io/v1");
}

describe("a product equals what kubectl makes of it", () => {
  const namespace = "shop";
  const within = (kind, name, body = {}, apiVersion?) =>
    manifest(kind, name, { ...body, metadata: { namespace, ...body.metadata } }, apiVersion);
  const rule = { apiGroups: [""], resources: ["pods"], verbs: ["get"] };

  function product(release) {
    const labels = { release: String(release) };
    const isFirst = release === 1;
    const { replicas, ...web } = workload("web", {
      image: `app:${release}`,
      args: isFirst ? ["--old"] : undefined,
    }).spec;
    const webhook = {
      name: "check.example.com",
      admissionReviewVersions: ["v1"],
      sideEffects: "None",
      clientConfig: { service: { namespace, name: "web" } },
    };
    const autoscaler = {
      scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name: "web" },
      minReplicas: 3,
      maxReplicas: 5,
    };
    return [
      manifest("Namespace", namespace),
      crd("Cart", { v1: isFirst ? ["owner"] : ["owner", "color"] }),
      manifest(
        "ClusterRole",
        "shop:reader",
        { metadata: { labels: { ...labels, shop: "yes" } }, rules: release < 3 ? [rule] : [] },
        rbac,
      ),
      manifest("ClusterRole", "Shop:Reader", { rules: [] }, rbac),
      manifest(
        "ClusterRole",
        "shop-all",
        {
          metadata: { labels },
          aggregationRule: { clusterRoleSelectors: [{ matchLabels: { shop: "yes" } }] },
        },
        rbac,
      ),
      within("Role", "shop:editor", { metadata: { labels }, rules: [rule] }, rbac),
      within("ServiceAccount", "web", { metadata: { labels } }),
      within("Secret", "token", {
        metadata: { labels, annotations: { "kubernetes.io/service-account.name": "web" } },
        type: "kubernetes.io/service-account-token",
      }),
      within("Secret", "generated", { metadata: { labels } }),
      within("ConfigMap", "settings", { data: { text: "é\u2028😀", ...(isFirst && { old: "1" }) } }),
      within("Service", "web", { metadata: { labels }, spec: { ports: [{ port: 443 }] } }),
      within("Deployment", "web", { spec: web }, "apps/v1"),
      within("HorizontalPodAutoscaler", "web", { spec: autoscaler }, "autoscaling/v2"),
      within(
        "Ingress",
        "web",
        { metadata: { labels }, spec: { defaultBackend: backend("web") } },
        "networking.k8s.io/v1",
      ),
      manifest(
        "ValidatingWebhookConfiguration",
        "shop",
        { metadata: { labels }, webhooks: [webhook] },
        "admissionregistration.k8s.io/v1",
      ),
    ];
  }

  const inBoth = (work) => Promise.all(["a", "oracle"].map((name) => work(bed.clients[name])));
  async function sameAsOracle(flags) {
    const read = () => Promise.all(["a", "oracle"].map((cluster) => heldBy(bed, cluster, ...flags)));
    await vi.waitFor(
      async () => {
        const [copies, originals] = await read();
        expect(copies).toEqual(originals);
      },
      { timeout: 60_000, interval: 250 },
    );
  }
  async function release(number) {
    const flags = await input(product(number));
    await bed.kubectl("--context=oracle", "apply", "--server-side", ...flags);
    await bed.succeed("apply", ...flags, "--name=shop", "--prune");
    await sameAsOracle(flags);
    return flags;
  }

  it("at install, with one write for a copy", async () => {
    const metadata = {
      name: "usual",
      annotations: { "ingressclass.kubernetes.io/is-default-class": "true" },
    };
    await inBoth((client) =>
      client
        .resource(builtInTypeOf("networking.k8s.io/v1", "IngressClass"))
        .create({ metadata, spec: { controller: "example.com/ingress" } }),
    );
    await bed.succeed("apply", ...(await input(product(1).slice(0, 1))), "--name=shop", "--wait");
    const before = await bed.memberWrites(deployments, services);
    const flags = await release(1);
    expect(await bed.memberWrites(deployments, services)).toBe(before + 2);
    expect(await heldBy(bed, "a", ...flags)).toHaveLength(product(1).length);
    expect(await bed.succeed("orphaning-deletion", "status", "federatedclusterrole", "shop:reader")).toBe(
      "Disabled\n",
    );
  });

  it("at rest, while the members fill things in, and across a restart", async () => {
    const flags = await input(product(1));
    await eventually(async () => (await subject(deployments, namespace, "web").copy("a")).spec.replicas).toBe(
      3,
    );
    const before = await settled(writes);
    const asOperator = (type, ref, patch) =>
      inBoth((client) =>
        client.resource(type).patch(ref, patch, { type: "strategic", fieldManager: "operator" }),
      );
    const webhooks = [{ name: "check.example.com", clientConfig: { caBundle: "Q0E=" } }];
    await asOperator(builtInTypes.validatingWebhooks, { name: "shop" }, { webhooks });
    await asOperator(
      builtInTypes.serviceAccounts,
      { namespace, name: "web" },
      { imagePullSecrets: [{ name: "theirs" }] },
    );
    expect(await settled(writes)).toBe(before);

    await bed.startController("-v=4");
    await asOperator(
      builtInTypes.secrets,
      { namespace, name: "generated" },
      { stringData: { key: "theirs" } },
    );
    expect(await plan(...flags, "--name=shop", "--prune")).toMatchObject({ code: 0, lines: [] });
    await sameAsOracle(flags);
    expect(await settled(writes)).toBe(0);
  });

  it("at an upgrade", async () => {
    const held = await heldBy(bed, "a", ...(await release(2)));
    const find = (kind, name) => held.find((object) => object.kind === kind && object.metadata.name === name);
    expect(find("Deployment", "web").spec.replicas).toBe(3);
    expect(find("Ingress", "web").spec.ingressClassName).toBe("usual");
    expect(find("Secret", "generated").data).toEqual({ key: btoa("theirs") });
    expect(find("ValidatingWebhookConfiguration", "shop").webhooks[0].clientConfig.caBundle).toBe("Q0E=");
  });

  it("at removal", async () => {
    // Kubernetes can make an aggregated role again if it is deleted as its rules change, so release 3 empties it first.
    const flags = await release(3);
    const aggregated = () => member.resource(builtInTypes.clusterRoles).get({ name: "shop-all" });
    await eventually(async () => (await aggregated()).rules ?? []).toEqual([]);
    await bed.succeed("delete", ...flags, "--yes");
    expect(await heldBy(bed, "a", ...flags)).toEqual([]);
  });
});

describe("what kubectl has no answer to", async () => {
  const namespace = "more";
  const apply = async (objects, rules?, ...flags) =>
    bed.fedkit("apply", ...(await input(objects, rules)), "-n", namespace, "--timeout=60s", ...flags);
  const applied = async (...args) => {
    const { code, stderr } = await apply(...args);
    expect(code, stderr).toBe(0);
  };
  const job = (name, image, spec = {}) => {
    const { spec: pod } = podTemplate(name, { image });
    return manifest(
      "Job",
      name,
      { spec: { ...spec, backoffLimit: 0, template: { spec: { ...pod, restartPolicy: "Never" } } } },
      "batch/v1",
    );
  };
  const readiness = async (each) => conditionOf(await each.get(), "Ready");

  it("a namespace that the input does not describe keeps its labels", async () => {
    const labels = { "pod-security.kubernetes.io/warn": "privileged" };
    await member.resource(builtInTypes.namespaces).create({ metadata: { name: namespace, labels } });
    await applied([manifest("ConfigMap", "first")], undefined, "--wait");
    expect(
      (await member.resource(builtInTypes.namespaces).get({ name: namespace })).metadata.labels,
    ).toMatchObject(labels);
  });

  it("a key that leaves stringData leaves the Secret, and any character arrives", async () => {
    const a = "\u007f\u0085";
    const secret = (stringData) => [manifest("Secret", "login", { stringData })];
    for (const stringData of [{ a }, { a, b: "2" }]) await applied(secret(stringData), undefined, "--wait");
    expect((await plan(...(await input(secret({ a }))), "-n", namespace)).changes[0].diff).toContain(
      '-  b: "***"',
    );
    await applied([...secret({ a }), manifest("ConfigMap", "odd", { data: { a } })], undefined, "--wait");
    expect((await subject(secrets, namespace, "login").copy("a")).data).toEqual({
      a: Buffer.from(a).toString("base64"),
    });
    expect((await subject(configMaps, namespace, "odd").copy("a")).data).toEqual({ a });
  });

  it("Jobs that delete themselves run once, whether or not a controller sees them end", async () => {
    const names = ["seen", "unseen", "failed"];
    const objects = names.map((name) => job(name, "app:1", { ttlSecondsAfterFinished: 0 }));
    const [seen, unseen, failed] = names.map((name) => subject(jobs, namespace, name));
    await applied(objects);
    await endJob(bed, "a", seen.ref);
    await seen.goneFrom("a");
    await seen.resource.waitUntilReady(seen.ref);
    await Promise.all([unseen.propagated(), failed.propagated()]);

    await bed.stopController();
    await Promise.all([endJob(bed, "a", unseen.ref), endJob(bed, "a", failed.ref, "Failed")]);
    await Promise.all([unseen.goneFrom("a"), failed.goneFrom("a")]);
    await bed.startController("-v=4");
    await unseen.resource.waitUntilReady(unseen.ref);
    await eventually(() => readiness(failed)).toMatchObject({
      status: "False",
      message: expect.stringMatching(/backoff limit/),
    });
    await stays(writes, 0);
    expect(await plan(...(await input(objects)), "-n", namespace)).toMatchObject({ code: 0 });

    await applied([job("seen", "app:2", { ttlSecondsAfterFinished: 0 })]);
    await eventually(async () => (await seen.copy("a"))?.spec.template.spec.containers[0].image).toBe(
      "app:2",
    );
  });

  it("a Job's new image is refused while it runs, and runs once it has finished, but not with a typo", async () => {
    const migrate = subject(jobs, namespace, "migrate");
    await applied([job("migrate", "app:1")]);
    await migrate.propagated();
    expect(await apply([job("migrate", "app:2")])).toMatchObject({
      code: 2,
      stdout: "",
      stderr: expect.stringContaining("immutable"),
    });

    const uid = await endJob(bed, "a", migrate.ref);
    await migrate.resource.waitUntilReady(migrate.ref);
    expect(await apply([job("migrate", "")], undefined, "--force")).toMatchObject({ code: 2 });
    await eventually(async () => entryOf(await migrate.get(), "a").status).toBe("UpdateFailed");
    expect((await migrate.copy("a")).metadata.uid).toBe(uid);

    await applied([job("migrate", "app:2")]);
    await migrate.propagated();
    expect(await endJob(bed, "a", migrate.ref)).not.toBe(uid);
    await migrate.resource.waitUntilReady(migrate.ref);
  });

  it.for(["ServerSideApply", "Replace"])(
    "a Service becomes headless and back only by re-creation, with %s",
    async (updateStrategy) => {
      const name = updateStrategy.toLowerCase();
      const service = (clusterIP) => [
        manifest("Service", name, { spec: { clusterIP, ports: [{ port: 80 }] } }),
      ];
      await applied(service(), [{ updateStrategy }], "--wait");
      for (const clusterIP of ["None", undefined]) {
        expect(await apply(service(clusterIP), [{ updateStrategy }])).toMatchObject({
          code: 2,
          stderr: expect.stringContaining("clusterIP"),
        });
        await applied(service(clusterIP), [{ updateStrategy, recreate: true }], "--wait");
        expect((await subject(services, namespace, name).copy("a")).spec.clusterIP).toMatch(
          clusterIP ?? "10.96.",
        );
      }
    },
  );

  it("a CRD gains a field, then a version, loses the old one, and goes", async () => {
    const box = (version, spec) => manifest("Box", "one", { spec }, `example.com/${version}`);
    const step = (versions, object, rules?, ...flags) =>
      applied([object, crd("Box", versions)], rules, "--name=boxes", "--wait", ...flags);
    const held = async (version) =>
      (
        await member
          .resource({ group: "example.com", version, kind: "Box", plural: "boxs", namespaced: true })
          .get({ namespace, name: "one" })
      ).spec;

    await step({ v1: ["a"] }, box("v1", { a: "1" }));
    await step({ v1: ["a", "b"] }, box("v1", { a: "1", b: "2" }));
    const all = { a: "1", b: "2", c: "3" };
    const fields = Object.keys(all);
    await step({ v1: fields }, box("v1", all), [{ match: { kind: "Box" }, updateStrategy: "Replace" }]);
    expect(await held("v1")).toEqual(all);

    // The policy is left out again, which takes --yes.
    await step({ v1: fields, v2: fields }, box("v2", { a: "2" }), undefined, "--yes");
    await member
      .resource(customResourceDefinitions)
      .patch({ name: "boxs.example.com" }, { status: { storedVersions: ["v2"] } }, { subresource: "status" });
    await step({ v2: fields }, box("v2", { a: "3" }));
    expect(await held("v2")).toEqual({ a: "3" });

    await bed.succeed("delete", "--name=boxes", "-n", namespace, "--yes");
    expect(
      await member.resource(customResourceDefinitions).find({ name: "boxs.example.com" }),
    ).toBeUndefined();
  });

  it("a copy that was written in another API version is ready once a late watch shows it", async () => {
    const proxy = await FaultyProxy.before(bed.fleet.cluster("a"));
    const route = (apiEndpoint) =>
      bed.federation.clusters.patch(bed.federation.systemRef("a"), { spec: { apiEndpoint } });
    onTestFinished(() => route(bed.fleet.cluster("a").server).finally(() => proxy.close()));
    const paths = [];
    proxy.onRequest = ({ url }) => paths.push(url);
    await route(proxy.url);

    const objects = (version, a) => [
      crd("Crate", { v1: ["a"], v2: ["a"] }),
      manifest("Crate", "one", { spec: { a } }, `example.com/${version}`),
    ];
    await applied(objects("v2", "1"), undefined, "--name=crates", "--wait");
    await eventually(() => paths).toContainEqual(expect.stringMatching(/v2\/crates\?.*watch=true/));
    const crate = subject(await bed.federation.type("crates.example.com"), namespace, "one");

    const catchUp = proxy.delayWatches();
    await applied(objects("v1", "2"), undefined, "--name=crates");
    await crate.propagated();
    // Longer than any report that the write itself has queued.
    await stays(async () => (await readiness(crate)).status, "False", 5000);
    catchUp();
    await crate.resource.waitUntilReady(crate.ref);
  });

  it("a misspelt field is shown by plan and apply, even in a new namespace, and by status", async () => {
    const typo = [manifest("ConfigMap", "typo", { dta: { a: "1" } })];
    for (const updateStrategy of ["ServerSideApply", "Replace"]) {
      const flags = [...(await input(typo, [{ updateStrategy }])), "-n", "not-yet"];
      expect(await plan(...flags)).toMatchObject({
        code: 2,
        changes: [{ action: "create" }, { message: expect.stringContaining("dta") }],
      });
      expect(await bed.fedkit("apply", ...flags)).toMatchObject({
        code: 2,
        stdout: "",
        stderr: expect.stringMatching(/a refuses ConfigMap not-yet\/typo: .*dta/),
      });
    }
    const handWritten = await bed.create(configMaps, { namespace, name: "typo" }, { template: { dta: {} } });
    await eventually(async () => entryOf(await handWritten.get(), "a")).toMatchObject({
      status: "FieldsDropped",
      message: 'unknown field "dta"',
    });
    expect(await readiness(handWritten)).toMatchObject({ status: "False" });
    await handWritten.delete();
  });

  it.for(["ServerSideApply", "Replace"])(
    "a fight is named in status until it ends, with %s",
    async (updateStrategy) => {
      const fought = subject(configMaps, namespace, updateStrategy.toLowerCase());
      await applied(
        [manifest("ConfigMap", fought.ref.name, { data: { color: "red" } })],
        [{ updateStrategy }],
        "--wait",
      );
      for (let round = 0; round < 3; round++) {
        await member
          .resource(configMaps.target)
          .patch(fought.ref, { data: { color: "blue" } }, { fieldManager: "painter" });
        await eventually(async () => (await fought.copy("a")).data.color).toBe("red");
      }
      await eventually(() => readiness(fought)).toMatchObject({
        status: "False",
        message: expect.stringContaining('"painter" keeps changing data.color'),
      });
      await fought.resource.waitUntilReady(fought.ref, { timeoutMs: 60_000 });
    },
  );

  it("a hand-written object keeps what the member filled in, and loses what its author took out", async () => {
    const secret = await bed.create(
      secrets,
      { namespace, name: "by-hand" },
      { template: { data: { ours: "eA==" } } },
    );
    await secret.propagated();
    await secret.patch({ spec: { template: { data: null } } });
    await secret.propagated();
    await secret.editCopy("a", { data: { theirs: "eA==" } });
    await secret.patch({ spec: { template: { metadata: { labels: { edited: "yes" } } } } });
    await secret.propagated();
    expect((await secret.copy("a")).data).toEqual({ theirs: "eA==" });
  });
});
