import { copyFile, readdir, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { findProgram, startFleet } from "@fedkit/local-clusters";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { manifestIn, newFolder, pnpmProjectWith, projectWith, root, run } from "./workspace.js";

const libraries = await readdir(join(root, "packages"));
const packed = {};
for (const folder of [
  ...libraries.map((name) => join(root, "packages", name)),
  join(root, "apps/controller"),
]) {
  const tarball = join(await newFolder(), "package.tgz");
  await run(folder, ["pnpm", "pack", "--out", tarball]);
  packed[basename(folder)] = { tarball, ...(await manifestIn(folder)) };
}

/** Nothing is published, so a package's siblings come as tarballs too. */
function tarballsFor(name) {
  const siblings = Object.keys(packed[name].dependencies ?? {}).filter((each) => each.startsWith("@fedkit/"));
  return [...new Set([packed[name].tarball, ...siblings.flatMap((each) => tarballsFor(basename(each)))])];
}

it.concurrent.for(Object.keys(packed))("%s is fit to publish", async (name, { expect }) => {
  const { tarball } = packed[name];
  expect(packed[name].private).toBeUndefined();
  expect((await run(root, ["tar", "-tzf", tarball])).split("\n")).toEqual(
    expect.arrayContaining(["package/LICENSE", "package/README.md"]),
  );
  expect(await run(root, ["tar", "-xzOf", tarball, "package/package.json"])).not.toMatch(
    /workspace:|catalog:/,
  );
  await run(root, ["publint", "run", "--strict", tarball]);
  if (libraries.includes(name)) await run(root, ["attw", "--profile=esm-only", tarball]);
});

describe.each([
  { node: "20", clientNode: "1" },
  { node: "24", clientNode: "2" },
])("on Node $node with client-node $clientNode", ({ node, clientNode }) => {
  let fleet, program;
  beforeAll(async () => {
    [fleet, program] = await Promise.all([
      startFleet({ clusters: 1 }),
      findProgram("node", `nodejs=${node}`),
    ]);
    expect(await run(root, [program, "--version"])).toMatch(RegExp(`^v${node}\\.`));
  });
  afterAll(() => fleet?.stop());

  it.concurrent.for(libraries)("%s works alone in an empty project", async (name, { expect }) => {
    // Version 1 is what comes unasked.
    const peers = clientNode === "2" && packed[name].peerDependencies ? ["@kubernetes/client-node@2"] : [];
    const project = await projectWith(...tarballsFor(name), ...peers);
    await copyFile(join(import.meta.dirname, "uses", `${name}.js`), join(project, "use.js"));
    await expect(run(project, [program, "use.js"], { KUBECONFIG: fleet.kubeconfigPath })).resolves.toBe("");
  });
});

describe.each([
  { manager: "npm", install: (tarballs, ...specs) => projectWith(...Object.values(tarballs), ...specs) },
  { manager: "pnpm", install: pnpmProjectWith },
])("under $manager", ({ install }) => {
  const tarballs = Object.fromEntries(libraries.map((name) => [packed[name].name, packed[name].tarball]));
  const entries = libraries.flatMap((name) =>
    Object.keys(packed[name].exports)
      .filter((path) => !path.endsWith(".json"))
      .map((path) => packed[name].name + path.slice(1)),
  );
  const importAll = entries.map((entry) => `import "${entry}";`).join("");
  const evaluate = async (project, node, script) =>
    run(project, [await findProgram("node", `nodejs=${node}`), "--input-type=module", "--eval", script]);

  it("the tarballs and nothing else load on every Node", async () => {
    const project = await install(tarballs);
    for (const node of ["20", "22", "24"]) expect(await evaluate(project, node, importAll)).toBe("");
  });

  it("a project that has client-node 2 gets KubeConfigs of that version", async () => {
    const project = await install(tarballs, "@kubernetes/client-node@2");
    const config =
      "{ current-context: a, contexts: [{ name: a, context: { cluster: a } }], clusters: [{ name: a, cluster: { server: a } }] }";
    await writeFile(join(project, "config"), config);
    const script = `${importAll}
      import { loadKubeConfig } from "@fedkit/kube-client";
      import { KubeConfig } from "@kubernetes/client-node";
      console.log((await loadKubeConfig({ path: "config" })) instanceof KubeConfig);`;
    for (const node of ["22", "24"]) expect(await evaluate(project, node, script)).toBe("true\n");
  });
});

it("the packed command runs the demo, on the image's Node", async () => {
  const project = await projectWith(packed.controller.tarball);
  expect((await readdir(join(project, "node_modules"))).filter((name) => !name.startsWith("."))).toEqual([
    "@fedkit",
  ]);
  const node = await findProgram("node", "nodejs=24");
  expect(await run(project, [node, "node_modules/.bin/fedkit", "demo"])).toMatch(/Repaired within/);
});
