import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { readKustomization } from "./kustomize.js";

/** Makes these scripts the only programs on PATH. */
async function install(programs: Record<string, string>) {
  const folder = await mkdtemp(join(tmpdir(), "fedkit-programs-"));
  for (const [name, script] of Object.entries(programs))
    await writeFile(join(folder, name), `#!${process.execPath}\n${script}`, { mode: 0o755 });
  vi.stubEnv("PATH", folder);
  onTestFinished(async () => {
    vi.unstubAllEnvs();
    await rm(folder, { recursive: true });
  });
}

const printArguments = `console.log(JSON.stringify(
  { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "a" }, args: process.argv.slice(2) }))`;

it("prefers kubectl, and passes any folder name as one path", async () => {
  await install({ kubectl: printArguments, kustomize: "process.exit(1)" });
  expect(await readKustomization("--my $app")).toMatchObject([{ args: ["kustomize", resolve("--my $app")] }]);
});

it("uses kustomize where there is no kubectl", async () => {
  await install({ kustomize: printArguments });
  expect(await readKustomization("app")).toMatchObject([{ args: ["build", resolve("app")] }]);
});

it.for([
  [{}, /needs kubectl or kustomize/],
  [{ kubectl: 'console.error("no such base"); process.exit(1)' }, /can't build app: no such base$/],
  [{ kubectl: "" }, /no object/],
  [{ kubectl: "process.stdout.write(Buffer.alloc(65 * 2 ** 20, 32))" }, /limit of 64 MiB/],
] as const)("explains failure %#", async ([programs, message]) => {
  await install(programs);
  await expect(readKustomization("app")).rejects.toThrow(message);
});
