// A policy's inputs, and variables. When a change reaches each cluster is tested in apps/controller/src/host/rollouts.
import { cp, readFile, rm, writeFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { defaultTypes } from "@fedkit/federation-client";
import { setTeam } from "@fedkit/federation-client/admin";
import { builtInTypes, formatYaml, parseYaml } from "@fedkit/kube-client";
import { defaultControllers } from "@fedkit/local-clusters";
import { describe, expect, it } from "vitest";
import { Run } from "../testbed/binary.js";
import { accountToken, hostKubeconfigWith } from "../testbed/logins.js";
import { comesToMatch, eventually } from "../testbed/observe.js";
import { manifest, workload } from "../testbed/samples.js";
import { Testbed, calmHealth } from "../testbed/testbed.js";

const bed = await Testbed.federated({
  agents: ["b"],
  config: calmHealth,
  controllers: defaultControllers,
  outsiders: ["c"],
});
await Promise.all(["a", "b", "c"].map((name) => bed.fleet.cluster(name).addNode()));
const mark = (name, metadata) => bed.federation.clusters.patch(bed.federation.systemRef(name), { metadata });
await mark("a", { labels: { region: "eu", ring: "canary" } });
await mark("b", { labels: { region: "us" } });

const { configMaps, deployments, secrets } = builtInTypes;
const env = { ...bed.env, PATH: [bed.fleet.binDir, process.env.PATH].join(delimiter) };
const fedkit = (...args) => new Run(args, { env }).ended;
async function succeed(...args) {
  const { code, stdout, stderr } = await fedkit(...args);
  expect(code, stdout + stderr).toBe(0);
  return stdout + stderr;
}
const copyIn = (cluster, type, namespace, name) =>
  bed.clients[cluster].resource(type).find({ namespace, name });
const dataIn = async (cluster, namespace, name = "settings") =>
  (await copyIn(cluster, configMaps, namespace, name))?.data;
const settings = (data, name = "settings") => formatYaml(manifest("ConfigMap", name, { data }));
const inRegion = (region) => ({ clusterSelector: { matchLabels: { region } } });

/** The flags that apply a repository of these files, and a policy of these inputs, to a new namespace. */
async function repository(inputs, files = {}, namespace = bed.uniqueName()) {
  const folder = await bed.folder({
    "fedkit.yaml": formatYaml(Array.isArray(inputs) ? { inputs } : inputs),
    "eu/settings.yaml": settings({ currency: "EUR" }),
    "us/settings.yaml": settings({ currency: "USD" }),
    ...files,
  });
  return { folder, namespace, flags: ["--policy", join(folder, "fedkit.yaml"), "-n", namespace] };
}
const regions = ["eu", "us"].map((region) => ({ ...inRegion(region), path: region }));

describe("variables", () => {
  it("are filled in as text, and leave every other ${…} alone", async () => {
    const [namespace, note] = [bed.uniqueName(), 'x"\nb: [$&] ${fedkit.cluster.name}'];
    await mark("a", { annotations: { "example.com/note": note } });
    const data = {
      where: "${fedkit.cluster.name}.${fedkit.cluster.labels.region}",
      note: "${fedkit.cluster.annotations.example.com/note}",
      others: "${HOME} $${HOME} $${fedkit.cluster.name}",
    };
    const secret = manifest("Secret", "login", { data: { user: btoa("${fedkit.cluster.name}") } });
    const file = await bed.file("app.yaml", `${settings(data)}---\n${formatYaml(secret)}`);
    expect(await succeed("apply", "-f", file, "-n", namespace)).toMatch(
      /in b .* annotation "example.com\/note"/,
    );
    await comesToMatch(() => dataIn("a", namespace), {
      where: "a.eu",
      note,
      others: "${HOME} $${HOME} ${fedkit.cluster.name}",
    });
    await comesToMatch(() => copyIn("b", secrets, namespace, "login"), { data: { user: btoa("b") } });
    await eventually(async () => (await fedkit("status", "-n", namespace)).stdout).toContain(
      "example.com/note",
    );
    expect(await dataIn("b", namespace)).toBeUndefined();

    await mark("b", { annotations: { "example.com/note": "now" } });
    await comesToMatch(() => dataIn("b", namespace), { where: "b.us", note: "now" });
    await mark("b", { annotations: { "example.com/note": null } });
    await eventually(async () => (await fedkit("status", "-n", namespace)).stdout).toContain(
      "example.com/note",
    );
    expect(await dataIn("b", namespace)).toMatchObject({ note: "now" });
  });
});

it("warns of an override whose selector is misspelt", async () => {
  const override = { clusterSelector: { matchLabels: { regoin: "us" } }, clusterOverrides: [] };
  const { flags } = await repository({ inputs: regions, rules: [{ overrides: [override] }] });
  expect((await fedkit("plan", ...flags)).stderr).toMatch(
    /fedkit.yaml has an override whose selector matches no/,
  );
});

describe.concurrent("bad input names the file and the entry, and stores nothing", () => {
  const [eu, us] = regions;
  it.each([
    ["a folder that is missing", [eu, { ...us, path: "ys" }], {}, /line \d+ of \S+fedkit.yaml: .*ys/],
    [
      "a kustomization that fails",
      [eu, { ...inRegion("us"), kustomize: "us" }],
      { "us/kustomization.yaml": "resources: [gone.yaml]" },
      /line \d+ of \S+fedkit.yaml: .*gone.yaml/s,
    ],
    [
      "a new entry for no cluster",
      [eu, us, { clusterName: "us-esat", path: "us" }],
      {},
      /fedkit.yaml matches no cluster/,
    ],
    ["a cluster with no entry", [eu], {}, /"inputs" in \S+fedkit.yaml matches b\b/],
    [
      "an unknown variable",
      regions,
      { "us/settings.yaml": settings({ name: "${fedkit.cluster.nmae}" }) },
      /us\/settings.yaml: \$\{fedkit.cluster.nmae\} is not a variable/,
    ],
    [
      "an annotation that may hold a password",
      regions,
      {
        "us/settings.yaml": settings({
          all: "${fedkit.cluster.annotations.kubectl.kubernetes.io/last-applied-configuration}",
        }),
      },
      /may hold a password/,
    ],
    [
      "two sources in one entry",
      [{ ...eu, kustomize: "eu" }, us],
      {},
      /line \d+: inputs.0 needs exactly one of/,
    ],
  ])("%s", async (_, inputs, files, message) => {
    const { flags, namespace } = await repository(inputs, files);
    const { code, stderr } = await fedkit("apply", ...flags);
    expect([code, stderr]).toEqual([255, expect.stringMatching(message)]);
    expect(await bed.host.resource(builtInTypes.namespaces).find({ name: namespace })).toBeUndefined();
  });
});

describe("inputs", () => {
  it("make an app of the namespace's name, from files as Windows saves them, and delete it again", async () => {
    const windows = (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
    const inputs = [
      { clusterName: "a", path: "it's $(eu)" },
      { clusterSelector: {}, path: "us" },
      { ...inRegion("ap"), path: "us", optional: true },
    ];
    const { flags, namespace } = await repository(inputs, {
      "fedkit.yaml": windows(formatYaml({ inputs })),
      "it's $(eu)/settings.yaml": windows(settings({ currency: "EUR" })),
    });
    await succeed("apply", ...flags, "--wait");
    expect([await dataIn("a", namespace), await dataIn("b", namespace)]).toEqual([
      { currency: "EUR" },
      { currency: "USD" },
    ]);
    expect((await bed.federation.apps.get({ namespace, name: namespace })).status.stages).toHaveLength(1);
    await succeed("plan", ...flags);
    await succeed("delete", ...flags);
    expect([await dataIn("a", namespace), await bed.federation.apps.list({ namespace })]).toEqual([
      undefined,
      [],
    ]);
  });

  it("hold the removal of an object when a relabelled cluster comes to an input that lacks it", async () => {
    const bySize = ["small", "large"].map((size) => ({
      clusterSelector: { matchLabels: { size } },
      path: size,
    }));
    await Promise.all([mark("a", { labels: { size: "small" } }), mark("b", { labels: { size: "large" } })]);
    const { flags, namespace } = await repository(bySize, {
      "small/settings.yaml": settings({ size: "small" }),
      "large/settings.yaml": settings({ size: "large" }),
      "large/cache.yaml": settings({ entries: "many" }, "cache"),
    });
    await succeed("apply", ...flags, "--wait");
    await mark("b", { labels: { size: "small" } });
    await eventually(() => succeed("removals", "-n", namespace)).toMatch(/ClusterRelabelled.*cache/s);
    await comesToMatch(() => dataIn("b", namespace), { size: "small" });
    expect(await dataIn("b", namespace, "cache")).toEqual({ entries: "many" });
  });

  it("divide replicas among the clusters whose input has the workload, and move them at a cluster's stage", async () => {
    const web = (image) => formatYaml(manifest("Deployment", "web", workload("web", { image }), "apps/v1"));
    const stages = [{ name: "all", clusterSelector: {}, approval: true }];
    const policy = {
      inputs: regions,
      rules: [{ match: { kind: "Deployment" }, replicas: { totalReplicas: 4 } }],
      app: { name: "web", rollout: { stages } },
    };
    const { flags, folder, namespace } = await repository(policy, { "eu/web.yaml": web("eu:1") });
    const running = () =>
      Promise.all(
        bed.members.map(async (cluster) => {
          const { spec } = (await copyIn(cluster, deployments, namespace, "web")) ?? {};
          return spec && `${spec.replicas} of ${spec.template.spec.containers[0].image}`;
        }),
      );
    async function release(before, after) {
      await succeed("apply", ...flags, "--yes");
      await eventually(() => succeed("rollout", "status", "web", "-n", namespace)).toContain(
        "AwaitingApproval",
      );
      expect(await running()).toEqual(before);
      await succeed("rollout", "approve", "web", "-n", namespace);
      await eventually(running).toEqual(after);
      await succeed("rollout", "status", "web", "-n", namespace, "--watch");
    }
    await succeed("apply", ...flags, "--wait");
    await writeFile(join(folder, "us/web.yaml"), web("us:1"));
    await release(["4 of eu:1", undefined], ["2 of eu:1", "2 of us:1"]);
    await rm(join(folder, "eu/web.yaml"));
    await release(["2 of eu:1", "2 of us:1"], [undefined, "4 of us:1"]);
  });

  it("work for a team, which can't read the clusters", async () => {
    const namespace = bed.uniqueName();
    await setTeam(bed.host, { namespace, serviceAccount: "deployer", clusterRole: "cluster-admin" });
    const account = { namespace, name: "pipeline" };
    const token = await accountToken(bed.host, account);
    await bed.host.resource(builtInTypes.roleBindings).create({
      metadata: account,
      roleRef: { apiGroup: builtInTypes.roles.group, kind: "ClusterRole", name: "fedkit-edit" },
      subjects: [{ kind: "ServiceAccount", ...account }],
    });
    const login = formatYaml(manifest("Secret", "login", { stringData: { user: "${fedkit.cluster.name}" } }));
    const { flags } = await repository(regions, { "us/login.yaml": login }, namespace);
    const kubeconfig = await bed.file("config", await hostKubeconfigWith(bed, token));
    await succeed("apply", ...flags, "--kubeconfig", kubeconfig, "--wait");
    const logins = await Promise.all(bed.members.map((name) => copyIn(name, secrets, namespace, "login")));
    expect(logins.map((copy) => copy?.data)).toEqual([undefined, { user: btoa("b") }]);
    await succeed("plan", ...flags, "--kubeconfig", kubeconfig);
  });

  it("stay in their set when --name is forgotten, and are deleted whole", async () => {
    const { flags, folder, namespace } = await repository({ inputs: regions, app: { name: "web" } });
    await succeed("apply", ...flags, "--name", "site");
    await writeFile(join(folder, "eu/settings.yaml"), settings({}, "generated"));
    await succeed("apply", ...flags, "--wait");
    const stored = () => bed.host.resource(defaultTypes.configMaps.federated).list({ namespace });
    expect((await stored()).map(({ metadata }) => metadata.labels["fedkit.io/set"])).toEqual([
      "site",
      "site",
    ]);
    await writeFile(join(folder, "eu/settings.yaml"), settings({}));
    await succeed("delete", ...flags);
    expect([await stored(), await bed.federation.apps.list({ namespace })]).toEqual([[], []]);
  });

  it("name the app after the namespace that the manifests give", async () => {
    const namespace = bed.uniqueName();
    const file = formatYaml(manifest("ConfigMap", "settings", { metadata: { namespace } }));
    const { flags } = await repository(regions, { "eu/settings.yaml": file, "us/settings.yaml": file });
    expect(await succeed("apply", ...flags.slice(0, 2))).toContain(`App ${namespace}/${namespace}`);
  });

  it("take the example's overlays through the stages, and to a cluster that joins later", async () => {
    const [folder, namespace] = [await bed.folder(), bed.uniqueName()];
    await cp(fileURLToPath(new URL("../../../examples/overlays", import.meta.url)), folder, {
      recursive: true,
    });
    const flags = ["--policy", join(folder, "fedkit.yaml"), "-n", namespace, "--name", "web", "--prune"];
    /** Everything that kubectl would send to that cluster alone is there, and nothing else. */
    async function expectOverlay(cluster, overlay) {
      const built = await bed.kubectl("kustomize", join(folder, overlay));
      const wanted = parseYaml(built.replaceAll("${fedkit.cluster.name}", cluster));
      const list = (type) =>
        bed.clients[cluster].resource(type).list({ namespace, labelSelector: "kubefed.io/managed" });
      await comesToMatch(async () => [...(await list(configMaps)), ...(await list(deployments))], wanted);
    }
    await succeed("apply", ...flags, "--wait");
    await Promise.all([expectOverlay("a", "eu"), expectOverlay("b", "us")]);

    async function edit(file, from, to) {
      await writeFile(join(folder, file), (await readFile(join(folder, file), "utf8")).replace(from, to));
    }
    const rollout = (verb, ...args) => succeed("rollout", verb, "web", "-n", namespace, ...args);
    await edit("eu/kustomization.yaml", "EUR", "CHF");
    const { clusters } = JSON.parse((await fedkit("plan", ...flags, "-o", "json")).stdout);
    expect(clusters.map(({ changes }) => changes.map(({ action }) => action).sort())).toEqual([
      ["create", "delete", "update"],
      [],
    ]);
    await edit("base/web.yaml", "nginx:1.27", "nginx:1.28");
    await succeed("apply", ...flags);
    await eventually(() => rollout("status")).toContain("AwaitingApproval");
    await expectOverlay("a", "eu");
    const imageIn = async (cluster) =>
      (await copyIn(cluster, deployments, namespace, "web")).spec.template.spec.containers[0].image;
    expect(await imageIn("b")).toBe("nginx:1.27");
    await rollout("approve");
    await rollout("status", "--watch");
    await expectOverlay("b", "us");

    await bed.join("c");
    await eventually(async () => (await fedkit("status", "-n", namespace)).stdout).toContain("fedkit apply");
    expect(await copyIn("c", deployments, namespace, "web")).toBeUndefined();
    await mark("c", { labels: { region: "eu" } });
    await expectOverlay("c", "eu");
  });
});
