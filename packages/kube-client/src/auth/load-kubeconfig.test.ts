import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { KubeConfig } from "@kubernetes/client-node";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { serve } from "../../test/servers.js";
import { KubeClient, accessOf, loadKubeConfig } from "../index.js";

let folder;
beforeEach(() => void (folder = mkdtempSync(join(tmpdir(), "kubeconfig-"))));
afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(folder, { recursive: true });
});

function file(name, content) {
  writeFileSync(join(folder, name), content, { mode: 0o700 });
  return join(folder, name);
}

const config = ({ name = "a", server = "https://a.test", user = {} } = {}) => `
current-context: ${name}
clusters: [{name: ${name}, cluster: {server: "${server}"}}]
contexts: [{name: ${name}, context: {cluster: ${name}, user: ${name}}}]
users: [{name: ${name}, user: ${JSON.stringify(user)}}]`;

async function echoClient(user) {
  const server = await serve(({ headers }, response) => response.end(JSON.stringify(headers)));
  const client = new KubeClient(await loadKubeConfig({ path: file("config", config({ server, user })) }));
  return () => client.request({ path: "/" });
}

it("sends a token file's content and the impersonated groups", async () => {
  file("token", "from-file\n");
  const headers = await echoClient({ tokenFile: "token", as: "deployer", "as-groups": ["ops", "dev"] });
  expect(await headers()).toMatchObject({
    authorization: "Bearer from-file",
    "impersonate-user": "deployer",
    "impersonate-group": "ops, dev",
  });
});

it("runs an exec plugin once for concurrent calls", async () => {
  file("plugin", `#!/bin/sh\necho run >> "$0.log"\necho '{"status":{"token":"from-plugin"}}'`);
  const headers = await echoClient({ exec: { command: "./plugin" } });
  const answers = await Promise.all([headers(), headers()]);
  expect(answers.map(({ authorization }) => authorization)).toEqual([
    "Bearer from-plugin",
    "Bearer from-plugin",
  ]);
  expect(readFileSync(join(folder, "plugin.log"), "utf8")).toBe("run\n");
});

it("does not repeat a plugin's broken output", async () => {
  const headers = await echoClient({ exec: { command: file("plugin", "#!/bin/sh\necho hunter2") } });
  await expect(headers()).rejects.toThrow(/the plugin's output is not JSON$/);
});

it("uses a pod's service account", async () => {
  const account = "var/run/secrets/kubernetes.io/serviceaccount";
  mkdirSync(join(folder, account), { recursive: true });
  file(`${account}/token`, "from-pod");
  file(`${account}/ca.crt`, "authority");
  vi.stubEnv("KUBERNETES_SERVICE_HOST", "127.0.0.1");
  vi.stubEnv("KUBERNETES_SERVICE_PORT", "6443");
  const kubeConfig = new KubeConfig();
  kubeConfig.loadFromCluster(folder);
  const { server, credentials } = accessOf(kubeConfig);
  expect(server).toBe("https://127.0.0.1:6443");
  expect(await credentials()).toMatchObject({
    ca: "authority",
    headers: { Authorization: "Bearer from-pod" },
  });
});

it("merges $KUBECONFIG as kubectl does: the first file wins", async () => {
  const files = [config(), config({ server: "https://later.test" }), config({ name: "123" })];
  vi.stubEnv(
    "KUBECONFIG",
    [...files.map((text, index) => file(`${index}`, text)), "missing"].join(delimiter),
  );
  expect((await loadKubeConfig()).getCurrentCluster().server).toBe("https://a.test");
  expect((await loadKubeConfig({ context: "123" })).getCurrentCluster().name).toBe("123");
});

it.each([
  ["a wrong context", config(), /has no context "b"\. Choose one of: a\.$/, "b"],
  ["an empty file", "", /has no current context/],
  ["a missing cluster", config().replace("cluster: a", "cluster: b"), /names cluster "b"/],
  ["a missing user", config().replace("user: a", "user: b"), /names user "b"/],
  ["another kind of file", "kind: Deployment", /is not a kubeconfig/],
  ["UTF-16", Buffer.from(`\ufeff${config()}`, "utf16le"), /Save it as UTF-8/],
  ["an oversized file", Buffer.alloc(65 * 2 ** 20), /limit of 64 MiB/],
])("names %s", async (_, content, message, context) => {
  await expect(loadKubeConfig({ path: file("config", content), context })).rejects.toThrow(message);
});
