// A run ends either by itself or, with --keep, by Ctrl-C, so the two endings take a run each.
import { existsSync } from "node:fs";
import { mkdtemp, readdir, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { FederationClient } from "@fedkit/federation-client";
import { loadKubeConfig } from "@fedkit/kube-client";
import { expect, it, onTestFinished } from "vitest";
import { Run } from "../testbed/binary.js";
import { eventually } from "../testbed/observe.js";
import { isShownBy, runInShell, stepsOf } from "../testbed/tutorial.js";

const root = fileURLToPath(new URL("../../..", import.meta.url));

async function demo(...args) {
  const temporary = await mkdtemp(join(tmpdir(), "fedkit-demo-"));
  // It may have programs to download.
  const run = new Run(["demo", ...args], { env: { ...process.env, TMPDIR: temporary } });
  onTestFinished(() => run.stop().then(() => rm(temporary, { recursive: true, force: true })));
  return { run, temporary };
}

const request = (folder, ...args) => new Run(["demo", ...args], { env: { FEDKIT_DEMO_DIR: folder } }).ended;

it("tells its story, and leaves nothing behind", async () => {
  const { run, temporary } = await demo();
  const { code, stdout, stderr } = await run.ended;
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });

  const [start, ship, repair, canary, rollback, check, ingress, failover, guard, removal] =
    stdout.split(/^== \d of 9: /m);
  const copiesIn = (scene) =>
    [...scene.matchAll(/(\S+) +Deployment +shop\/web +(\d) +\d +nginx:(\S+)/g)]
      .map((row) => row.slice(1).join(" "))
      .join(", ");
  const everywhere = (version) => `eu-west 2 ${version}, us-east 2 ${version}, ap-south 2 ${version}`;
  expect(start).toContain("eu-west has joined as a cluster behind a firewall would");
  expect(copiesIn(ship)).toBe(everywhere("1.27"));
  expect(ship).toMatch(/10\sin\seu-west,\s10\sin\sus-east\sand\s3\sin\sap-south/);
  expect(repair).toMatch(/image in eu-west [^]*Repaired within \d+ ms/);
  expect(copiesIn(canary)).toBe(`eu-west 2 1.28, us-east 2 1.27, ap-south 2 1.27, ${everywhere("1.28")}`);
  expect(copiesIn(rollback)).toBe(everywhere("1.28"));
  expect(rollback).toContain("us-east and ap-south never received");
  expect(check).toMatch(/checkout +eu-west +Bad +500 500 500\n/);
  expect(copiesIn(check)).toBe(everywhere("1.28"));
  expect(ingress.match(/127\.0\.0\.\d: Hello from \S+/g)).toEqual([
    "127.0.0.4: Hello from ap-south",
    "127.0.0.2: Hello from eu-west",
    "127.0.0.3: Hello from us-east",
  ]);
  expect(failover).toMatch(/us-east: .*ECONNREFUSED[^]*has\s127\.0\.0\.4\sand\s127\.0\.0\.2\./);
  expect(copiesIn(failover)).toBe(`eu-west 3 1.28, ap-south 3 1.28, ${everywhere("1.28")}`);
  expect(guard).toMatch(/Namespace shop\n[^]*PersistentVolumeClaim\/orders[^]*still\sin\seu-west/);
  expect(removal).toMatch(/gone from eu-west/);
  expect(await readdir(temporary)).toEqual([]);
});

it("with --keep, runs the tutorial as written, and stays up until Ctrl-C", async () => {
  const [start, ...steps] = stepsOf(await readFile(join(root, "docs/tutorial.md"), "utf8"));
  // "npm start" builds the command, and then runs "fedkit demo" with the same arguments.
  expect(start.script).toBe("npm start -- --keep");
  const { run, temporary } = await demo("--keep");
  const [, kubeconfig] = await run.printed(/kubectl --kubeconfig (\S+) get/, 600_000);
  expect(existsSync(kubeconfig)).toBe(true);
  expect(isShownBy(run.stdout, start.shown), run.stdout).toBe(true);

  // The reader's terminal has only the system's programs, and whatever the pasted line adds.
  const [, pastedLine] = /^ +(\. .*)$/m.exec(run.stdout);
  const env = { PATH: "/usr/bin:/bin", HOME: temporary };
  const type = (script) => runInShell(`${pastedLine} >/dev/null\n${script}`, { cwd: root, env });
  for (const { script, shown, code } of steps) {
    const result = await type(script);
    const story = `$ ${script}\n${result.output}\nThe tutorial shows:\n${shown}`;
    expect(result.code, story).toBe(code);
    expect(isShownBy(result.output, shown), story).toBe(true);
  }

  // The examples that are federated by hand are tried here, where a fleet is up already.
  const examples = ["namespace", "web", "checkout"].map((name) => `-f examples/${name}.yaml`);
  const tried = await type(`kubectl apply --dry-run=server ${examples.join(" ")}`);
  expect(tried.code, tried.output).toBe(0);

  // The demo prints the commands that give a second member an agent.
  const [, invitation, agentArgs] = /^ +(fedkit join [^]*?)\n +fedkit (agent .*)$/m.exec(run.stdout);
  const invited = await type(invitation);
  expect(invited.code, invited.output).toBe(0);
  const agent = new Run(agentArgs.split(" "), { env: { KUBECONFIG: kubeconfig } });
  const federation = new FederationClient(await loadKubeConfig({ path: kubeconfig }));
  await eventually(() => federation.cluster("ap-south")).toMatchObject({
    status: { credential: { kind: "Agent" } },
  });
  expect(await agent.stop("SIGINT")).toMatchObject({ code: 0, stderr: "" });

  const folder = dirname(kubeconfig);
  expect(await request(folder, "start", "us-east")).toMatchObject({
    code: 0,
    stdout: "us-east is running.\n",
  });
  expect(await run.stop("SIGINT")).toMatchObject({ code: 0, stderr: "" });
  expect(await readdir(temporary)).toEqual([]);
  expect((await request(folder, "stop", "us-east")).stderr).toContain("has ended");
});

it.each([
  [["stop", "us-east"], "This terminal is not connected to a demo"],
  [["stop", "host"], 'The demo has no member "host"'],
  [["start"], "Name the member"],
  [["stop", "us-east", "--keep"], "--keep starts a new demo"],
])("refuses demo %j", async (args, message) => {
  expect(await request("", ...args)).toMatchObject({ code: 255, stderr: expect.stringContaining(message) });
});

it("tells output that differs from the tutorial's", () => {
  expect(isShownBy("a\nweb   2/2  yes\nb\n", "...\nweb ... yes\n...\n")).toBe(true);
  expect(isShownBy("web 2/2\nyes\n", "web ... yes\n")).toBe(false);
  expect(isShownBy("web 2/2\nmore\n", "web 2/2\n")).toBe(false);
  expect(isShownBy("a soak of 9s here\n", "a soak of 5s here\n")).toBe(false);
});
