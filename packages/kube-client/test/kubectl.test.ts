import { execFile } from "node:child_process";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { createServer as createHttpServer } from "node:http";
import { createServer as createHttpsServer } from "node:https";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import { findBinaries } from "@fedkit/local-clusters";
import { afterEach, beforeAll, beforeEach, describe, expect, it, vi } from "vitest";
import { KubeClient, KubeError, loadKubeConfig } from "../src/index.js";
import { issue } from "./certificates.js";
import { listen, serve, splice } from "./servers.js";

const root = await issue("root");
const intermediate = await issue("intermediate", { by: root, isAuthority: true });
const sibling = await issue("sibling", { by: root, isAuthority: true });
const leaf = await issue("api.invalid", { by: intermediate });
const served = { key: leaf.key, cert: `${leaf.cert}\n${intermediate.cert}` };
const trusting = ({ cert }) => ({ "certificate-authority-data": btoa(cert) });

let kubectl, folder;
beforeAll(async () => void (kubectl = join(await findBinaries(), "kubectl")));
beforeEach(async () => {
  folder = await mkdtemp(join(tmpdir(), "kubectl-"));
  for (const name of Object.keys(process.env)) if (/_proxy$/i.test(name)) vi.stubEnv(name, undefined);
});
afterEach(async () => {
  vi.unstubAllEnvs();
  await rm(folder, { recursive: true });
});

async function file(name, content) {
  const path = join(folder, name);
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, content, { mode: 0o700 });
  return path;
}

/** Answers with who the request says it is from. */
function echo({ headers, socket }, response) {
  const told = Object.entries(headers).filter(([name]) => /^(authorization|impersonate-)/.test(name));
  response.end(
    JSON.stringify({ ...Object.fromEntries(told), certificate: socket.getPeerCertificate?.().subject?.CN }),
  );
}

const apiServer = (handler = echo) =>
  listen(createHttpsServer({ ...served, requestCert: true, rejectUnauthorized: false }, handler));

/** The answer that both clients get through this kubeconfig, or "fails" if neither gets one. */
async function outcome(cluster, user = { token: "t" }, edit = (text) => text) {
  const config = {
    "current-context": "a",
    clusters: [{ name: "a", cluster }],
    contexts: [{ name: "a", context: { cluster: "a", user: "a" } }],
    users: [{ name: "a", user }],
  };
  const path = await file("config", edit(`# YAML\n${JSON.stringify(config)}`));
  const theirs = await promisify(execFile)(kubectl, ["--kubeconfig", path, "get", "--raw=/who"]).then(
    ({ stdout }) => JSON.parse(stdout),
    () => "fails",
  );
  const ours = await new KubeClient(await loadKubeConfig({ path }))
    .request({ path: "/who" })
    .catch((error) => (error instanceof KubeError ? "fails" : Promise.reject(error)));
  expect(ours).toEqual(theirs);
  return ours;
}

const reached = { authorization: "Bearer t" };
const local = async (handler) => ({ server: `https://127.0.0.1:${await apiServer(handler)}` });
const trusted = async (handler) => ({ ...(await local(handler)), ...trusting(root) });

it("reads only the first document of a kubeconfig, as kubectl does", async () => {
  const edit = (text) => `${text}\n---\ncurrent-context: other`;
  expect(await outcome(await trusted(), undefined, edit)).toEqual(reached);
});

describe("trusts what kubectl trusts", () => {
  it.each([
    ["the root", root, reached],
    ["the intermediate", intermediate, reached],
    ["the server's own certificate", leaf, reached],
    ["another intermediate of that root", sibling, "fails"],
  ])("when the CA is %s", async (_, authority, expected) => {
    expect(await outcome({ ...(await local()), ...trusting(authority) })).toEqual(expected);
  });

  it.each([
    ["api.invalid", reached],
    ["127.0.0.1", reached],
    ["other.invalid", "fails"],
  ])("when tls-server-name is %s", async (name, expected) => {
    expect(await outcome({ ...(await trusted()), "tls-server-name": name })).toEqual(expected);
  });

  it("when insecure-skip-tls-verify is spelt yes, and given twice", async () => {
    const edit = (text) => text.replace("false", 'no, "insecure-skip-tls-verify": yes');
    const cluster = { ...(await local()), "insecure-skip-tls-verify": false };
    expect(await outcome(cluster, undefined, edit)).toEqual(reached);
  });

  // Elsewhere Go asks the operating system, and ignores these variables.
  describe.runIf(process.platform === "linux")("when no CA is named", () => {
    it("with SSL_CERT_FILE", async () => {
      expect(await outcome(await local())).toBe("fails");
      vi.stubEnv("SSL_CERT_FILE", await file("roots.pem", `A comment\n${sibling.cert}\n${root.cert}`));
      expect(await outcome(await local())).toEqual(reached);
      expect(await outcome({ ...(await local()), ...trusting(sibling) })).toBe("fails");
    });

    it("with SSL_CERT_DIR, whatever else is in it", async () => {
      await file("roots/a", "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n");
      await file("roots/b/nested", "");
      await file("roots/c", root.cert);
      vi.stubEnv("SSL_CERT_DIR", [join(folder, "missing"), join(folder, "roots")].join(delimiter));
      expect(await outcome(await local())).toEqual(reached);
    });
  });
});

describe("takes the proxy that kubectl takes", () => {
  /** Its host and port. It passes every tunnel to loopback, and notes who asked for which host. */
  async function proxy(tunnels, server = createHttpServer()) {
    server.on("connect", ({ url, headers }, client) => {
      const [host, port] = url.split(":");
      tunnels.push([atob(headers["proxy-authorization"]?.slice(6) ?? ""), host].join(" ").trim());
      client.write("HTTP/1.1 200 OK\r\n\r\n");
      splice(client, port);
    });
    return `127.0.0.1:${await listen(server)}`;
  }
  const remote = async () => ({ server: `https://api.invalid:${await apiServer()}`, ...trusting(root) });

  it.each([
    ["HTTPS_PROXY", "http://", "api.invalid"],
    ["https_proxy", "", "api.invalid"],
    ["HTTPS_PROXY", "http://me:p%40ss@", "me:p@ss api.invalid"],
  ])("with %s=%s…", async (name, prefix, tunnel) => {
    const tunnels = [];
    vi.stubEnv(name, prefix + (await proxy(tunnels)));
    vi.stubEnv("NO_PROXY", ".api.invalid,api.invalid:1,192.0.2.0/24");
    expect(await outcome(await remote())).toEqual(reached);
    expect(await outcome(await trusted())).toEqual(reached);
    expect(tunnels).toEqual([tunnel, tunnel]);
  });

  it("when proxy-url names an HTTPS proxy that the cluster's CA vouches for", async () => {
    const [own, other] = [[], []];
    vi.stubEnv("HTTPS_PROXY", await proxy(other));
    const url = `https://${await proxy(own, createHttpsServer(served))}`;
    expect(await outcome({ ...(await remote()), "proxy-url": url })).toEqual(reached);
    expect([own.length, other.length]).toEqual([2, 0]);
  });

  it("when the server is plain HTTP, for which a proxy opens no tunnel", async () => {
    const address = await serve(({ url, headers }, response) =>
      response.end(JSON.stringify([url, headers.host, headers["proxy-authorization"]])),
    );
    vi.stubEnv("HTTP_PROXY", address.replace("//", "//me:pass@"));
    expect(await outcome({ server: "http://api.invalid:8001" })).toEqual([
      "http://api.invalid:8001/who",
      "api.invalid:8001",
      `Basic ${btoa("me:pass")}`,
    ]);
  });
});

describe("sends the credentials that kubectl sends", () => {
  const apiVersion = "client.authentication.k8s.io/v1";

  /** A plugin, named relative to the kubeconfig, whose status is this JavaScript expression. */
  async function plugin(status, exec = {}) {
    const answer = `{ apiVersion: "${apiVersion}", kind: "ExecCredential", status: ${status} }`;
    await file("bin/login", `#!${process.execPath}\nconsole.log(JSON.stringify(${answer}))`);
    return { exec: { apiVersion, command: "./bin/login", interactiveMode: "IfAvailable", ...exec } };
  }
  const tokenAsJson = ({ headers }, response) => response.end(atob(headers.authorization.slice(7)));

  it.each([false, true])("from a plugin with provideClusterInfo: %s", async (provideClusterInfo) => {
    await file("ca.pem", root.cert);
    const extension = { audience: "shop", retries: 3, verbose: true };
    const cluster = {
      ...(await local(tokenAsJson)),
      "certificate-authority": "ca.pem",
      "tls-server-name": "api.invalid",
      "disable-compression": true,
      extensions: [{ name: "client.authentication.k8s.io/exec", extension }],
    };
    const user = await plugin("{ token: btoa(process.env.KUBERNETES_EXEC_INFO) }", { provideClusterInfo });
    const { spec } = await outcome(cluster, user);
    expect(spec.cluster?.config).toEqual(provideClusterInfo ? extension : undefined);
  });

  it("from a plugin with arguments and variables", async () => {
    const status = "{ token: process.argv[2] + process.env.REGION }";
    const user = await plugin(status, { args: ["eu"], env: [{ name: "REGION", value: "-1" }] });
    expect(await outcome(await trusted(), user)).toEqual({ authorization: "Bearer eu-1" });
  });

  it("from a plugin that gives a client certificate", async () => {
    const { cert, key } = await issue("person", { by: root });
    const status = JSON.stringify({ clientCertificateData: cert, clientKeyData: key });
    const user = await plugin(status, { args: null, env: null });
    expect(await outcome(await trusted(), user)).toEqual({ certificate: "person" });
  });

  it("from a token or certificate, without running the plugin beside it", async () => {
    const { cert, key } = await issue("person", { by: root });
    const broken = await plugin("process.exit(1)");
    const identity = { "client-certificate-data": btoa(cert), "client-key-data": btoa(key) };
    expect(await outcome(await trusted(), { ...broken, token: "t" })).toEqual(reached);
    expect(await outcome(await trusted(), { ...broken, ...identity })).toEqual({ certificate: "person" });
  });

  it("from a token file, or else from the token beside it", async () => {
    const user = { token: "t", tokenFile: "token" };
    expect(await outcome(await trusted(), user)).toEqual(reached);
    await file("token", "newer\n");
    expect(await outcome(await trusted(), user)).toEqual({ authorization: "Bearer newer" });
  });

  it("with every kind of impersonation", async () => {
    const extra = { "shop.test/scopes": ["read", "write"] };
    const user = { token: "t", as: "ci", "as-uid": "u1", "as-groups": ["ops"], "as-user-extra": extra };
    expect(Object.keys(await outcome(await trusted(), user))).toHaveLength(5);
  });
});

describe("reads the answers that kubectl reads", () => {
  it.each([
    ["a 503 with Retry-After", (response) => response.writeHead(503, { "retry-after": "0" }).end()],
    ["a 500 with Retry-After", (response) => response.writeHead(500, { "retry-after": "0" }).end()],
  ])("after %s", async (_, mishap) => {
    let requests = 0;
    const cluster = await trusted((request, response) =>
      requests++ % 2 === 0 ? mishap(response) : echo(request, response),
    );
    expect(await outcome(cluster)).toEqual(reached);
  });

  it("with 100 kB of headers", async () => {
    const cluster = await trusted((request, response) =>
      echo(request, response.setHeader("set-cookie", `session=${"x".repeat(100_000)}`)),
    );
    expect(await outcome(cluster)).toEqual(reached);
  });

  it.each([
    [false, "compressed"],
    [true, "plain"],
  ])("with disable-compression: %s", async (disabled, expected) => {
    const cluster = await trusted(({ headers }, response) =>
      headers["accept-encoding"] === "gzip"
        ? response.setHeader("content-encoding", "gzip").end(gzipSync('"compressed"'))
        : response.end('"plain"'),
    );
    expect(await outcome({ ...cluster, "disable-compression": disabled })).toBe(expected);
  });
});
