import { X509Certificate } from "node:crypto";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { connect } from "node:net";
import { fileURLToPath } from "node:url";
import { FederationClient, defaultTypes } from "@fedkit/federation-client";
import { install, join } from "@fedkit/federation-client/admin";
import { annotationOf, hasAgent, readyCondition } from "@fedkit/federation-core/api";
import { builtInTypes, loadKubeConfig, openPool, parseYaml } from "@fedkit/kube-client";
import { describe, expect, it, onTestFinished } from "vitest";
import { answerTo, newIssuer } from "../testbed/logins.js";
import { comesToMatch, entryOf, eventually, stays } from "../testbed/observe.js";
import { on } from "../testbed/samples.js";
import { Testbed, calmHealth } from "../testbed/testbed.js";

const issuer = await newIssuer();
const bed = await Testbed.federated({
  members: ["a"],
  outsiders: ["shop", "other", "rebuilt"],
  agents: [],
  config: calmHealth,
  ...issuer.fleetOptions,
});
const { agents, federation } = bed;
const { systemNamespace } = federation;
const { configMaps, secrets } = defaultTypes;
const namespace = await bed.namespace();
const settings = await bed.create(
  configMaps,
  { namespace, name: "settings" },
  { template: { data: { a: "1" } } },
);
const password = await bed.create(
  secrets,
  { namespace, name: "password" },
  { template: { data: { a: "MQ==" } } },
);

const hostOnly = ["--kubeconfig", bed.fleet.cluster("host").kubeconfigPath];
const hostSecret = (name) => bed.host.resource(builtInTypes.secrets).get(federation.systemRef(name));
async function agentRef(cluster) {
  const name = annotationOf(await federation.cluster(cluster), "agentName");
  return { namespace: name, name };
}
const agentSecret = async (name) =>
  bed.clients[name].resource(builtInTypes.secrets).get(await agentRef(name));
const problemOf = async (name) => readyCondition(await federation.cluster(name))?.message;
/** As a command reaches it. */
const through = (name) => new FederationClient(bed.host).member(name);
const kubectlApply = async (context, text) =>
  bed.kubectl("--context", context, "apply", "-f", await bed.file("agent.yaml", text));
const versionsIn = (name) =>
  Promise.all([settings, password].map(async (each) => (await each.copy(name)).metadata.resourceVersion));

async function gatewayAnswer(request, identity) {
  const ca = atob((await hostSecret("fedkit-gateway")).data["ca.crt"]);
  const pool = await openPool(
    new URL(agents.balancer.url),
    { ca, ...identity },
    new AbortController().signal,
  );
  onTestFinished(() => pool.destroy());
  return new Promise((resolve, reject) =>
    pool.dispatch(
      { origin: agents.balancer.url, method: "GET", ...request },
      {
        onRequestStart() {},
        onRequestUpgrade: (_, status, __, socket) =>
          resolve(socket.on("error", () => {}).destroy() && status),
        onResponseStart: (_, status) => resolve(status),
        onResponseError: (_, error) => reject(error),
      },
    ),
  );
}

let printed;

describe("joining", () => {
  it.each([
    [["--agent"], /needs --gateway-url/],
    [["--gateway-url=fleet.test"], /need --agent/],
    [["--agent", "--gateway-url=http://127.0.0.1:1"], /such as https:/],
    [["--agent", "--gateway-url=0.0.0.0:8443"], /such as https:/],
    [["--agent", "--gateway-url=127.0.0.1:1", "--token-ttl=1h"], /cannot be used with/],
    [["--agent", "--gateway-url=127.0.0.1:1", "--adopt"], /once the member is ready/],
  ])("refuses %j", async (flags, message) => {
    expect(await bed.fedkit("join", "shop", ...flags)).toMatchObject({
      code: 255,
      stdout: "",
      stderr: expect.stringMatching(message),
    });
    expect(await federation.clusterNames()).toEqual(["a"]);
  });

  it("does not take the host for the member, and loses nothing when the manifests are deleted there", async () => {
    const args = ["join", "shop", "--agent", `--gateway-url=${agents.balancer.url}`];
    const file = await bed.file("agent.yaml", await bed.succeed(...args));
    await eventually(() => problemOf("shop")).toMatch(/never has been. Apply the latest manifests/);
    await bed.kubectl("apply", "-f", file);
    await (await agents.start("host")).printed(/This cluster is the host/);
    await agents.stop("host");
    await eventually(() => problemOf("shop")).toMatch(/This cluster is the host.*apply them in shop/);
    await bed.kubectl("delete", "-f", file);
    expect(await federation.clusterNames()).toEqual(["a", "shop"]);
  });

  it("remembers an image that was named", async () => {
    await bed.succeed("join", "shop", "--agent", "--agent-image=mine:1");
    expect(await bed.succeed("join", "shop", "--agent")).toMatch(/image: "?mine:1/);
  });

  it("turns away an invitation that has expired, and says so on the host", async () => {
    await agents.apply("shop", await agents.invite("shop", { invitationTtlMs: 1 }));
    await (await agents.start("shop")).printed(/The invitation expired/);
    await eventually(() => problemOf("shop")).toMatch(/an agent was refused: The invitation expired/);
  });

  it("needs only the host, and manifests that kubectl applies", async () => {
    printed = await bed.succeed("join", "shop", "--agent", "--label=tier=edge", ...hostOnly);
    await kubectlApply("shop", printed);
    await Promise.all([settings, password].map((each) => each.matching("shop")));
    expect(await federation.cluster("shop")).toMatchObject({
      metadata: { labels: { tier: "edge" } },
      status: { credential: { kind: "Agent" } },
    });
  });

  it("leaves on the host neither the member's address, its key nor the invitation", async () => {
    const stored = await bed.host.resource(builtInTypes.secrets).list({ namespace: systemNamespace });
    const values = stored.flatMap(({ data }) => Object.values(data).map(atob));
    const all = JSON.stringify(await federation.cluster("shop")) + values.join() + bed.controller.stdout;
    const { data } = await agentSecret("shop");
    for (const text of [
      new URL(bed.fleet.cluster("shop").server).host,
      atob(data.invitation),
      atob(data["tls.key"]),
    ])
      expect(all + agents.runs.get("shop").stdout).not.toContain(text);
    const { gatewayPass, ...rest } = (await hostSecret("shop-credentials")).data;
    expect([Object.keys(rest), await answerTo(bed.fleet.cluster("shop"), atob(gatewayPass))]).toEqual([
      ["agent"],
      401,
    ]);
  });

  it("admits no second cluster with the same manifests, or with a copy of the key", async () => {
    await kubectlApply("other", printed);
    await bed.clients.other
      .resource(builtInTypes.secrets)
      .patch(await agentRef("shop"), { data: (await agentSecret("shop")).data });
    await (await agents.start("other")).printed(/Another agent has used the invitation/);
    await agents.stop("other");
    expect(
      await bed.clients.other.resource(builtInTypes.namespaces).find({ name: namespace }),
    ).toBeUndefined();
  });

  it("admits no other cluster with new manifests, and keeps the invitation for the right one", async () => {
    const manifests = await agents.invite("shop");
    await agents.apply("other", manifests);
    await (await agents.start("other")).printed(/This is not the cluster that is joined as/);
    await agents.stop("other");
    await agents.apply("shop", manifests);
    await (await agents.start("shop")).printed(/invitation accepted[^]*"msg":"connected"/);
  });

  it("tells an agent in a cluster without manifests what is missing", async () => {
    expect(await bed.fedkit("agent", "--context=host")).toMatchObject({
      code: 255,
      stderr: expect.stringMatching(/no settings for this agent/),
    });
  });

  it("renews a certificate that is due", async () => {
    const serial = async () =>
      new X509Certificate(atob((await agentSecret("shop")).data["tls.crt"])).serialNumber;
    const before = await serial();
    const run = await agents.start("shop", {
      NODE_OPTIONS: `--import=${fileURLToPath(new URL("../testbed/shifted-date.js", import.meta.url))}`,
      FEDKIT_DATE_FILE: await bed.file("offset", String(30 * 24 * 3_600_000)),
    });
    await run.printed(/certificate renewed[^]*"msg":"connected"/);
    expect(await serial()).not.toBe(before);
    await (await agents.start("shop")).printed(/"msg":"connected"/);
  });
});

describe("the agent", () => {
  it("keeps its own Secret from the host", async () => {
    const [resource, ref] = [(await through("shop")).resource(builtInTypes.secrets), await agentRef("shop")];
    for (const attempt of [
      () => resource.get(ref),
      () => resource.patch(ref, {}),
      () => resource.delete(ref),
    ])
      await expect(attempt()).rejects.toThrow(/refuses requests that could reach its own Secret/);
    expect((await resource.list()).map(({ metadata }) => metadata.name)).toEqual(["password"]);
    expect(await resource.list({ fieldSelector: `metadata.name=${ref.name}` })).toEqual([]);
  });

  const roleIsIn = async (manifests) =>
    (await manifests).some(({ metadata }) => metadata.name.startsWith("kubefed-controller-manager:"));

  it("acts with the role that the owner leaves it, though its kubeconfig has more", async () => {
    const roles = bed.clients.shop.resource(builtInTypes.clusterRoles);
    const ref = { name: `kubefed-controller-manager:${(await agentRef("shop")).name}` };
    const { rules } = await roles.get(ref);
    onTestFinished(() => roles.patch(ref, { rules }));
    await roles.patch(ref, {
      rules: [{ apiGroups: ["*"], resources: ["*"], verbs: ["get", "list", "watch"] }],
    });
    const refused = await bed.create(
      configMaps,
      { namespace, name: "refused" },
      { template: {}, placement: on("shop") },
    );
    await comesToMatch(async () => entryOf(await refused.get(), "shop"), {
      message: expect.stringMatching(/forbidden.*fedkit-agent-shop/),
    });
    expect(await roleIsIn(agents.invite("shop"))).toBe(false);
  });

  it("gets admin rights from a repeat only if the member says that it has them, or on request", async () => {
    await eventually(() => roleIsIn(agents.invite("shop"))).toBe(true);
    await agents.stop("shop");
    expect(await roleIsIn(agents.invite("shop"))).toBe(false);
    await federation.waitForCluster("shop", { ready: false });
    expect(await roleIsIn(agents.invite("shop", { errorOnExisting: false }))).toBe(true);
    expect((await bed.fedkit("join", "shop", "--agent")).stderr).toMatch(/leave out the agent's role/);
    await agents.start("shop");
    await federation.waitForCluster("shop");
  });

  it("speaks for no other cluster", async () => {
    const { data } = await agentSecret("shop");
    const identity = { cert: atob(data["tls.crt"]), key: atob(data["tls.key"]) };
    const dial = (name, as) =>
      gatewayAnswer({ path: `/agents/${name}/tunnel`, upgrade: "fedkit-tunnel/1" }, as);
    expect([await dial("a", identity), await dial("shop"), await dial("shop", identity)]).toEqual([
      403, 403, 101,
    ]);
    expect(await gatewayAnswer({ path: "/clusters/shop/api" }, identity)).toBe(401);
  });
});

describe("the gateway", () => {
  it("lets a certificate's user plan through it only with the right to read the member's Secret", async () => {
    const { cert, key } = await issuer.certificateFor("dana");
    const [config] = parseYaml(await readFile(hostOnly[1], "utf8"));
    config.users[0].user = { "client-certificate-data": btoa(cert), "client-key-data": btoa(key) };
    const manifest = {
      apiVersion: "v1",
      kind: "Service",
      metadata: { namespace, name: "portless" },
      spec: {},
    };
    const args = [
      "-f",
      await bed.file("service.json", JSON.stringify(manifest)),
      "--kubeconfig",
      await bed.file("config", JSON.stringify(config)),
    ];
    await bed.kubectl("create", "clusterrolebinding", "dana", "--user=dana", "--clusterrole=fedkit-view");
    await bed.kubectl(
      "create",
      "rolebinding",
      "dana",
      "--user=dana",
      "--clusterrole=fedkit-edit",
      "-n",
      namespace,
    );
    expect((await bed.fedkit("plan", ...args)).stdout).toMatch(/shop.*may not read its credentials/);

    const inSystem = ["-n", systemNamespace];
    await bed.kubectl(
      "create",
      "role",
      "dana",
      "--verb=get",
      "--resource=secrets",
      "--resource-name=shop-credentials",
      ...inSystem,
    );
    await bed.kubectl("create", "rolebinding", "dana", "--user=dana", "--role=dana", ...inSystem);
    expect(await bed.fedkit("plan", ...args)).toMatchObject({
      code: 2,
      stdout: expect.stringMatching(/Cluster shop:[^]*spec.ports: Required/),
    });
  });

  it("opens nothing to a pass that it has not just issued, or to another cluster's", async () => {
    const pass = async () => atob((await hostSecret("shop-credentials")).data.gatewayPass);
    const ask = (name, token) =>
      gatewayAnswer({ path: `/clusters/${name}/api`, headers: { authorization: `Bearer ${token}` } });
    const old = await pass();
    await bed.startController();
    await agents.connected("shop");
    expect([await ask("shop", old), await ask("shop", old)]).toEqual([401, 401]);
    expect([await ask("shop", await pass()), await ask("a", await pass())]).toEqual([200, 401]);
  });

  it("limits what strangers cost, and serves an agent among them", async () => {
    const path = "/agents/shop/certificate";
    expect(await gatewayAnswer({ method: "POST", path, body: "x".repeat(5000) })).toBe(413);
    expect(await gatewayAnswer({ method: "POST", path, body: "{}" })).toBe(400);
    const { port } = bed.controller.logs.find(({ msg }) => msg === "gateway listening");
    const strangers = [];
    while (strangers.length < 600) {
      strangers.push(
        connect(port, "127.0.0.1")
          .on("error", () => {})
          .resume(),
      );
      await once(strangers.at(-1), "connect");
    }
    await eventually(() => strangers.slice(0, 88).every(({ closed }) => closed)).toBe(true);
    await (await agents.start("shop")).printed(/"msg":"connected"/);
    await eventually(() => strangers.every(({ closed }) => closed)).toBe(true);
  });

  it("puts its Secret back", async () => {
    const { data } = await hostSecret("fedkit-gateway");
    await bed.host.resource(builtInTypes.secrets).delete(federation.systemRef("fedkit-gateway"));
    await eventually(async () => (await bed.fedkit("join", "shop", "--agent", "--dry-run")).code).toBe(0);
    expect((await hostSecret("fedkit-gateway")).data).toEqual(data);
  });
});

describe("changing between direct and agent", () => {
  it("shows in status why the change has not happened, until a direct join cancels it", async () => {
    const status = async () => Object.values(await bed.fedkit("status")).join();
    await agents.invite("a");
    await eventually(status).toMatch(/Cluster a is still reached directly, since its agent is not connected/);
    await agents.apply("a", await agents.invite("a", { invitationTtlMs: 1 }));
    await agents.start("a");
    await eventually(status).toMatch(/still reached directly, since an agent was refused: .*expired/);
    await agents.stop("a");

    await bed.succeed("join", "a");
    expect((await hostSecret("a-credentials")).data).not.toHaveProperty("agent");
    await eventually(async () => (await federation.cluster("a")).status.credential).not.toHaveProperty(
      "awaitedAgent",
    );
  });

  it("goes on directly until the agent connects, and then gives up the credential", async () => {
    const [before, { data }] = [await versionsIn("a"), await hostSecret("a-credentials")];
    const since = readyCondition(await federation.cluster("a")).lastTransitionTime;
    await agents.invite("a");
    expect(hasAgent(await federation.cluster("a"))).toBe(false);

    await agents.join("a");
    expect(Object.keys((await hostSecret("a-credentials")).data)).toEqual(["agent", "gatewayPass"]);
    await eventually(() => answerTo(bed.fleet.cluster("a"), atob(data.token))).toBe(401);
    await stays(() => versionsIn("a"), before);

    expect(await bed.fedkit("join", "a", "--cluster-context=other")).toMatchObject({
      code: 255,
      stderr: expect.stringMatching(/not the cluster/),
    });
    const ref = await agentRef("a");
    await bed.succeed("join", "a");
    await agents.runs.get("a").printed(/disconnected/);
    await agents.stop("a");
    expect(await bed.clients.a.resource(builtInTypes.serviceAccounts).find(ref)).toBeUndefined();
    await eventually(async () => (await federation.cluster("a")).status.credential.kind).toBe("RenewedToken");
    await stays(() => versionsIn("a"), before);
    expect(readyCondition(await federation.cluster("a")).lastTransitionTime).toBe(since);
  });
});

describe("a cluster that has been rebuilt", () => {
  it("gets its copies, though the last agent never went away", async () => {
    await agents.apply("other", await agents.invite("depot", { errorOnExisting: false }));
    const before = await agents.start("other", {}, `--name=${(await agentRef("depot")).name}`);
    await before.printed(/"msg":"connected"/);
    const placed = await bed.create(
      configMaps,
      { namespace, name: "placed" },
      { template: {}, placement: on("depot") },
    );
    const copyIn = (name) =>
      bed.clients[name].resource(builtInTypes.configMaps).find({ namespace, name: "placed" });
    await eventually(() => copyIn("other")).toBeDefined();

    await agents.apply("rebuilt", await agents.invite("depot", { errorOnExisting: false }));
    await agents.start("rebuilt");
    await eventually(() => copyIn("rebuilt")).toBeDefined();
    await placed.delete();
    await bed.succeed("unjoin", "depot", ...hostOnly);
    await Promise.all(["other", "rebuilt"].map((name) => agents.stop(name)));
  });
});

describe("leaving", () => {
  it("takes back a mistyped name, and leaves the copies of the member that was meant", async () => {
    const before = await versionsIn("shop");
    const deleteCopies = (...flags) => bed.fedkit("unjoin", "sohp", "--delete-copies", ...flags);
    await agents.invite("sohp");
    await eventually(async () => entryOf(await settings.get(), "sohp")).toBeDefined();
    expect(await deleteCopies()).toMatchObject({
      code: 255,
      stderr: expect.stringMatching(/Bring the agent back/),
    });
    expect(await bed.succeed("unjoin", "sohp")).not.toMatch(/copies stay/);
    expect(await deleteCopies("--cluster-context=shop")).toMatchObject({
      code: 255,
      stderr: expect.stringMatching(/joined as "shop"/),
    });
    expect(await versionsIn("shop")).toEqual(before);
  });

  it("deletes the copies through the agent, and then ends its access", async () => {
    const member = await through("shop");
    await member.request({ path: "/api" });
    const { code, stderr } = await bed.fedkit("unjoin", "shop", "--delete-copies", ...hostOnly);
    expect(code, stderr).toBe(0);
    await agents.runs.get("shop").printed(/disconnected[^]*does not know this agent/);
    await expect(member.request({ path: "/api" })).rejects.toThrow();
    expect([await settings.copy("shop"), await password.copy("shop")]).toEqual([undefined, undefined]);

    await agents.invite("shop");
    await stays(
      () => bed.controller.logs.findLast(({ msg, cluster }) => cluster === "shop" && /^agent/.test(msg)).msg,
      "agent disconnected",
    );
    await bed.succeed("unjoin", "shop", ...hostOnly);
    await bed.kubectl("--context=shop", .../kubectl (.*)/.exec(stderr)[1].split(" "));
    expect(await bed.kubectl("--context=shop", "get", "clusterrolebindings,namespaces", "-A")).not.toMatch(
      /fedkit-agent/,
    );
  });

  it("marks its copies in a member that another host has joined, until it takes over", async () => {
    await install(bed.clients.other);
    const member = await loadKubeConfig({ path: bed.fleet.kubeconfigPath, context: "shop" });
    await join(bed.clients.other, { clusterName: "shop", member, hostClusterName: "first" });
    await agents.join("shop");
    await settings.matching("shop");
    expect(annotationOf(await settings.copy("shop"), "host")).toBe("host");

    await bed.succeed("join", "shop", "--agent", "--take-over", ...hostOnly);
    await eventually(async () => annotationOf(await settings.copy("shop"), "host")).toBeUndefined();
  });
});
