import { readFile, readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { findProgram } from "@fedkit/local-clusters";
import { expect, it } from "vitest";
import { copyOfRepository, manifestIn, projectWith, root, run } from "./workspace.js";

it("installs from git, and then runs the demo", async () => {
  const project = await projectWith(["npm", "install", `git+file://${await copyOfRepository()}`]);
  expect(await run(project, ["node_modules/.bin/fedkit", "demo"])).toMatch(/Repaired within/);
});

it("a changeset bumps its package and that package's dependents, and no other", async () => {
  const copy = await copyOfRepository();
  await run(copy, ["pnpm", "install", "--frozen-lockfile", "--ignore-scripts", "--filter=fedkit"]);
  const folders = [
    "apps/controller",
    ...(await readdir(join(copy, "packages"))).map((name) => `packages/${name}`),
  ];
  const manifests = () => Promise.all(folders.map((folder) => manifestIn(join(copy, folder))));
  const release = () => run(copy, ["node", "scripts/bump-versions.js"]);
  async function bumpedBy(name, level) {
    const before = await manifests();
    await writeFile(
      join(copy, ".changeset/change.md"),
      `---\n"@fedkit/${name}": ${level}\n---\n\nA change.\n`,
    );
    await release();
    const bumped = (await manifests()).filter(({ version }, index) => version !== before[index].version);
    return bumped.map((manifest) => manifest.name.replace("@fedkit/", ""));
  }

  await release();
  expect(await bumpedBy("crd-fixtures", "major")).toEqual(["crd-fixtures"]);
  expect(await bumpedBy("replica-planner", "major")).toEqual([
    "controller",
    "federation-core",
    "replica-planner",
  ]);
  // A library's range admits a patch, but the command's bundle does not.
  expect(await bumpedBy("replica-planner", "patch")).toEqual(["controller", "replica-planner"]);
  const [{ version }] = await manifests();
  expect(await manifestIn(copy)).toMatchObject({ version });
  expect(await readFile(join(copy, "apps/controller/chart/Chart.yaml"), "utf8")).toContain(
    `appVersion: ${version}\n`,
  );
});

it("the workflows pass actionlint", async () => {
  const workflows = await readdir(join(root, ".github/workflows"));
  const actionlint = await findProgram("actionlint", "actionlint=1.7.12");
  expect(await run(root, [actionlint, ...workflows.map((name) => `.github/workflows/${name}`)])).toBe("");
});
