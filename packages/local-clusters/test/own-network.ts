// Runs a test file in a network namespace, where even a fault in the code under test can reach no other machine.
import { execFile, spawnSync } from "node:child_process";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { mkdtempSync, readlinkSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, it, onTestFinished } from "vitest";

/** The namespace's addresses beyond loopback. `machine` is also its name server. */
export const outside = { machine: "192.0.2.1", service: "10.96.0.50", pod: "10.244.0.1" };
export const outsidePort = 8443;

const namespaces = ["--net", "--mount", ...(process.getuid?.() === 0 ? [] : ["--map-root-user"])];
const network = () => readlinkSync("/proc/self/ns/net");
const setUp = [
  "PATH=$PATH:/usr/sbin:/sbin",
  "ip link set lo up",
  ...Object.values(outside).map((address) => `ip address add ${address}/32 dev lo`),
  'mount --bind "$0" /etc/resolv.conf',
  'exec "$@"',
].join(" && ");

/** Declares one test, which runs `file` again in the namespace. There, `declare` declares the file's real tests. */
export function inOwnNetwork(file, { install }, declare) {
  const { FEDKIT_OUTER_NETWORK: outer } = process.env;
  if (outer && outer !== network()) return declare();

  it("passes in a network namespace of its own", { timeout: 900_000 }, async ({ skip, signal }) => {
    skip(spawnSync("unshare", [...namespaces, "true"]).status !== 0, "This user can't make a namespace");
    await install();
    const folder = mkdtempSync(join(tmpdir(), "own-network-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const resolvConf = join(folder, "resolv.conf");
    writeFileSync(resolvConf, `nameserver ${outside.machine}\noptions timeout:1 attempts:1\n`);

    const vitest = fileURLToPath(new URL("../../../node_modules/vitest/vitest.mjs", import.meta.url));
    const command = [process.execPath, vitest, "run", "--reporter=verbose", file];
    const env = { ...process.env, FEDKIT_OUTER_NETWORK: network(), NO_COLOR: "1" };
    const args = [...namespaces, "sh", "-c", setUp, resolvConf, ...command];
    const {
      code = 0,
      stdout,
      stderr,
    } = await promisify(execFile)("unshare", args, { env, signal }).catch((error) => error);
    expect(code, `${stdout}${stderr}`).toBe(0);
  });
}

/** Listens on every address of `outside`, and lists the connections and DNS queries that arrive. */
export async function listenOutside() {
  const arrivals = [];
  const servers = Object.values(outside).map((address) =>
    createServer((socket) => {
      arrivals.push(`a connection to ${address}`);
      socket.destroy();
    }).listen(outsidePort, address),
  );
  const names = createSocket("udp4", (query) =>
    arrivals.push(`a DNS query: ${query.toString("latin1", 12)}`),
  );
  names.bind(53, outside.machine);
  await Promise.all([...servers, names].map((server) => once(server, "listening")));
  return { arrivals, close: () => [...servers, names].forEach((server) => server.close()) };
}
