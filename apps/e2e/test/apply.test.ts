import { crdNamed } from "@fedkit/crd-fixtures";
import { defaultTypes } from "@fedkit/federation-client";
import { builtInTypes, formatYaml, parseYaml } from "@fedkit/kube-client";
import { describe, expect, it, onTestFinished } from "vitest";
import { eventually } from "../testbed/observe.js";
import { planning, whatHappened } from "../testbed/planning.js";
import { manifest, on, workload } from "../testbed/samples.js";
import { Subject, Testbed, calmHealth } from "../testbed/testbed.js";

// As on a host that was taken over.
const bed = await Testbed.federated({
  agents: ["b"],
  config: { ...calmHealth, syncController: { templateAnnotations: null } },
});
await Promise.all(bed.members.map((name) => bed.fleet.cluster(name).addNode()));
const { configMaps, secrets, services, namespaces } = defaultTypes;
const { input, plan, planAndApply, snapshot } = planning(bed);
const claims = {
  group: "",
  version: "v1",
  kind: "PersistentVolumeClaim",
  plural: "persistentvolumeclaims",
  namespaced: true,
};

const deployment = (name, options) => manifest("Deployment", name, workload(name, options), "apps/v1");
const subject = (type, namespace, name) => new Subject(bed, type, { namespace, name });

describe("the plan equals what then happens", () => {
  const secret = (password) => manifest("Secret", "login", { stringData: { user: "marker-user", password } });
  const settings = (color) => manifest("ConfigMap", "settings", { data: { color } });
  const flags = ["-n", "shop", "--name", "shop", "--prune"];
  const weighted = (totalReplicas) => ({
    match: { kind: "Deployment" },
    replicas: { totalReplicas, rebalance: true, clusters: { a: { weight: 2 }, b: {} } },
  });

  it("for new objects, in a new namespace, where one member already has some", async () => {
    await bed.clients.b.resource(builtInTypes.namespaces).create({ metadata: { name: "shop" } });
    await bed.clients.b
      .resource(builtInTypes.configMaps)
      .create({ metadata: { namespace: "shop", name: "settings" }, data: { color: "old" } });
    const { changes, stdout } = await planAndApply(
      ...(await input([settings("red"), secret("marker-one"), deployment("web")], [weighted(3)])),
      ...flags,
      "--adopt",
    );
    expect(changes.filter(({ replicas }) => replicas).map(({ replicas }) => replicas.to)).toEqual([2, 1]);
    expect(changes.find(({ action, kind }) => action === "adopt" && kind === "ConfigMap").diff).toEqual(
      expect.arrayContaining(["-  color: old", "+  color: red"]),
    );
    expect(stdout).not.toMatch(/marker|bWFya2Vy/);
  });

  it("for edits, a move and more replicas", async () => {
    const rules = [weighted(6), { match: { name: "settings" }, placement: on("a") }];
    const { changes, stdout } = await planAndApply(
      ...(await input([settings("blue"), secret("marker-two"), deployment("web")], rules)),
      ...flags,
      "--yes",
    );
    // It was b's own before it was adopted.
    expect(changes.filter(({ action }) => action === "delete")).toMatchObject([
      { cluster: "b", name: "settings", isHeld: true },
    ]);
    expect(changes.filter(({ replicas }) => replicas).map(({ replicas }) => replicas)).toEqual([
      { from: 2, to: 4 },
      { from: 1, to: 2 },
    ]);
    expect(changes.find(({ kind }) => kind === "Secret").diff).toEqual(
      expect.arrayContaining(['+  password: "*** (after)"', '   user: "***"']),
    );
    expect(stdout).not.toMatch(/marker|bWFya2Vy/);
  });

  it("for a prune, which spares what the set did not make", async () => {
    await bed.succeed(
      "apply",
      ...(await input([manifest("ConfigMap", "other-set")])),
      "-n",
      "shop",
      "--name",
      "other",
      "--wait",
    );
    await bed.succeed(
      "apply",
      ...(await input([settings("red")])),
      "-n",
      "staging",
      "--name",
      "shop",
      "--wait",
    );
    const { labels, annotations } = (await subject(secrets, "shop", "login").get()).metadata;
    await (
      await bed.create(secrets, { namespace: "shop", name: "clone", labels, annotations }, { template: {} })
    ).propagated();

    const { lines } = await planAndApply(
      ...(await input([deployment("web", { image: "app:2" })], [weighted(6)])),
      ...flags,
    );
    expect(lines.filter((line) => line.includes("delete"))).toEqual([
      "a delete ConfigMap shop/settings",
      "a delete Secret shop/login",
      "b delete Secret shop/login",
    ]);
    expect(
      await bed.fedkit("apply", ...(await input([manifest("ConfigMap", "other-set")])), ...flags),
    ).toMatchObject({ code: 255, stderr: expect.stringContaining("belongs to the set shop/other") });
  });

  it("for a cluster's new label, which overrides and placements follow", async () => {
    const clusterSelector = { matchLabels: { language: "fr" } };
    const rules = [
      {
        match: { name: "words" },
        overrides: [{ clusterSelector, clusterOverrides: [{ path: "/data/hello", value: "bonjour" }] }],
      },
      { match: { name: "only-fr" }, placement: { clusterSelector } },
    ];
    await bed.succeed(
      "apply",
      ...(await input(
        [manifest("ConfigMap", "words", { data: { hello: "hello" } }), manifest("ConfigMap", "only-fr")],
        rules,
      )),
      "-n",
      "shop",
    );
    const words = subject(configMaps, "shop", "words");
    await words.propagated();
    const relabelled = await input([
      { ...(await bed.federation.cluster("b")), metadata: { name: "b", labels: { language: "fr" } } },
    ]);
    const before = await snapshot();
    const { lines } = await plan(...relabelled);
    expect(lines).toEqual(["b create ConfigMap shop/only-fr", "b update ConfigMap shop/words"]);
    await bed.succeed("apply", ...relabelled);
    await eventually(async () => whatHappened(before, await snapshot())).toEqual(lines);

    await bed.stopController();
    await bed.federation.clusters.patch(bed.federation.systemRef("b"), { metadata: { labels: null } });
    await bed.startController();
    await eventually(() => words.copy("b")).toMatchObject({ data: { hello: "hello" } });
  });
});

it("loses nothing on the way, and enables the types and CRDs that it needs", async () => {
  const crd = crdNamed("Counter");
  const counter = manifest(
    "Counter",
    "big",
    { spec: { top: 9223372036854775807n, novel: { empty: null } } },
    `${crd.spec.group}/${crd.spec.versions[0].name}`,
  );
  const objects = [
    counter,
    crd,
    manifest("Service", "headless", {
      metadata: { annotations: { note: "kept" } },
      spec: { clusterIP: "None" },
    }),
    manifest("Service", "fixed", { spec: { type: "NodePort", ports: [{ port: 80, nodePort: 31234 }] } }),
    manifest("Pod", "check", { metadata: { annotations: { "helm.sh/hook": "test" } } }),
  ];
  const { code, stderr } = await bed.fedkit("apply", ...(await input(objects)), "-n", "shop", "--wait");
  expect([code, stderr]).toEqual([0, "fedkit: warning: Pod check is a Helm test, and is left out.\n"]);
  expect((await subject(await bed.federation.type(crd.metadata.name), "shop", "big").copy("b")).spec).toEqual(
    counter.spec,
  );
  expect(await subject(services, "shop", "headless").copy("b")).toMatchObject({
    metadata: { annotations: { note: "kept" } },
    spec: { clusterIP: "None" },
  });
  expect((await subject(services, "shop", "fixed").copy("b")).spec.ports[0].nodePort).toBe(31234);
});

describe("data", () => {
  const claim = manifest("PersistentVolumeClaim", "disk", {
    spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } },
  });
  const federatedNamespace = (placement) =>
    manifest("FederatedNamespace", "data", { spec: { placement } }, "types.kubefed.io/v1beta1");

  it("is not deleted from a member without --yes, and the plan lists all of it", async () => {
    await bed.succeed("apply", ...(await input([claim])), "-n", "data");
    await subject(await bed.federation.type("persistentvolumeclaims"), "data", "disk").propagated();
    await bed.clients.b
      .resource(claims)
      .create({ ...claim, metadata: { namespace: "data", name: "theirs" } });
    const shrunk = await input([federatedNamespace(on("a"))]);
    expect((await bed.fedkit("plan", ...shrunk)).stdout).toMatch(
      /delete Namespace data: .* held unless you confirm the apply\n +and with it PersistentVolumeClaim\/disk\n +and with it PersistentVolumeClaim\/theirs\n/,
    );

    for (const args of [shrunk, [...(await input([claim], [{ placement: on("a") }])), "-n", "data"]]) {
      expect(await bed.fedkit("apply", ...args)).toMatchObject({
        code: 255,
        stdout: "",
        stderr: expect.stringMatching(/PersistentVolumeClaim data\/disk from b[^]*--yes/),
      });
    }
    await bed.succeed("apply", ...shrunk, "--yes");
    await eventually(
      async () =>
        (await bed.clients.b.resource(claims).get({ namespace: "data", name: "theirs" })).metadata
          .deletionTimestamp,
    ).toBeDefined();
  });

  it("stays placed as it was by an apply that doesn't name its namespace", async () => {
    await bed.succeed(
      "apply",
      ...(await input([manifest("ConfigMap", "more")])),
      "-n",
      "data",
      "--name",
      "more",
      "--prune",
    );
    expect((await subject(namespaces, "data", "data").get()).spec.placement).toEqual(on("a"));
  });
});

describe("nothing is applied unless all is valid", () => {
  const good = manifest("ConfigMap", "never");
  const federated = (spec) => manifest("FederatedConfigMap", "odd", { spec }, "types.kubefed.io/v1beta1");

  it.for([
    ["an unknown kind", () => input([good, manifest("Wombat", "w")]), /no kind Wombat/],
    ["a repeated object", () => input([good, good]), /twice/],
    ["a misspelt field", () => input([good, federated({ placment: {} })]), /drop spec\.placment/],
    ["an unknown policy key", () => input([good], [{}, { placment: {} }]), /line 3: unknown key "placment"/],
    [
      "a rule that matches nothing",
      () => input([good], [{}, { match: { kind: "Secret" } }]),
      /line 3 of .* matches no object/,
    ],
    [
      "a syntax error",
      async () => ["-f", await bed.folder({ "a.yaml": formatYaml(good), "b.yaml": "a: 1\n b: 2" })],
      /b\.yaml .* line \d, column \d/,
    ],
    ["--prune without a set", async () => [...(await input([good])), "--prune"], /--name/],
  ])("%s", async ([, args, message]) => {
    expect(await bed.fedkit("apply", ...(await args()), "-n", "shop")).toMatchObject({
      code: 255,
      stdout: "",
      stderr: expect.stringMatching(message),
    });
    expect(
      await bed.federation.resource(configMaps).find({ namespace: "shop", name: "never" }),
    ).toBeUndefined();
  });
});

it("a plan shows a member's refusal, and marks one that doesn't answer as unknown", async () => {
  const args = [
    ...(await input([manifest("ConfigMap", "bad", { data: { "not a key": "" } })])),
    "-n",
    "shop",
  ];
  bed.fleet.cluster("b").freeze();
  onTestFinished(() => bed.fleet.cluster("b").thaw());
  expect(await plan(...args)).toMatchObject({
    code: 2,
    clusters: [
      { changes: [{ action: "fail", message: expect.stringContaining("not a key") }] },
      { unknown: expect.any(String), changes: [{ action: "unknown" }] },
    ],
  });
});

it("the example prints one document for each object, and a preference with its policy", async () => {
  const kinds = async (...args) => parseYaml(await bed.succeed("federate", ...args)).map(({ kind }) => kind);
  expect(await kinds("-f", "../../examples/app/app.yaml")).toEqual([
    "FederatedConfigMap",
    "FederatedDeployment",
    "FederatedService",
  ]);
  expect(await kinds("-f", "../../examples/app", "--policy", "../../examples/app/fedkit.yaml")).toContain(
    "ReplicaSchedulingPreference",
  );
});
