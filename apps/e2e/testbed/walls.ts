// A member in a network namespace that has only loopback. One relay, over a Unix socket, leads out to the gateway.
import { execFile, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { onTestFinished } from "vitest";
import { relay } from "./pod-sandbox.js";

const isRoot = process.getuid?.() === 0;
const namespaces = ["--net", ...(isRoot ? [] : ["--map-root-user"])];
const setUp = 'PATH=$PATH:/usr/sbin:/sbin && ip link set lo up && exec "$@"';
const program = fileURLToPath(new URL("walled-member.js", import.meta.url));

export const canMakeNamespace = () => spawnSync("unshare", [...namespaces, "true"]).status === 0;

async function startBehindWall(settings) {
  const command = [process.execPath, program, JSON.stringify(settings)];
  const child = spawn("unshare", [...namespaces, "sh", "-c", setUp, "sh", ...command], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  const closed = once(child, "close");
  child.stdin.on("error", () => {});
  const stop = () => (child.stdin.end(), closed);
  onTestFinished(stop);
  for await (const line of createInterface(child.stdout))
    return { ...JSON.parse(line), pid: child.pid, stop };
  throw new Error("The member did not start in its namespace");
}

/**
 * Runs until the test ends. The gateway has the same address on both sides of the wall. Outside, a decoy holds the
 * member's address, and `knocks` counts the connections that it gets.
 */
export async function startWalledMember(bed, { name, gatewayPort }) {
  const folder = await bed.folder();
  const socket = join(folder, "gateway");
  const wayOut = await relay({ path: socket }, { host: "127.0.0.1", port: gatewayPort });
  let knocks = 0;
  const decoy = createServer((client) => (knocks++, client.destroy()));
  onTestFinished(() => [wayOut, decoy].forEach((server) => server.close()));

  let member;
  // The member picks its port without seeing which ones are taken out here.
  while (!decoy.listening) {
    await member?.stop();
    member = await startBehindWall({ name, port: gatewayPort, socket });
    await once(decoy.listen(new URL(member.server).port, "127.0.0.1"), "listening").catch((error) => {
      if (error.code !== "EADDRINUSE") throw error;
    });
  }

  const entry = [`--target=${member.pid}`, "--net", ...(isRoot ? [] : ["--user", "--preserve-credentials"])];
  const env = { PATH: process.env.PATH, KUBECONFIG: member.kubeconfigPath, KUBECACHEDIR: folder };
  /** Runs a program in the namespace, with the member's kubeconfig. */
  function run(command, input = "") {
    const running = promisify(execFile)("nsenter", [...entry, "--", ...command], { env });
    running.child.stdin.on("error", () => {}).end(input);
    const ended = running.catch(() => {});
    onTestFinished(() => (running.child.kill("SIGKILL"), ended));
    return running;
  }
  const kubectl = async (args, input) =>
    (await run([join(bed.fleet.binDir, "kubectl"), ...args], input)).stdout;
  return { ...member, run, kubectl, knocks: () => knocks };
}
