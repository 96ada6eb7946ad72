// Overrides that would give a value to the wrong item or to no cluster.
import { execFile } from "node:child_process";
import { copyFile, link, mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { apply, plan, readPolicy } from "@fedkit/federation-client/admin";
import { KubeClient, builtInTypes, formatYaml, loadKubeConfig, parseYaml } from "@fedkit/kube-client";
import { expect, it } from "vitest";
import { binary } from "../testbed/binary.js";
import { chartFolder, helmFor } from "../testbed/helm.js";
import { accountToken, hostKubeconfigWith } from "../testbed/logins.js";
import { eventually } from "../testbed/observe.js";
import { manifest, override, workload } from "../testbed/samples.js";
import { Testbed, calmHealth } from "../testbed/testbed.js";

const bed = await Testbed.federated({
  agents: ["us-east"],
  config: calmHealth,
  members: ["eu-west", "us-east"],
});
const { host } = bed;

const web = (...names) =>
  manifest(
    "Deployment",
    "web",
    workload("web", { env: names.map((name) => ({ name, value: "none" })) }),
    "apps/v1",
  );
const setting = (item, cluster = "us-east") =>
  override(cluster, { path: `/spec/template/spec/containers/name=app/env/${item}/value`, value: "east" });
const policyOf = (...overrides) => ({ rules: [{ overrides }] });

async function overriddenIn(namespace) {
  const copy = await bed.clients["us-east"]
    .resource(builtInTypes.deployments)
    .find({ namespace, name: "web" });
  return copy?.spec.template.spec.containers[0].env.map(({ name, value }) => `${name}=${value}`).join(" ");
}

it("apply and plan stop an index that would slide, until the path is corrected", async () => {
  const namespace = await bed.namespace();
  const input = (item, ...names) => ({
    namespace,
    manifests: [web(...names)],
    policy: policyOf(setting(item)),
  });
  await apply(host, input(0, "CLUSTER"));
  await eventually(() => overriddenIn(namespace)).toBe("CLUSTER=east");
  for (const command of [apply, plan, apply])
    await expect(command(host, input(0, "NEW", "CLUSTER"))).rejects.toThrow(
      /write \S+env\/name=CLUSTER\/value\./,
    );

  await apply(host, input(1, "NEW", "CLUSTER"));
  await eventually(() => overriddenIn(namespace)).toBe("NEW=none CLUSTER=east");
  await apply(host, input("name=CLUSTER", "A", "NEW", "CLUSTER"));
  await eventually(() => overriddenIn(namespace)).toBe("A=none NEW=none CLUSTER=east");
  await expect(apply(host, input("name=CLUSTER", "A"))).rejects.toThrow(
    "no item of the list has name=CLUSTER",
  );
});

it("apply checks a federated object that was written by hand", async () => {
  const namespace = await bed.namespace();
  const input = (entry, ...names) => {
    const spec = {
      placement: { clusterSelector: {} },
      template: { spec: web(...names).spec },
      overrides: [entry],
    };
    return {
      namespace,
      manifests: [manifest("FederatedDeployment", "web", { spec }, "types.kubefed.io/v1beta1")],
    };
  };
  await apply(host, input(setting(-1), "CLUSTER"));
  await expect(apply(host, input(setting(-1), "CLUSTER", "NEW"))).rejects.toThrow(
    "would land on another item",
  );
  await expect(apply(host, input(setting(-1, "us-esat"), "CLUSTER"))).rejects.toThrow(
    'The nearest name is "us-east"',
  );
});

it("an index is checked against its own cluster's input", async () => {
  const namespace = await bed.namespace();
  const applying = async (west, east) => {
    const inputs = bed.members.map((clusterName) => ({ clusterName, path: `${clusterName}.yaml` }));
    const folder = await bed.folder({
      "fedkit.yaml": formatYaml({ inputs, ...policyOf(setting(1)) }),
      "eu-west.yaml": formatYaml(web(...west)),
      "us-east.yaml": formatYaml(web(...east)),
    });
    return bed.fedkit("apply", "--policy", join(folder, "fedkit.yaml"), "-n", namespace);
  };
  expect(await applying(["A"], ["B", "CLUSTER"])).toMatchObject({ code: 0 });
  expect(await applying(["NEW", "A"], ["B", "CLUSTER"])).toMatchObject({ code: 0 });
  expect((await applying(["NEW", "A"], ["NEW", "B", "CLUSTER"])).stderr).toContain("env/name=CLUSTER/value");
  await eventually(() => overriddenIn(namespace)).toBe("B=none CLUSTER=east");
});

const misspelt = await readPolicy(
  await bed.file(
    "fedkit.yaml",
    `rules:
  - match: { kind: Deployment }
    overrides:
      - clusterName: us-esat
        clusterOverrides: [{ path: /spec/paused, value: true }]
    replicas:
      clusters: { eu-wets: {}, "*": {} }
  - match: { kind: ConfigMap }
    placement:
      clusters:
        - name: eu-west
        - name: useast
`,
  ),
);
const mistakes = [
  /line 4 of \S+fedkit.yaml names the cluster "us-esat".* nearest name is "us-east"/,
  /line 7 .*"eu-wets".* nearest name is "eu-west"/,
  /line 12 .*"useast".* nearest name is "us-east"/,
];
const both = [web("CLUSTER"), manifest("ConfigMap", "settings")];

async function expectRefusals(client, namespace) {
  for (const command of [apply, plan]) {
    const { problems } = await command(client, { namespace, manifests: both, policy: misspelt }).catch(
      (error) => error,
    );
    expect(problems.toSorted()).toEqual(
      [mistakes[2], mistakes[0], mistakes[1]].map((each) => expect.stringMatching(each)),
    );
  }
  expect(await bed.kubectl("get", "fdeploy,federatedconfigmaps,rsp", "-n", namespace, "-o=name")).toBe("");
}

it("a misspelt cluster is refused before anything is stored", async () => {
  await expectRefusals(host, await bed.namespace());
});

it("a team that can't list the clusters is told too", async () => {
  const namespace = await bed.namespace();
  const token = await accountToken(host, { namespace, name: "team" });
  await bed.kubectl(
    "create",
    "rolebinding",
    "team",
    "-n",
    namespace,
    "--clusterrole=fedkit-edit",
    `--serviceaccount=${namespace}:team`,
  );
  const team = new KubeClient(
    await loadKubeConfig({ path: await bed.file("config", await hostKubeconfigWith(bed, token)) }),
  );
  await eventually(() =>
    bed
      .kubectl("auth", "can-i", "get", "fns", "-n", namespace, `--as=system:serviceaccount:${namespace}:team`)
      .catch(String),
  ).toBe("yes\n");
  await expectRefusals(team, namespace);
  await apply(team, { namespace, manifests: [web("CLUSTER")], policy: policyOf(setting(0)) });
  await eventually(() => overriddenIn(namespace)).toBe("CLUSTER=east");
  await team.close();
});

it("a cluster that is optional, or that the stored objects name already, need not be there", async () => {
  const namespace = await bed.namespace();
  const rules = (mark) => [
    {
      overrides: [{ ...setting(0, "later"), ...mark }],
      placement: { clusters: [{ name: "us-east" }, { name: "later", ...mark }] },
    },
  ];
  await apply(host, { namespace, manifests: [web("A")], policy: { rules: rules({ optional: true }) } });
  const { warnings } = await apply(host, {
    namespace,
    manifests: [web("A", "B")],
    policy: { rules: rules({}) },
  });
  expect(warnings).toEqual([expect.stringContaining('No joined cluster is named "later"')]);
  await eventually(() => overriddenIn(namespace)).toBe("A=none B=none");
});

it("Helm 4 runs the plugin when its programs' paths have a space", async () => {
  const home = join(await bed.folder(), "Program $Files");
  const [node, script, plugin] = ["node", "fedkit.mjs", "my plugin"].map((name) => join(home, name));
  await mkdir(home);
  await link(process.execPath, node).catch(() => copyFile(process.execPath, node));
  await copyFile(join(dirname(binary), "fedkit-commands.js"), script);
  for (let count = 0; count < 2; count++) await promisify(execFile)(node, [script, "helm-plugin", plugin]);
  const helm = await helmFor(bed);
  await helm("plugin", "install", plugin);
  const printed = await helm("template", await chartFolder(bed, [web("A")]), "--post-renderer=fedkit");
  expect(parseYaml(printed)).toMatchObject([{ kind: "FederatedDeployment" }]);
});
