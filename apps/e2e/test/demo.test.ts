// A run ends either by itself or, with --keep, by Ctrl-C, so the two endings take a run each.
import { existsSync } from "node:fs";
import { mkdtemp, readdir, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { Run } from "../testbed/binary.js";

async function demo(...args) {
  const temporary = await mkdtemp(join(tmpdir(), "fedkit-demo-"));
  // It may have programs to download.
  const run = new Run(["demo", ...args], { env: { ...process.env, TMPDIR: temporary } });
  onTestFinished(() => run.stop().then(() => rm(temporary, { recursive: true, force: true })));
  return { run, temporary };
}

it("shows each copy and a repair, and leaves nothing behind", { timeout: 180_000 }, async () => {
  const { run, temporary } = await demo();
  const { code, stdout, stderr } = await run.ended;
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  for (const member of ["eu-west", "us-east", "ap-south"])
    expect(stdout).toMatch(RegExp(`${member} .* Deployment .* shop/web`));
  expect(stdout).toMatch(/Repaired within \d+ ms/);
  expect(stdout).toMatch(
    /Mistype a label[^]*Namespace shop\n[^]*PersistentVolumeClaim\/orders[^]*No removal is held\.\n.*orders is still in eu-west/,
  );
  expect(stdout).toMatch(
    /127\.0\.0\.2: Hello from eu-west[^]*Stop eu-west[^]*addresses 127\.0\.0\.4, 127\.0\.0\.3\n[^]*eu-west .*ClusterNotReady/,
  );
  expect(stdout).toMatch(
    /us-east .* shop\/checkout . 4 +. 4 [^]*Stop eu-west[^]*us-east .* shop\/checkout . 8 +. 8 /,
  );
  expect(stdout).toMatch(
    /canary +Soaking .* eu-west +2 +Healthy\nproduction +Waiting .* ap-south +1 [^]*revision 2: Complete[^]*revision 3: RolledBack/,
  );
  expect(stdout).toMatch(
    /eu-west +. nginx:1\.28 . 2 [^]*us-east +. nginx:1\.28 . 0 [^]*ap-south . nginx:1\.28 . 0 /,
  );
  expect(await readdir(temporary)).toEqual([]);
});

it("with --keep, stays up until Ctrl-C", { timeout: 180_000 }, async () => {
  const { run, temporary } = await demo("--keep");
  const [, kubeconfig] = await run.printed(/kubectl --kubeconfig (\S+) get/, 170_000);
  expect(existsSync(kubeconfig)).toBe(true);
  expect(await run.stop("SIGINT")).toMatchObject({ code: 0, stderr: "" });
  expect(await readdir(temporary)).toEqual([]);
});
