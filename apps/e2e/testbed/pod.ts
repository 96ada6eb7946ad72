// Runs a pod's container as a kubelet would, with bubblewrap. Its network has only loopback, so it may listen on every
// interface, and it reaches only its API server and the routes that it is given.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmod, mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { get } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { KubeClient, builtInTypes } from "@fedkit/kube-client";
import { onTestFailed, onTestFinished } from "vitest";
import { relay } from "./pod-sandbox.js";

const host = "127.0.0.1";
const sandbox = fileURLToPath(new URL("pod-sandbox.js", import.meta.url));
const portOf = ({ server }) => Number(new URL(server).port);

function unsupported(part) {
  throw new Error(`The testbed can't run a pod with ${JSON.stringify(part)}`);
}

/** By mount path, each volume's files, or none for one that can be written to. */
async function volumesOf(cluster, { metadata: { namespace }, spec }) {
  const kube = new KubeClient(cluster);
  const dataOf = async (type, name) => (await kube.resource(type).get({ namespace, name })).data;
  const volumes = {};
  for (const { name, mountPath } of spec.containers[0].volumeMounts ?? []) {
    const volume = spec.volumes.find((each) => each.name === name);
    const { secret, configMap, emptyDir } = volume;
    if (secret) {
      const entries = Object.entries(await dataOf(builtInTypes.secrets, secret.secretName));
      volumes[mountPath] = Object.fromEntries(
        entries.map(([key, text]) => [key, Buffer.from(text, "base64")]),
      );
    } else if (configMap) volumes[mountPath] = await dataOf(builtInTypes.configMaps, configMap.name);
    else volumes[mountPath] = emptyDir ? undefined : unsupported(volume);
  }
  if (spec.automountServiceAccountToken !== false) {
    const path = `/api/v1/namespaces/${namespace}/serviceaccounts/${spec.serviceAccountName}/token`;
    const { token } = (await kube.request({ method: "POST", path, body: { spec: {} } })).status;
    const files = { token, namespace, "ca.crt": cluster.credentials().ca };
    volumes["/var/run/secrets/kubernetes.io/serviceaccount"] = files;
  }
  await kube.close();
  return volumes;
}

function envOf(image, { metadata: { name, namespace }, spec }, apiPort) {
  const fields = { "metadata.name": name, "metadata.namespace": namespace, "status.podIP": host };
  const valueOf = ({ value = "", valueFrom }) =>
    valueFrom ? (fields[valueFrom.fieldRef?.fieldPath] ?? unsupported(valueFrom)) : value;
  return {
    HOME: "/",
    HOSTNAME: name,
    ...Object.fromEntries(image.config.Env.map((line) => line.split(/=(.*)/s, 2))),
    KUBERNETES_SERVICE_HOST: host,
    KUBERNETES_SERVICE_PORT: String(apiPort),
    ...Object.fromEntries((spec.containers[0].env ?? []).map((each) => [each.name, valueOf(each)])),
  };
}

function userOf(image, security) {
  const [user, group = 0] = (image.config.User ?? "0").split(":").map(Number);
  const { runAsUser: uid = user, runAsGroup: gid = group, runAsNonRoot } = security;
  if (runAsNonRoot && !(uid > 0)) throw new Error("runAsNonRoot needs a user that is a number above 0");
  return { uid, gid };
}

/** bubblewrap's arguments for the container's files. A runtime makes the mount points in the image's top layer. */
async function mountsOf(image, volumes, folder) {
  const args = ["--ro-bind", join(folder, "root"), "/", "--proc", "/proc", "--dev", "/dev"];
  for (const path of ["/proc", "/dev", ...Object.keys(volumes)])
    await mkdir(join(image.root, path), { recursive: true });
  for (const [index, [path, files]] of Object.entries(volumes).entries()) {
    const source = join(folder, `volume-${index}`);
    await mkdir(source);
    for (const [name, data] of Object.entries(files ?? {})) await writeFile(join(source, name), data);
    args.push(...(files ? ["--ro-bind", source] : ["--tmpfs"]), path);
  }
  return args;
}

/**
 * Runs a pod of this spec in a local cluster until the test ends. `reaches` lists the other clusters that it can reach,
 * and `routes` leads ports on its loopback to other pods' `socketOf`.
 */
export async function runPod(cluster, { namespace, spec, image, reaches = [], routes = {} }) {
  const [container, ...others] = [...spec.containers, ...(spec.initContainers ?? [])];
  const security = { ...spec.securityContext, ...container.securityContext };
  if (others.length > 0 || container.envFrom || !security.readOnlyRootFilesystem) unsupported(spec);
  const user = userOf(image, security);
  const pod = { metadata: { namespace, name: `${container.name}-0` }, spec };

  const folder = await mkdtemp(join(tmpdir(), "fedkit-pod-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  await chmod(folder, 0o755);
  await mkdir(join(folder, "root"));

  const ports = container.ports ?? [];
  const socketOf = (port) =>
    join(folder, `${ports.find(({ name }) => name === port)?.containerPort ?? port}.sock`);
  const ways = { ...routes };
  for (const port of [cluster, ...reaches].map(portOf)) {
    ways[port] = join(folder, `to-${port}.sock`);
    const server = await relay({ path: ways[port] }, { host, port });
    onTestFinished(() => void server.close());
  }
  const relays = [
    ...Object.entries(ways).map(([port, path]) => [{ host, port: Number(port) }, { path }]),
    ...ports.map(({ containerPort: port }) => [{ path: socketOf(port) }, { host, port }]),
  ];

  const { Entrypoint = [], Cmd = [], WorkingDir } = image.config;
  const args = [
    ...["--unshare-user", "--uid", `${user.uid}`, "--gid", `${user.gid}`, "--cap-drop", "ALL"],
    ...["--unshare-pid", "--as-pid-1", "--unshare-uts", "--hostname", pod.metadata.name],
    ...(await mountsOf(image, await volumesOf(cluster, pod), folder)),
    ...["--chdir", container.workingDir || WorkingDir || "/", "--clearenv"],
    ...Object.entries(envOf(image, pod, portOf(cluster))).flatMap((variable) => ["--setenv", ...variable]),
    ...["--die-with-parent", "--info-fd", "3", "--"],
    ...(container.command ?? Entrypoint),
    ...(container.args ?? (container.command ? [] : Cmd)),
  ];
  // Only root can really become the user. Anyone else is given the user's number, and still owns the image's files.
  const settings = JSON.stringify({ relays, args, user: process.getuid() === 0 ? user : {} });
  const child = spawn(
    "bwrap",
    [
      ...["--unshare-net", "--die-with-parent", "--dev-bind", "/", "/"],
      ...["--ro-bind", image.root, join(folder, "root"), process.execPath, sandbox, settings],
    ],
    { stdio: ["ignore", "pipe", "pipe", "pipe"] },
  );
  const ended = once(child, "close");
  let [output, info] = ["", ""];
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
  child.stdio[3].on("data", (text) => (info += text));
  onTestFailed(() => console.log(`${container.name}:\n${output.slice(-4000)}`));
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await ended;
  });

  const statusOf = ({ httpGet: { path, port } }) =>
    new Promise((resolve) =>
      get({ socketPath: socketOf(port), path, agent: false }, (response) =>
        resolve(response.resume().statusCode),
      ).on("error", () => resolve(undefined)),
    );
  const probes = [container.startupProbe, container.livenessProbe, container.readinessProbe].filter(Boolean);
  const pid = () => JSON.parse(info)["child-pid"];

  return {
    /** The Unix socket that leads to one of the container's ports, by name or number. */
    socketOf,
    /** The container's first process, as this machine numbers it. */
    pid,
    output: () => output,
    passesProbes: async () => (await Promise.all(probes.map(statusOf))).every((status) => status === 200),
    /** Resolves with the exit code. */
    async stop() {
      process.kill(pid(), "SIGTERM");
      return (await ended)[0];
    },
  };
}
