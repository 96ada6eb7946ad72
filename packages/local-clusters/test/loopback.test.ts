import { execFile, spawnSync } from "node:child_process";
import { Resolver } from "node:dns/promises";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer as createH2cServer } from "node:http2";
import { createServer } from "node:https";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { json } from "node:stream/consumers";
import { poll } from "@fedkit/wait-utils";
import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { findBinaries, findProgram, reservePort, startFleet, startFleetPool } from "../src/index.js";
import { inOwnNetwork, listenOutside, outside, outsidePort as port } from "./own-network.js";

const install = () =>
  Promise.all([
    findBinaries(),
    findProgram("traefik", "traefik=3.7.1"),
    findProgram("coredns", "coredns=1.8.4"),
  ]);
const eventually = (read) => expect.poll(read, { timeout: 30_000, interval: 200 });
const rule = "local-clusters connects only to loopback addresses and localhost";
const refusalOf = (host) => `${rule}, not to ${host}:${port}`;

const object = (apiVersion, kind, name, fields) => ({ apiVersion, kind, metadata: { name }, ...fields });
const service = (name, spec) => object("v1", "Service", name, { spec: { ports: [{ port }], ...spec } });
const alias = (name, externalName, fields) =>
  service(name, { type: "ExternalName", externalName, ...fields });
const serviceRef = (name, fields) => ({ namespace: "default", name, port, ...fields });

/** A client whose calls resolve with all that kubectl printed, whether or not it succeeded. */
function clientOf(fleet) {
  const { kubeconfigPath } = fleet.clusters[0];
  const program = join(fleet.binDir, "kubectl");
  const target = [`--kubeconfig=${kubeconfigPath}`, `--cache-dir=${kubeconfigPath}.cache`];
  const run = (args, input) =>
    new Promise((resolve) =>
      execFile(program, [...target, ...args], (error, stdout, stderr) =>
        resolve({ error, output: stdout + stderr }),
      ).stdin.end(input),
    );
  const kubectl = async (...args) => (await run(args)).output;
  async function create(...items) {
    const list = JSON.stringify({ apiVersion: "v1", kind: "List", items });
    expect((await run(["create", "--validate=false", "-f-"], list)).error).toBeNull();
  }
  /** Resolves with the arguments of a command that the new webhook is asked about. */
  async function addWebhook(name, clientConfig) {
    const webhook = {
      name: "check.example.com",
      clientConfig,
      rules: [{ operations: ["CREATE"], apiGroups: [""], apiVersions: ["v1"], resources: ["configmaps"] }],
      matchConditions: [{ name: "own", expression: `object.metadata.name == "${name}"` }],
      sideEffects: "None",
      admissionReviewVersions: ["v1"],
    };
    const kind = "ValidatingWebhookConfiguration";
    await create(object("admissionregistration.k8s.io/v1", kind, name, { webhooks: [webhook] }));
    return ["create", "configmap", name, "--dry-run=server"];
  }
  const blocking = (...args) => spawnSync(program, [...target, ...args], { encoding: "utf8" }).stderr;
  return { kubectl, blocking, create, addWebhook };
}

/** Plays a webhook, an aggregated API and a kubelet on loopback, with the API server's own certificate. */
async function serveOnLoopback(cluster) {
  const key = readFileSync(join(dirname(cluster.kubeconfigPath), "apiserver.key"));
  const server = createServer({ cert: cluster.certificateAuthority, key }, async (request, response) => {
    if (request.url.startsWith("/moved"))
      return response.writeHead(307, { location: `https://${outside.machine}:${port}` }).end();
    response.setHeader("content-type", "application/json");
    if (request.method === "GET") return response.end('{"from":"loopback"}');
    const { apiVersion, kind, request: asked } = await json(request);
    const verdict = { uid: asked.uid, allowed: false, status: { message: "denied on loopback" } };
    response.end(JSON.stringify({ apiVersion, kind, response: verdict }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { port: server.address().port, close: () => server.close().closeAllConnections() };
}

inOwnNetwork(import.meta.filename, { install }, () => {
  let listeners;
  beforeAll(async () => (listeners = await listenOutside()) && listeners.close);
  afterEach(() => expect(listeners.arrivals.splice(0)).toEqual([]));

  it("would notice a connection or a DNS query", async () => {
    for (const address of Object.values(outside)) await once(connect(port, address).resume(), "close");
    await new Resolver({ timeout: 100, tries: 1 }).resolve4("example.test").catch(() => undefined);
    await eventually(() => listeners.arrivals).toHaveLength(4);
    listeners.arrivals.length = 0;
  });

  describe("a fleet with default options", () => {
    let fleet, cluster, ingress, local, caBundle, kubectl, blocking, create, addWebhook;
    beforeAll(async () => {
      fleet = await startFleet({ clusters: 1 });
      [cluster] = fleet.clusters;
      ({ kubectl, blocking, create, addWebhook } = clientOf(fleet));
      local = await serveOnLoopback(cluster);
      caBundle = btoa(cluster.certificateAuthority);
      await cluster.addNode({ name: "node" });
      const pod = object("v1", "Pod", "web", { spec: { containers: [{ name: "web", image: "web" }] } });
      const [addresses, ports] = [[outside.pod], [{ name: "", port }]];
      const slice = { addressType: "IPv4", endpoints: [{ addresses }], ports };
      const targetRef = { kind: "Pod", namespace: "default", name: "web" };
      await create(
        pod,
        service("web", { clusterIP: outside.service }),
        object("v1", "Endpoints", "web", {
          subsets: [{ addresses: [{ ip: outside.pod, targetRef }], ports }],
        }),
        {
          ...object("discovery.k8s.io/v1", "EndpointSlice", "web", slice),
          metadata: { name: "web", labels: { "kubernetes.io/service-name": "web" } },
        },
        alias("named", "example.test"),
        alias("local", "localhost"),
      );
      await poll(
        async () => (await kubectl("get", "pod/web", "-o=jsonpath={.status.podIP}")) === outside.pod,
      );
    });
    afterAll(async () => {
      local?.close();
      await fleet?.stop();
    });

    it.each([
      ["a-service", { service: serviceRef("web") }, outside.service],
      ["an-external-name", { service: serviceRef("named") }, "example.test"],
      ["an-address", { url: `https://${outside.machine}:${port}` }, outside.machine],
      ["a-host-name", { url: `https://example.test:${port}` }, "example.test"],
      ["a-service-name", { url: `https://web.default.svc:${port}` }, "web.default.svc"],
      ["a-name-like-loopback", { url: `https://127.0.0.1.example.test:${port}` }, "127.0.0.1.example.test"],
      ["an-ipv6-address", { url: `https://[::ffff:c000:201]:${port}` }, "[::ffff:c000:201]"],
    ])("refuses a webhook at %s", async (name, clientConfig, host) => {
      const command = await addWebhook(name, clientConfig);
      await eventually(() => kubectl(...command)).toContain(refusalOf(host));
    });

    it("calls a webhook on loopback, and doesn't follow it elsewhere", async () => {
      const url = `https://127.0.0.1:${local.port}`;
      const direct = await addWebhook("direct", { url, caBundle });
      await eventually(() => kubectl(...direct)).toContain("denied on loopback");
      const moved = await addWebhook("moved", { url: `${url}/moved`, caBundle });
      await eventually(() => kubectl(...moved)).toContain(refusalOf(outside.machine));
    });

    it.each(["127.0.0.1", "localhost"])("says that nothing listens at a webhook on %s", async (host) => {
      const closed = await reservePort();
      await create(alias(`closed-${closed}`, host));
      const command = await addWebhook(host, { service: serviceRef(`closed-${closed}`, { port: closed }) });
      await eventually(() => kubectl(...command)).toContain(`ECONNREFUSED 127.0.0.1:${closed}`);
    });

    it.each([
      ["nut", { service: serviceRef("web") }, outside.service],
      ["bolt", { url: `https://${outside.machine}:${port}` }, outside.machine],
    ])("refuses the conversion webhook of a %s", async (kind, clientConfig, host) => {
      const schema = { openAPIV3Schema: { type: "object" } };
      const spec = {
        group: "example.com",
        scope: "Cluster",
        names: { kind, plural: `${kind}s`, singular: `one${kind}` },
        versions: ["v1", "v2"].map((name) => ({ name, served: true, storage: name === "v1", schema })),
        conversion: { strategy: "Webhook", webhook: { clientConfig, conversionReviewVersions: ["v1"] } },
      };
      await cluster.installCrds([{ metadata: { name: `${kind}s.example.com` }, spec }]);
      await create(object("example.com/v1", kind, "one"));
      expect(await kubectl("get", `--raw=/apis/example.com/v2/${kind}s/one`)).toContain(refusalOf(host));
    });

    async function addApi(reference) {
      const group = `${reference.name}.example.com`;
      const priorities = { groupPriorityMinimum: 100, versionPriority: 100 };
      const spec = { group, version: "v1", service: reference, insecureSkipTLSVerify: true, ...priorities };
      await create(object("apiregistration.k8s.io/v1", "APIService", `v1.${group}`, { spec }));
      onTestFinished(() => kubectl("delete", `apiservice/v1.${group}`));
      return group;
    }

    it.each([
      ["web", outside.service],
      ["named", "example.test"],
    ])("refuses an APIService behind the Service %s", async (name, host) => {
      const group = await addApi(serviceRef(name));
      await eventually(() => kubectl("get", `apiservice/v1.${group}`, "-o=json")).toContain(refusalOf(host));
    });

    it("serves an APIService on loopback", async () => {
      const group = await addApi(serviceRef("local", { port: local.port }));
      await eventually(() => kubectl("get", `--raw=/apis/${group}/v1/things`)).toBe('{"from":"loopback"}');
    });

    it.each(["pods", "services"])("refuses to proxy to %s", async (resource) => {
      for (const scheme of ["http", "https"]) {
        const name = `${scheme}:web:${resource === "pods" ? port : ""}`;
        const path = `/api/v1/namespaces/default/${resource}/${name}/proxy/`;
        expect(await kubectl("get", `--raw=${path}`)).toContain(rule);
      }
    });

    const nodeCommands = [
      ["logs", "web"],
      ["exec", "web", "--", "true"],
      ["attach", "web"],
      ["port-forward", "web", ":80"],
      ["get", "--raw=/api/v1/nodes/node/proxy/healthz"],
    ];
    function moveNode(type, address, Port = port) {
      const status = { addresses: [{ type, address }], daemonEndpoints: { kubeletEndpoint: { Port } } };
      return kubectl(
        "patch",
        "node/node",
        "--subresource=status",
        "--type=merge",
        "-p",
        JSON.stringify({ status }),
      );
    }

    it("has no address for a simulated node, and doesn't look its host name up", async () => {
      for (const command of nodeCommands)
        expect(await kubectl(...command)).toContain("no preferred addresses");
      await moveNode("Hostname", "example.test");
      for (const command of nodeCommands)
        expect(await kubectl(...command)).toContain("no preferred addresses");
    });

    it.each(nodeCommands)("refuses %s on a node with an address", async (...command) => {
      await moveNode("InternalIP", outside.machine);
      expect(await kubectl(...command)).toContain(refusalOf(outside.machine));
    });

    it("reads logs from a node on loopback", async () => {
      await moveNode("InternalIP", "127.0.0.1", local.port);
      expect(await kubectl("logs", "web")).toBe('{"from":"loopback"}');
    });

    const throughIngress = async (path) =>
      (await fetch(`http://${ingress.address}:${ingress.port}/${path}`)).text();

    it("refuses an Ingress's backends, whatever their protocol, unless they are on loopback", async () => {
      const h2c = createH2cServer((request, response) => response.end("h2c on loopback"));
      await once(h2c.listen(port, "127.0.0.1"), "listening");
      onTestFinished(() => void h2c.close());
      const speaking = (scheme, name, host) => ({
        ...alias(name, host),
        metadata: { name, annotations: { "traefik.ingress.kubernetes.io/service.serversscheme": scheme } },
      });
      await create(speaking("h2c", "listed", outside.machine), speaking("h2c", "near", "127.0.0.1"));
      ingress = await cluster.addIngressController();
      await create(...["http", "https", "h2c"].map((scheme) => speaking(scheme, scheme, outside.machine)));
      const refused = ["web", "named", "listed", "http", "h2c"];
      const paths = [...refused, "https", "near"].map((name) => ({
        path: `/${name}`,
        pathType: "Prefix",
        backend: { service: { name, port: { number: port } } },
      }));
      await create(
        object("networking.k8s.io/v1", "Ingress", "all", { spec: { rules: [{ http: { paths } }] } }),
      );
      for (const name of refused) await eventually(() => throughIngress(name)).toContain(rule);
      // Traefik keeps the reason for a refused tunnel to itself.
      expect(await throughIngress("https")).toMatch(/Internal Server Error|Bad Gateway/);
      expect(await throughIngress("near")).toBe("h2c on loopback");
    });

    it("passes no DNS query on", async () => {
      const dns = await cluster.addDns();
      const resolver = new Resolver();
      resolver.setServers([`${dns.address}:${dns.port}`]);
      await expect(resolver.resolve4("example.test")).rejects.toThrow("EREFUSED");
      await resolver.resolve4("named.default.svc.cluster.local").catch(() => undefined);
    });

    it("holds after a restart, and while its owner is blocked", async () => {
      const command = await addWebhook("restarted", { service: serviceRef("web") });
      await cluster.restart();
      await eventually(() => blocking(...command)).toContain(refusalOf(outside.service));
      await eventually(() => throughIngress("listed")).toContain(rule);
    });
  });

  it("holds for a pool's reused servers, with proxy variables and a long TMPDIR", async () => {
    const folder = mkdtempSync(join(tmpdir(), "long-".repeat(20)));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    onTestFinished(() => vi.unstubAllEnvs());
    vi.stubEnv("TMPDIR", folder);
    for (const name of ["HTTPS_PROXY", "https_proxy"]) vi.stubEnv(name, `http://${outside.machine}:${port}`);
    for (const name of ["NO_PROXY", "no_proxy"]) vi.stubEnv(name, outside.machine);
    const pool = await startFleetPool();
    onTestFinished(() => pool.stop());
    await (await pool.startFleet({ clusters: 1 })).stop();

    const fleet = await pool.startFleet({ clusters: 1 });
    const { kubectl, addWebhook } = clientOf(fleet);
    const command = await addWebhook("pooled", { url: `https://example.test:${port}` });
    await eventually(() => kubectl(...command)).toContain(refusalOf("example.test"));

    const ingress = await fleet.clusters[0].addIngressController();
    const { create } = clientOf(fleet);
    const defaultBackend = { service: { name: "far", port: { number: port } } };
    await create(
      alias("far", outside.machine),
      object("networking.k8s.io/v1", "Ingress", "far", { spec: { defaultBackend } }),
    );
    const get = async () => (await fetch(`http://${ingress.address}:${ingress.port}`)).text();
    await eventually(get).toContain(rule);
  });
});
