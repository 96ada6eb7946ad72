import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { install, join as joinCluster } from "@fedkit/federation-client/admin";
import { KubeClient, builtInTypes } from "@fedkit/kube-client";
import { findProgram, startFleet } from "@fedkit/local-clusters";
import { poll } from "@fedkit/wait-utils";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { examplesIn, installLineOf, linkedPathsIn } from "./readme.js";
import { libraries, npmrc, packed } from "./registry.js";
import { projectWith, root, run } from "./workspace.js";

const nodeOf = (version) => findProgram("node", `nodejs=${version}`);
const evaluate = async (project, node, script) =>
  run(project, [await nodeOf(node), "--input-type=module", "--eval", script]);

it.concurrent.for(Object.keys(packed))("%s is fit to publish", async (name, { expect }) => {
  const { tarball, manifest, read } = packed[name];
  expect(manifest.private).toBeUndefined();
  expect(JSON.stringify(manifest)).not.toMatch(/workspace:|catalog:/);
  expect(await read("CHANGELOG.md")).toContain(`\n## ${manifest.version}\n`);
  const files = await run(root, ["tar", "-tzf", tarball]);
  for (const path of ["LICENSE", ...linkedPathsIn(await read("README.md"))])
    expect(files).toMatch(RegExp(`^package/${path}(/|$)`, "m"));
  await run(root, ["publint", "run", "--strict", tarball]);
  if (libraries.includes(name)) await run(root, ["attw", "--profile=esm-only", tarball]);
});

/** What the READMEs expect: a host with a pod and a running controller, and the member `east`. */
async function startExampleFleet() {
  const fleet = await startFleet({ clusters: ["hub", "east"] });
  const [hub, east] = fleet.clusters;
  await install(hub);
  await joinCluster(hub, { clusterName: "east", member: east, hostClusterName: "hub" });

  const kube = new KubeClient(hub);
  const labels = { app: "web" };
  const template = { metadata: { labels }, spec: { containers: [{ name: "web", image: "web" }] } };
  await kube.resource(builtInTypes.deployments).create({
    metadata: { namespace: "default", name: "web" },
    spec: { selector: { matchLabels: labels }, template },
  });
  await poll(async () => (await kube.resource(builtInTypes.pods).list()).length > 0);

  const flags = ["--kubeconfig", hub.kubeconfigPath, "--healthz-addr=127.0.0.1:0", "--metrics-addr=0"];
  const fedkit = join(root, "apps/controller/dist/fedkit.js");
  const controller = spawn(process.execPath, [fedkit, "controller", ...flags], { stdio: "ignore" });
  const exited = once(controller, "exit");
  async function stop() {
    controller.kill();
    await exited;
    await fleet.stop();
  }
  return { kubeconfigPath: fleet.kubeconfigPath, stop };
}

describe.each([
  { manager: "npm", node: "20", clientNode: "1" },
  { manager: "pnpm", node: "24", clientNode: "2" },
])("under $manager, on Node $node with client-node $clientNode", ({ manager, node, clientNode }) => {
  let fleet, program;
  beforeAll(async () => {
    [fleet, program] = await Promise.all([startExampleFleet(), nodeOf(node)]);
    expect(await run(root, [program, "--version"])).toMatch(RegExp(`^v${node}\\.`));
  });
  afterAll(() => fleet?.stop());

  it.concurrent.for(libraries)("the README of %s works as written", async (name, { expect }) => {
    const readme = await packed[name].read("README.md");
    const [, ...words] = installLineOf(readme);
    // Version 1 is what comes unasked.
    const newer =
      clientNode === "2" && words.some((word) => packed[word.split("/")[1]]?.manifest.peerDependencies);
    const project = await projectWith(
      [manager, ...words, ...(newer ? ["@kubernetes/client-node@2"] : [])],
      npmrc,
    );

    const examples = examplesIn(readme);
    expect(examples).not.toEqual([]);
    for (const { code, prints } of examples) {
      await writeFile(join(project, "example.js"), code);
      const output = await run(project, [program, "example.js"], { KUBECONFIG: fleet.kubeconfigPath });
      expect(prints).not.toEqual([]);
      expect(output.split("\n").filter((line) => prints.includes(line))).toEqual(prints);
    }
  });
});

describe.each(["npm", "pnpm"])("under %s", (manager) => {
  const manifests = libraries.map((name) => packed[name].manifest);
  const installAll = [manager, "install", ...manifests.map(({ name }) => name)];
  const entries = manifests.flatMap(({ name, exports }) =>
    Object.keys(exports)
      .filter((path) => !path.endsWith(".json"))
      .map((path) => name + path.slice(1)),
  );
  const importAll = entries.map((entry) => `import "${entry}";`).join("");
  const config =
    "{ current-context: a, contexts: [{ name: a, context: { cluster: a } }], clusters: [{ name: a, cluster: { server: a } }] }";
  const loadConfig = `${importAll}
    import { loadKubeConfig } from "@fedkit/kube-client";
    const config = await loadKubeConfig({ path: "config" });`;

  it("the packages and nothing else load, and read a kubeconfig, on every Node", async () => {
    const project = await projectWith(installAll, npmrc);
    await writeFile(join(project, "config"), config);
    for (const node of ["20", "22", "24"])
      expect(await evaluate(project, node, `${loadConfig} console.log(config.currentContext);`)).toBe("a\n");
  });

  it("a project that has client-node 2 gets KubeConfigs of that version", async () => {
    const project = await projectWith([...installAll, "@kubernetes/client-node@2"], npmrc);
    await writeFile(join(project, "config"), config);
    const script = `${loadConfig}
      import { KubeConfig } from "@kubernetes/client-node";
      console.log(config instanceof KubeConfig);`;
    for (const node of ["22", "24"]) expect(await evaluate(project, node, script)).toBe("true\n");
  });
});

it("the command installs as its README says, and runs the demo on the image's Node", async () => {
  const line = installLineOf(await packed.controller.read("README.md"));
  const project = await projectWith([...line, "--prefix=.", "--userconfig=.npmrc"], npmrc);
  expect(await readdir(join(project, "lib/node_modules/@fedkit/controller"))).not.toContain("node_modules");
  expect(await run(project, [await nodeOf("24"), "bin/fedkit", "demo"])).toMatch(/Repaired within/);
});
