// However a KubeFedCluster comes, its proxy's password is used, and only a Secret holds it.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { connect } from "node:net";
import { defaultTypes } from "@fedkit/federation-client";
import { importClusters, unjoin } from "@fedkit/federation-client/admin";
import { builtInTypes, formatYaml, parseYaml } from "@fedkit/kube-client";
import { afterAll, afterEach, expect, it } from "vitest";
import { eventually, stays } from "../testbed/observe.js";
import { Testbed } from "../testbed/testbed.js";

const bed = await Testbed.federated({ members: ["a"] });
const { federation, host } = bed;
const member = bed.fleet.cluster("a");
const secrets = host.resource(builtInTypes.secrets);
const secretRef = federation.systemRef("a-proxy-login");

let password;
let tunnels = 0;
const proxy = createServer().on("connect", ({ headers }, client) => {
  client.on("error", () => {});
  if (headers["proxy-authorization"] !== `Basic ${btoa(`me:${password}`)}`) {
    client.end("HTTP/1.1 407 Login\r\n\r\n");
    return;
  }
  tunnels++;
  const upstream = connect(new URL(member.server).port, "127.0.0.1");
  for (const socket of [client, upstream])
    socket.on("error", () => {}).on("close", () => [client, upstream].forEach((end) => end.destroy()));
  client.write("HTTP/1.1 200 OK\r\n\r\n");
  client.pipe(upstream).pipe(client);
});
await once(proxy.listen(0, "127.0.0.1"), "listening");
afterAll(() => proxy.close());
const address = `127.0.0.1:${proxy.address().port}`;

/** Makes the proxy demand a new password, and returns its URL. */
function nextUrl() {
  password = `hunter2@${bed.uniqueName()}`;
  return `http://me:${encodeURIComponent(password)}@${address}`;
}

const namespace = await bed.namespace();
const probe = await bed.create(defaultTypes.configMaps, { namespace, name: "probe" }, { template: {} });
await probe.propagated();

const shown = [];
async function run(...args) {
  const { code, stdout, stderr } = await bed.fedkit(...args);
  shown.push(stdout, stderr);
  expect(code, stderr).toBe(0);
  return stdout;
}
afterEach(async () => {
  const events = await host.resource(builtInTypes.events).list();
  expect(JSON.stringify([shown, bed.controller?.stdout, events])).not.toContain("hunter2");
});

async function expectHidden(url) {
  const cluster = await federation.cluster("a");
  expect(JSON.stringify(cluster)).not.toContain("hunter2");
  expect([cluster.spec.proxyURL, atob((await secrets.get(secretRef)).data.proxyURL)]).toEqual([
    `http://me@${address}`,
    url,
  ]);
}

async function expectUsed() {
  const before = tunnels;
  await bed.startController();
  const mark = bed.uniqueName();
  await probe.patch({ spec: { template: { data: { mark } } } });
  await eventually(async () => (await probe.copy("a")).data).toEqual({ mark });
  await probe.propagated();
  expect(tunnels).toBeGreaterThan(before);
  shown.push(bed.controller.stdout);
  await bed.stopController();
}

async function kubeconfigWith(url) {
  const [config] = parseYaml(await readFile(bed.fleet.kubeconfigPath, "utf8"));
  config.clusters.find(({ cluster }) => cluster.server === member.server).cluster["proxy-url"] = url;
  return bed.file("config", formatYaml(config));
}

async function manifestWith(proxyURL) {
  const { apiVersion, kind, spec } = await federation.cluster("a");
  const metadata = federation.systemRef("a");
  return bed.file("cluster.yaml", formatYaml({ apiVersion, kind, metadata, spec: { ...spec, proxyURL } }));
}

it("is moved out of a stored cluster and kubectl's annotation, with no write to the member", async () => {
  await bed.stopController();
  const url = nextUrl();
  await bed.kubectl("--context=host", "apply", "-f", await manifestWith(url));
  const writes = () =>
    bed.memberWrites(defaultTypes.configMaps, defaultTypes.namespaces, defaultTypes.secrets);
  const before = await writes();
  await bed.startController();
  await eventually(async () => (await federation.cluster("a")).spec.proxyURL).not.toBe(url);
  await expectHidden(url);
  await stays(writes, before);
  expect(bed.controller.stdout).toContain("moving a proxy password");
  expect(bed.controller.stdout).not.toContain("cluster health changed");
  shown.push(bed.controller.stdout);
  await expectUsed();
});

it("is stored in the Secret by apply, and not by plan or a dry run", async () => {
  const { data } = await secrets.get(secretRef);
  const url = nextUrl();
  const file = await manifestWith(url);
  expect(await run("apply", "-f", file, "--dry-run")).toContain("secret/a-proxy-login updated");
  shown.push(await bed.fedkit("plan", "-f", file));
  expect((await secrets.get(secretRef)).data).toEqual(data);
  await run("apply", "-f", file);
  await expectHidden(url);
  await expectUsed();

  await secrets.delete(secretRef);
  await run("apply", "-f", file, "--wait");
  await expectHidden(url);
});

it("is stored in the Secret by join, which can change it", async () => {
  await run("unjoin", "a");
  expect(await secrets.find(secretRef)).toBeUndefined();
  for (let joins = 0; joins < 2; joins++) {
    const url = nextUrl();
    await run("join", "a", "--kubeconfig", await kubeconfigWith(url));
    await expectHidden(url);
  }
  await expectUsed();
  await run("status", "-o", "json");
});

it("goes back to where KubeFed reads it", async () => {
  const url = atob((await secrets.get(secretRef)).data.proxyURL);
  await run("return-to-kubefed", "--dry-run");
  await expectHidden(url);
  await run("return-to-kubefed", "--yes");
  expect([(await federation.cluster("a")).spec.proxyURL, await secrets.find(secretRef)]).toEqual([
    url,
    undefined,
  ]);
});

it("is stored in the Secret by an import, which follows its source", async () => {
  await unjoin(host, { clusterName: "a", member: bed.clients.a, hostClusterName: "host" });
  const source = { namespace: "default", name: "a" };
  const describedWith = (proxyUrl) => ({
    stringData: {
      server: member.server,
      config: JSON.stringify({
        proxyUrl,
        bearerToken: member.token,
        tlsClientConfig: { caData: btoa(member.certificateAuthority) },
      }),
    },
  });
  const settings = {
    scope: "Cluster",
    clusterSources: [{ kind: "ArgoCD", namespace: "default", selector: {} }],
  };
  await secrets.create({ metadata: { ...source, labels: { "argocd.argoproj.io/secret-type": "cluster" } } });
  for (let imports = 0; imports < 2; imports++) {
    const url = nextUrl();
    await secrets.patch(source, describedWith(url));
    expect((await importClusters(host, { settings })).problems).toEqual([]);
    await expectHidden(url);
  }
  expect(await importClusters(host, { settings })).toEqual({ changes: [], problems: [] });
  await expectUsed();

  await secrets.patch(source, describedWith(undefined));
  await importClusters(host, { settings });
  expect(await secrets.find(secretRef)).toBeUndefined();
});
