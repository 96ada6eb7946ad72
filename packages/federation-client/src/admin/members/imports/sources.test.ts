import { describe, expect, it } from "vitest";
import { argoCdClusters } from "./argo-cd.js";
import { clusterApiClusters } from "./cluster-api.js";
import { clusterProfiles } from "./cluster-profile.js";
import { registrationOf } from "./registration.js";

const server = "https://a.example.com";
const metadata = { namespace: "sources", name: "a" };
const secretOf = (texts) => ({
  metadata,
  data: Object.fromEntries(Object.entries(texts).map(([key, text]) => [key, btoa(text)])),
});
const withoutValue = (message) => new RegExp(`^(?!.*hunter2).*${message}`);

describe("an Argo CD Secret", () => {
  const read = (config, more) =>
    argoCdClusters.read(
      secretOf({ server, config: typeof config === "string" ? config : JSON.stringify(config), ...more }),
    );

  it("has its AWS settings turned into a call of Argo CD's plugin, and an ARN passed over as a name", () => {
    const config = { bearerToken: "unused", awsAuthConfig: { clusterName: "a", roleARN: "role" } };
    expect(read(config, { name: "arn:aws:eks:eu-west-1:1:cluster/a" })).toEqual({
      server,
      credential: {
        kind: "Plugin",
        provider: "argocd-k8s-auth",
        args: ["aws", "--cluster-name", "a", "--role-arn", "role"],
      },
    });
  });

  it("has its keys read in any case, at every depth", () => {
    const config = {
      proxyURL: "http://proxy:3128",
      TLSClientConfig: { Insecure: true, servername: "api", CAData: "Y2Vy\ndA==" },
      AWSAuthConfig: { ClusterName: "a", roleArn: "role", PROFILE: "prod" },
    };
    expect(read(config)).toMatchObject({
      proxyUrl: "http://proxy:3128",
      isInsecure: true,
      serverName: "api",
      caBundle: "Y2VydA==",
      credential: { args: ["aws", "--cluster-name", "a", "--role-arn", "role", "--profile", "prod"] },
    });
  });

  it("keeps the case of a plugin's variables and settings", () => {
    const exec = { Command: "login", ARGS: ["A"], Env: { a: "1", Args: "2" }, Config: { Command: "x" } };
    expect(read({ ExecProviderConfig: exec }).credential).toEqual({
      kind: "Plugin",
      provider: "login",
      args: ["A"],
      env: { a: "1", Args: "2" },
      config: { Command: "x" },
    });
  });

  it("takes the last of a key's spellings, passes over null and merges structs, as Go does", () => {
    const config = {
      bearerToken: "old",
      BearerToken: "new",
      BEARERTOKEN: null,
      tlsClientConfig: { serverName: "api", insecure: true },
      TLSClientConfig: { Insecure: false },
    };
    expect(read(config)).toMatchObject({
      serverName: "api",
      isInsecure: false,
      credential: { token: "new" },
    });
  });

  it("keeps only the file name of a command", () => {
    const { credential } = read({ execProviderConfig: { command: "/tmp/kubelogin", env: { A: "1" } } });
    expect(credential).toEqual({ kind: "Plugin", provider: "kubelogin", env: { A: "1" } });
  });

  it.each([
    ['{"bearerToken": "hunter2', {}, "not the JSON"],
    [{ username: "admin", password: "hunter2" }, {}, "Passwords and files are not used"],
    [{ execProviderConfig: { command: "login --password hunter2" } }, {}, "not the name of a program"],
    [{ tlsClientConfig: { certData: "hunter2", keyData: "hunter2" } }, {}, "not PEM"],
    [{ bearerToken: "hunter2" }, { namespaces: "shop" }, "limited to some namespaces"],
    [{ bearerToken: "hunter2" }, { server: "https://kubernetes.default.svc" }, "own cluster"],
  ])("is refused with %j and %j", (config, more, message) => {
    expect(() => read(config, more)).toThrow(withoutValue(message));
  });
});

it.each([
  [{ server }, { tokenFile: "/etc/hunter2" }, "files are not used"],
  [{ server }, { "client-certificate": "/etc/hunter2", "client-key": "/etc/hunter2" }, "files are not used"],
  [
    { server },
    { "auth-provider": { name: "gcp", config: { "cmd-path": "/bin/hunter2" } } },
    "files are not used",
  ],
  [{ server, "certificate-authority": "/etc/hunter2" }, { token: "hunter2" }, "names a file as its CA"],
])("reads no file that a Cluster API kubeconfig names: %j %j", async (cluster, user, message) => {
  const value = JSON.stringify({
    clusters: [{ name: "a", cluster }],
    users: [{ name: "a", user }],
    contexts: [{ name: "a", context: { cluster: "a", user: "a" } }],
  });
  const host = { resource: () => ({ find: async () => secretOf({ value }) }) };
  await expect(clusterApiClusters.read({ metadata }, { host })).rejects.toThrow(withoutValue(message));
});

it("takes a ClusterProfile's provider in the file's order, and from the newer field", () => {
  const offer = (name, host) => ({ name, cluster: { server: host } });
  const status = {
    accessProviders: [offer("x", "1"), offer("y", "2")],
    credentialProviders: [offer("y", "3"), offer("z", "4")],
  };
  const serverFor = (...names) =>
    clusterProfiles.read({ status }, { providers: names.map((name) => ({ name })) }).server;
  expect([serverFor("y", "x"), serverFor("w", "z")]).toEqual(["2", "4"]);
  expect(() => serverFor("w")).toThrow('No credential provider is named "x" or');
});

describe("a registration", () => {
  const register = (labels, stored, found = { server }) =>
    registrationOf({
      source: "ArgoCD sources/a",
      object: { metadata: { ...metadata, labels } },
      found,
      stored,
      systemNamespace: "system",
    });

  it.each([{}, { tier: "gold" }])("stays the same from round to round, with the labels %j", (labels) => {
    const first = register(labels);
    expect(register(labels, first)).toEqual(first);
    expect(register(labels, register({ old: "1" }))).toEqual(first);
  });

  it("has no label by which a tool would prune it", () => {
    const labels = {
      "app.kubernetes.io/instance": "x",
      "kustomize.toolkit.fluxcd.io/name": "x",
      tier: "gold",
    };
    expect(register(labels).metadata.labels).toEqual({ tier: "gold" });
  });

  it("keeps its name when the source's changes", () => {
    expect(register({}, register({}), { server, name: "other" }).metadata.name).toBe("a");
  });

  it("puts no password in its address", () => {
    expect(() => register({}, undefined, { server: "https://a:hunter2@b" })).toThrow(
      withoutValue("holds a user"),
    );
  });
});
