import { once } from "node:events";
import { chmod } from "node:fs/promises";
import { createServer as createHttpServer } from "node:http";
import { createServer as createHttpsServer, request } from "node:https";
import { connect } from "node:net";
import { pipeline } from "node:stream";
import { defaultTypes } from "@fedkit/federation-client";
import { dnsEndpoints } from "@fedkit/federation-core/api";
import { builtInTypes } from "@fedkit/kube-client";
import { generate } from "selfsigned";
import { afterAll, describe, expect, it, onTestFinished } from "vitest";
import { ControllerRun, Run } from "../testbed/binary.js";
import { conditionOf, eventually } from "../testbed/observe.js";
import { Testbed, quickHealth } from "../testbed/testbed.js";

const bed = await Testbed.bare(["a"]);
const { federation } = bed;
const [host, member] = ["host", "a"].map((name) => bed.fleet.cluster(name));

async function listen(server) {
  const sockets = new Set();
  server.on("connection", (socket) => sockets.add(socket.on("error", () => {})));
  await once(server.listen(0, "127.0.0.1"), "listening");
  afterAll(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return server.address().port;
}

/** The member's public endpoint, with a certificate that the member's own CA did not sign. */
const { cert, private: key } = await generate([{ name: "commonName", value: "gateway" }], {
  keyType: "ec",
  algorithm: "sha256",
  extensions: [{ name: "subjectAltName", altNames: [{ type: 2, value: "public.invalid" }] }],
});
/** While it is set, the gateway itself answers with the status that it returns, if any. */
let intercept;
const gatewayPort = await listen(
  createHttpsServer({ cert, key }, (incoming, outgoing) => {
    const status = intercept?.(incoming);
    if (status) return outgoing.writeHead(status).end("no");
    const { method, url: path } = incoming;
    const { host, ...headers } = incoming.headers;
    const options = { method, path, headers, ca: member.certificateAuthority };
    const passedOn = request(member.server, options, (reply) => {
      outgoing.writeHead(reply.statusCode, reply.headers).flushHeaders();
      pipeline(reply, outgoing, () => {});
    });
    passedOn.on("error", () => outgoing.destroy());
    outgoing.on("close", () => outgoing.writableFinished || passedOn.destroy());
    incoming.pipe(passedOn);
  }),
);

/** The only way to the gateway by its name. */
const proxyPort = await listen(
  createHttpServer().on("connect", (_, client) => {
    client.write("HTTP/1.1 200 OK\r\n\r\n");
    pipeline(client, connect(gatewayPort, "127.0.0.1"), client, () => {});
  }),
);
const env = {
  HTTPS_PROXY: `127.0.0.1:${proxyPort}`,
  NO_PROXY: "other.invalid",
  SSL_CERT_FILE: await bed.file("roots.pem", cert),
};

await bed.succeed("install");
await bed.configure(quickHealth);
bed.controller = await new ControllerRun([], { env: { ...bed.env, ...env } }).ready();

const direct = ({ server, certificateAuthority }) => ({
  server,
  "certificate-authority-data": btoa(certificateAuthority),
});
const publicEndpoint = { server: "https://public.invalid" };

/** Runs a command with a kubeconfig whose context "a" is this. */
async function fedkit(args, cluster, user = { token: member.token }) {
  const config = {
    "current-context": "host",
    clusters: [
      { name: "host", cluster: direct(host) },
      { name: "a", cluster },
    ],
    users: [
      { name: "host", user: { token: host.token } },
      { name: "a", user },
    ],
    contexts: ["host", "a"].map((name) => ({ name, context: { cluster: name, user: name } })),
  };
  return new Run(args, { env: { ...env, KUBECONFIG: await bed.file("config", JSON.stringify(config)) } })
    .ended;
}

async function joinThrough(cluster, user) {
  const result = await fedkit(["join", "a"], cluster, user);
  if (result.code === 0) onTestFinished(() => bed.succeed("unjoin", "a", "--force"));
  return result;
}

function intercepting(statusFor) {
  intercept = statusFor;
  onTestFinished(() => void (intercept = undefined));
}

const withoutWarning = { code: 0, stdout: expect.stringContaining("Done on the host"), stderr: "" };

describe("join", () => {
  it("stores neither a CA nor a proxy for a public endpoint, and the controller uses its own environment", async () => {
    expect(await joinThrough(publicEndpoint)).toEqual(withoutWarning);
    const { spec } = await federation.cluster("a");
    expect([spec.caBundle, spec.proxyURL]).toEqual([undefined, ""]);
    await federation.waitForCluster("a");
    await bed.namespace();
  });

  it("keeps a stored CA that works, and drops one that does not", async () => {
    await joinThrough({ ...publicEndpoint, "certificate-authority-data": btoa(cert) });
    expect(await fedkit(["join", "a"], publicEndpoint)).toEqual(withoutWarning);
    expect((await federation.cluster("a")).spec.caBundle).toBe(btoa(cert));

    const wrong = { spec: { caBundle: btoa(member.certificateAuthority) } };
    await federation.clusters.patch(federation.systemRef("a"), wrong);
    expect(await fedkit(["join", "a"], publicEndpoint)).toEqual(withoutWarning);
    expect((await federation.cluster("a")).spec.caBundle).toBeUndefined();
  });

  it("fails, and leaves nothing, when the endpoint refuses the token that it would store", async () => {
    intercepting(({ headers }) => headers.authorization !== `Bearer ${member.token}` && 401);
    const { code, stderr } = await joinThrough(publicEndpoint);
    expect([code, stderr]).toEqual([
      255,
      expect.stringMatching(/service account's token: HTTP 401.*gateway/),
    ]);
    expect(await federation.clusters.list()).toEqual([]);
    expect(
      await bed.host.resource(builtInTypes.secrets).find(federation.systemRef("a-credentials")),
    ).toBeUndefined();
    expect(
      await bed.clients.a.resource(builtInTypes.serviceAccounts).find(federation.systemRef("a-host")),
    ).toBeUndefined();
  });

  it("passes tls-server-name on to the controller", async () => {
    const cluster = { server: `https://127.0.0.1:${gatewayPort}`, "tls-server-name": "public.invalid" };
    expect(await joinThrough(cluster)).toEqual(withoutWarning);
    await federation.waitForCluster("a");
    await federation.clusters.patch(federation.systemRef("a"), { metadata: { annotations: null } });
    await federation.waitForCluster("a", { ready: false });
  });

  it("shows an exec plugin's prompts, and runs it again only for a token that is refused", async () => {
    const command = await bed.file(
      "login",
      `#!/bin/sh
      echo "Log in" >&2
      if [ -e "$0.ran" ]; then token=${member.token}; else token=revoked; touch "$0.ran"; fi
      echo '{"status":{"token":"'$token'","expirationTimestamp":"2999-01-01T00:00:00Z"}}'`,
    );
    await chmod(command, 0o700);
    expect(await joinThrough(direct(member), { exec: { command } })).toEqual({
      ...withoutWarning,
      stderr: "Log in\nLog in\n",
    });
  });
});

it("tells a member that fails its checks from one that a gateway can't reach", async () => {
  await joinThrough(publicEndpoint);
  await federation.waitForCluster("a");
  const health = async () => {
    const cluster = await federation.cluster("a");
    return [conditionOf(cluster, "Ready").reason, conditionOf(cluster, "Offline")?.status];
  };
  intercepting(({ url }) => url === "/readyz" && 500);
  await eventually(health).toEqual(["ClusterNotReady", "False"]);
  intercepting(({ url }) => url === "/readyz" && 502);
  await eventually(health).toEqual(["ClusterNotReachable", "True"]);
});

it("gives a DNSEndpoint its object's labels, for external-dns's label filter", async () => {
  await Promise.all([joinThrough(direct(member)), bed.addDnsEndpointCrd()]);
  const namespace = await bed.namespace();
  const service = await bed.create(
    defaultTypes.services,
    { namespace, name: "db", labels: { zone: "public" }, annotations: { "fedkit.io/dns": "db.example.com" } },
    {
      template: {
        metadata: { labels: { app: "db" } },
        spec: { type: "LoadBalancer", ports: [{ port: 5432 }] },
      },
    },
  );
  await service.propagated();
  await service.editStatus("a", { loadBalancer: { ingress: [{ ip: "192.0.2.1" }] } });
  const labels = async () =>
    (await bed.host.resource(dnsEndpoints).find({ namespace, name: "service-db" }))?.metadata.labels;
  await eventually(labels).toEqual({ zone: "public", app: "db" });
  await service.patch({ metadata: { labels: null } });
  await eventually(labels).toEqual({ app: "db" });
});
