// Endpoints and notifications, with a receiver on loopback whose address and key are in a Secret.
import { createHmac } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:https";
import { text } from "node:stream/consumers";
import { apply, plan } from "@fedkit/federation-client/admin";
import { configName } from "@fedkit/federation-core/api";
import { KubeClient, builtInTypes, loadKubeConfig } from "@fedkit/kube-client";
import selfsigned from "selfsigned";
import { afterAll, expect, it } from "vitest";
import { accountToken, hostKubeconfigWith } from "../testbed/logins.js";
import { comesToMatch } from "../testbed/observe.js";
import { manifest } from "../testbed/samples.js";
import { Testbed, calmHealth } from "../testbed/testbed.js";

const bed = await Testbed.federated({ config: calmHealth });
const { host, federation } = bed;
const namespace = await bed.namespace();
const label = (cluster, labels) =>
  federation.clusters.patch(federation.systemRef(cluster), { metadata: { labels } });
await label("a", { ring: "canary" });

const extensions = [{ name: "subjectAltName", altNames: [{ type: 7, ip: "127.0.0.1" }] }];
const { cert, private: key } = await selfsigned.generate([{ name: "commonName", value: "receiver" }], {
  keySize: 2048,
  algorithm: "sha256",
  extensions,
});
const [accepted, refused] = [[], []];
let isDown = false;
const receiver = createServer({ cert, key }, async (request, response) => {
  const body = await text(request);
  (isDown ? refused : accepted).push({
    path: request.url,
    headers: request.headers,
    body,
    ...JSON.parse(body),
  });
  response.writeHead(isDown ? 503 : 202).end("reply-body");
});
await once(receiver.listen(0, "127.0.0.1"), "listening");
afterAll(() => receiver.close().closeAllConnections());
const origin = `https://127.0.0.1:${receiver.address().port}`;

await host.resource(builtInTypes.secrets).create({
  metadata: federation.systemRef("chat"),
  stringData: { url: `${origin}/secret-path\n`, signingKey: "secret-key\n" },
});
const caBundle = btoa(cert);
await bed.configure({
  endpoints: [
    { name: "chat", secretRef: { name: "chat" }, caBundle, namespaces: [namespace] },
    { name: "ops", url: `${origin}/ops`, caBundle, namespaces: [] },
    { name: "untrusted", url: `${origin}/untrusted` },
  ],
  notify: [{ endpoint: "ops" }],
});

const stages = [
  { name: "canary", clusterSelector: { matchLabels: { ring: "canary" } } },
  { name: "production", clusterSelector: {}, approval: true },
];
const input = (mark, app) => ({
  namespace,
  manifests: [manifest("ConfigMap", `${app.name}-settings`, { data: { mark } })],
  policy: { rules: [], app: { rollout: { stages }, ...app } },
});
const shop = { name: "shop", notify: [{ endpoint: "chat" }] };
const statusOf = async (name) => (await federation.apps.get({ namespace, name })).status;
const checked = (endpoint, query = "1") => ({
  name: "checked",
  rollout: {
    stages: [{ ...stages[0], checks: [{ name: "errors", prometheus: { endpoint, query }, max: 1 }] }],
  },
});

/** Waits for exactly these, and takes them. */
async function hear(...expected) {
  await comesToMatch(() => accepted, expected);
  return accepted.splice(0);
}

it("has the host refuse an endpoint that is wrong", async () => {
  const store = (endpoint) =>
    federation.configs.patch(federation.systemRef(configName), {
      spec: { endpoints: [{ name: "wrong", ...endpoint }] },
    });
  for (const url of ["ftp://127.0.0.1", "https://ann:password@127.0.0.1"])
    await expect(store({ url })).rejects.toThrow(/endpoints\[0\]\.url/);
  await expect(store({ url: origin, caBundle: cert })).rejects.toThrow(/caBundle/);
  await expect(store({})).rejects.toThrow(/needs a url/);
});

it("stores no app that names an endpoint it can't use, or a misspelt variable", async () => {
  for (const command of [plan, apply])
    for (const [app, problem] of [
      [{ ...shop, notify: [{ endpoint: "chta" }] }, /has no endpoint "chta", so notify/],
      [checked("ops"), /"ops" does not list the namespace .*, so the check errors of stage canary/],
      [checked("chat", "${fedkit.cluster.label.ring}"), /check "errors" .* is not a variable/],
    ])
      await expect(command(host, input("1", app))).rejects.toThrow(problem);
  expect(await federation.apps.list({ namespace })).toEqual([]);
});

it("sends a release's events signed, in order and once, through an outage and a crash", async () => {
  await apply(host, input("1", shop));
  const [{ id, headers, body, path }] = await hear(
    { phase: "Progressing", app: "shop" },
    { phase: "Complete" },
  );
  const signed = createHmac("sha256", "secret-key").update(`${id}.${headers["webhook-timestamp"]}.${body}`);
  expect([path, headers]).toMatchObject([
    "/secret-path",
    {
      "content-type": "application/json",
      "webhook-id": id,
      "webhook-signature": `v1,${signed.digest("base64")}`,
    },
  ]);

  isDown = true;
  await apply(host, input("2", shop));
  await comesToMatch(() => statusOf("shop"), {
    phase: "AwaitingApproval",
    warnings: ['The endpoint "chat" answered with the status 503, so its notifications wait'],
  });
  expect(bed.controller.stdout).not.toMatch(/secret-path|secret-key|reply-body/);
  await bed.controller.stop("SIGKILL");
  bed.controller = undefined;
  isDown = false;
  await bed.startController();
  const [, { command }] = await hear({ body: refused[0].body }, { phase: "AwaitingApproval", revision: 2 });

  await bed.startController();
  await bed.succeed(...command.split(" ").slice(1));
  await hear({ phase: "Complete", revision: 2 });
  expect((await statusOf("shop")).warnings).toBeUndefined();
});

it("names in status what a team can't know, and ends its wait", async () => {
  const token = await accountToken(host, { namespace, name: "team" });
  await host.resource(builtInTypes.roleBindings).create({
    metadata: { namespace, name: "team" },
    roleRef: { apiGroup: builtInTypes.roles.group, kind: "ClusterRole", name: "fedkit-edit" },
    subjects: [{ kind: "ServiceAccount", namespace, name: "team" }],
  });
  const path = await bed.file("kubeconfig", await hostKubeconfigWith(bed, token));
  const team = new KubeClient(await loadKubeConfig({ path }));
  const app = { ...checked("metrics"), notify: [{ endpoint: "ops" }, { endpoint: "untrusted" }] };
  await (await apply(team, input("1", app))).waitUntilReady();
  await comesToMatch(() => statusOf("checked"), {
    warnings: [/no endpoint "metrics"/, /"ops" does not list/, /"untrusted" can't be reached \(.*CERT/].map(
      (pattern) => expect.stringMatching(pattern),
    ),
  });
  await expect((await apply(team, input("2", app))).waitUntilReady()).rejects.toThrow(
    /no endpoint "metrics"/,
  );
  await team.close();
  expect(accepted).toEqual([]);
});

it("tells the app and the administrator of a held removal and a lost member", async () => {
  await federation.configs.patch(federation.systemRef(configName), {
    spec: { deletionGuard: { kinds: ["ConfigMap"] } },
  });
  await comesToMatch(
    () => bed.controller.logs.findLast(({ settings }) => settings).settings.deletionGuard.kinds,
    expect.arrayContaining(["ConfigMap"]),
  );
  await bed.kubectl("delete", "-n", namespace, "fleetapp/shop", "federatedconfigmap/shop-settings");
  const paths = (phase) =>
    accepted.flatMap((each) => (each.phase === phase ? `${each.path} ${each.cluster}` : [])).sort();
  await comesToMatch(() => paths("RemovalHeld"), ["/ops a", "/ops b", "/secret-path a", "/secret-path b"]);
  expect(await bed.succeed(...accepted[0].command.split(" ").slice(1))).toContain("shop-settings");

  await host
    .resource(builtInTypes.secrets)
    .delete(
      federation.systemRef((await federation.clusters.get(federation.systemRef("b"))).spec.secretRef.name),
    );
  await comesToMatch(() => paths("MemberLost"), ["/ops b"]);
});
