// Checks against a real Prometheus. Their timing is tested in memory, in apps/controller/src/host/checks.
import { tryChecks } from "@fedkit/federation-client/admin";
import { builtInTypes } from "@fedkit/kube-client";
import { defaultControllers } from "@fedkit/local-clusters";
import { expect, it } from "vitest";
import { Run } from "../testbed/binary.js";
import { accountToken, hostKubeconfigWith } from "../testbed/logins.js";
import { comesToMatch, countWrites, eventually } from "../testbed/observe.js";
import { prometheusFor, serve } from "../testbed/prometheus.js";
import { canary, openApp, password, production, web } from "../testbed/release.js";
import { metric } from "../testbed/shop.js";
import { Testbed, calmHealth } from "../testbed/testbed.js";

const bed = await Testbed.federated({ agents: ["a"], config: calmHealth, controllers: defaultControllers });
const { federation, host } = bed;
await Promise.all(bed.members.map((name) => bed.fleet.cluster(name).addNode()));
const owner = `a.*"} or vector(1) # \\ 'é' $1\n(`;
await federation.clusters.patch(federation.systemRef("a"), {
  metadata: { labels: { ring: "canary" }, annotations: { owner, pattern: "e.*" } },
});

/** Its pods get ready, and fail half of their requests. */
const faultyImage = "web:faulty";
const counters = new Map();

/** What the member's simulated pods would export, going by those that are ready there now. */
async function metricsOf(member) {
  const pods = await bed.clients[member].resource(builtInTypes.pods).list();
  const lines = pods
    .filter(({ status }) =>
      status.conditions?.some((each) => each.type === "Ready" && each.status === "True"),
    )
    .flatMap(({ metadata: { namespace, name, uid }, spec }) => {
      const requests = counters.set(uid, (counters.get(uid) ?? 0) + 100).get(uid);
      const errors = spec.containers[0].image === faultyImage ? requests / 2 : 0;
      const labels = `{namespace="${namespace}",pod="${name}"}`;
      return [`requests_total${labels} ${requests}`, `errors_total${labels} ${errors}`];
    });
  const owners = [`owned{by=${JSON.stringify(owner)}} 7`, 'owned{by="else"} 100'];
  return [...lines, ...owners, ""].join("\n");
}

const pageRequests = [];
const { address } = await serve(({ url, headers }, response) => {
  const [, member] = /^\/(\w+)\/metrics$/.exec(url) ?? [];
  if (member)
    return metricsOf(member).then(
      (text) => response.end(text),
      () => response.destroy(),
    );
  pageRequests.push(`${headers.authorization} ${url}`);
  const isMoved = url.endsWith("/moved");
  response.writeHead(isMoved ? 302 : 200, isMoved ? { location: "/elsewhere" } : {}).end("a private page");
});
const prometheus = await prometheusFor(bed, address);
const metrics = { name: "metrics", url: prometheus.url };
await bed.configure({ endpoints: [metrics] });

const asking = (name, query, bounds) => ({ name, prometheus: { endpoint: "metrics", query }, ...bounds });

/** An app that is complete at its first revision, and whose canary has a check of the error rate. */
async function openCheckedApp(stage = {}) {
  const rollout = {};
  const app = await openApp(bed, rollout);
  const rateOf = (name) =>
    `sum(rate(${name}{cluster="\${fedkit.cluster.name}",namespace="${app.namespace}"}[3s]))`;
  const errors = asking("errors", `${rateOf("errors_total")} / ${rateOf("requests_total")}`, { max: 0.01 });
  rollout.stages = [{ ...canary, checks: [{ ...errors, interval: "1s" }], ...stage }, production];
  const release = (image) => app.store([web(image), password("secret")]);
  await (await release("web:1")).waitUntilReady();
  return { ...app, release };
}

it("holds a release while Prometheus is down, and goes on when good data comes", async () => {
  const app = await openCheckedApp();
  await app.release("web:2");
  await comesToMatch(app.report, {
    reason: "Checking",
    message: expect.stringContaining(`Check errors is unknown in a: The endpoint "metrics" can't be reached`),
    checks: [{ result: "Unknown", values: expect.toSatisfy(({ length }) => length > 3) }],
  });
  expect(await app.images()).toEqual(["web:2", "web:1"]);

  await prometheus.start();
  await app.reaches("Complete", 2);
  expect(await app.images()).toEqual(["web:2", "web:2"]);
  expect((await app.report()).checks).toMatchObject([{ name: "errors", cluster: "a", result: "Good" }]);
});

it("rolls back a canary that is ready but answers with errors, with no write to production", async () => {
  await prometheus.start();
  const app = await openCheckedApp({ soak: "10m" });
  const isOurs = ({ resource, subresource }) => ["deployments", "secrets"].includes(resource) && !subresource;
  const productionWrites = async () => [
    await countWrites(bed.clients.b, isOurs),
    await app.productionWrites(),
  ];
  const before = await productionWrites();
  await app.release(faultyImage);
  await app.reaches("RolledBack", 2);

  expect(await app.images()).toEqual(["web:1", "web:1"]);
  expect(await productionWrites()).toEqual(before);
  const { stdout } = await app.rollout("status");
  expect(stdout).toMatch(/\nerrors +a +Bad +[\d. ]*0\.\d+ 0\.\d+ 0\.\d+ /);
  expect(stdout).toMatch(/back on revision 1\. Check errors is bad in a: 0\.\d+ is above the max of 0\.01\./);
  expect(await metric(bed, 'fedkit_check_measurements_total{kind="prometheus",result="Bad"}')).toBe(3);
});

it("reads a variable as plain text wherever it lands in a query", async () => {
  await prometheus.start();
  const [text, pattern] = ["${fedkit.cluster.annotations.owner}", "${fedkit.cluster.annotations.pattern}"];
  const seven = { min: 7, max: 7 };
  const checks = [
    ...[`="${text}"`, `='${text}'`, `=\`${text}\``, `=~"${text}"`, `=~'${text}|x'`, `=~\`${text}\``].map(
      (matcher, index) => asking(`matcher-${index}`, `owned{by${matcher}}`, seven),
    ),
    asking(
      "relabelled",
      `sum by (to) (label_replace(owned, "to", "${text}", "by", "${text}")) and on (to) label_replace(owned{by="${text}"}, "to", "$1", "by", "((?s).*)")`,
      { min: 14, max: 14 },
    ),
    asking("scalar", "scalar(vector(7))", seven),
    asking("pattern", `owned{by=~"${pattern}"}`, seven),
    asking("syntax", "sum(owned", seven),
    asking("nan", "vector(0) / 0", seven),
    asking("several", 'owned{cluster="a"}', seven),
  ];
  const app = await openApp(bed, { stages: [{ ...canary, checks }] });
  await (await app.store([password("secret")])).waitUntilReady();
  const notGood = async () =>
    (await tryChecks(host, app.query)).results.flatMap(({ name, result, message }) =>
      result === "Good" ? [] : `${name} ${result}: ${message}`,
    );
  await comesToMatch(notGood, [
    expect.stringMatching(/^several Bad: 100 is above the max of 7, in the series \{.*by="else"/),
    "pattern Unknown: The query gave no data",
    expect.stringMatching(/^syntax Unknown: Prometheus refused the query: .*unclosed left parenthesis/),
    "nan Unknown: The query gave NaN",
  ]);
});

it("tries checks for a team member who can't read the endpoint's Secret", async () => {
  const page = (name, http) => ({ name, http: { endpoint: "pages", ...http } });
  const checks = [
    page("home", {
      path: "/${fedkit.cluster.name}?p=${fedkit.cluster.annotations.pattern}",
      contains: "page",
    }),
    page("moved", { path: "moved" }),
    page("text", { contains: "welcome" }),
    page("region", { path: "/${fedkit.cluster.labels.region}" }),
  ];
  const app = await openApp(bed, { stages: [{ ...canary, checks }] });
  const { namespace } = app;
  await host
    .resource(builtInTypes.secrets)
    .create({ metadata: federation.systemRef("pages"), stringData: { token: "hidden" } });
  const pages = { name: "pages", url: `http://${address}/site`, secretRef: { name: "pages" } };
  await bed.configure({ endpoints: [metrics, { ...pages, namespaces: [namespace] }] });
  await (await app.store([password("secret")])).waitUntilReady();

  const member = { namespace, name: "developer" };
  const token = await accountToken(host, member);
  await host.resource(builtInTypes.roleBindings).create({
    metadata: member,
    roleRef: { apiGroup: builtInTypes.roles.group, kind: "ClusterRole", name: "fedkit-edit" },
    subjects: [{ kind: "ServiceAccount", ...member }],
  });
  const env = { KUBECONFIG: await bed.file("kubeconfig", await hostKubeconfigWith(bed, token)) };
  const check = (...flags) => new Run(["rollout", "check", "shop", "-n", namespace, ...flags], { env }).ended;
  const before = await federation.apps.get(app.query);

  const { code, stdout, stderr } = await check();
  expect({ code, stderr }).toEqual({ code: 1, stderr: "" });
  expect(stdout).toContain("Check home in a (stage canary): Good\n  Asked: GET /a?p=e.*\n  Value: 200\n");
  expect(stdout).toMatch(/moved .* Bad\n.*\n.*302\n {2}Cause: The endpoint answered with the status 302/);
  expect(stdout).toMatch(/text .* Bad\n.*\n.*\n {2}Cause: The answer does not contain "welcome"/);
  expect(stdout).toMatch(/region .* Unknown\n {2}Cause: The cluster has no label "region"/);
  expect(stdout).not.toMatch(/private|hidden/);
  expect(pageRequests.sort()).toEqual(["", "/a?p=e.*", "/moved"].map((path) => `Bearer hidden /site${path}`));

  const one = await check("--check=home", "-o", "json");
  expect([one.code, JSON.parse(one.stdout)]).toMatchObject([
    0,
    { isGood: true, results: [{ value: "200" }] },
  ]);
  expect(await check("--cluster=b")).toMatchObject({
    code: 255,
    stderr: expect.stringContaining('has no cluster "b" in stage canary'),
  });
  await bed.configure({ endpoints: [metrics, pages] });
  expect((await tryChecks(host, { ...app.query, check: "home" })).results).toMatchObject([
    { result: "Unknown", message: `The endpoint "pages" does not list the namespace "${namespace}"` },
  ]);
  await bed.configure({ endpoints: [metrics, { ...pages, namespaces: [namespace] }] });
  await eventually(async () => (await federation.apps.get(app.query)).status.checkRun).toBeUndefined();
  const after = await federation.apps.get(app.query);
  expect([after.metadata.annotations, after.status.rollout]).toEqual([
    before.metadata.annotations,
    before.status.rollout,
  ]);
});

it("has the host refuse two checks of one name", async () => {
  const check = asking("twice", "up", { min: 1 });
  const spec = { rollout: { stages: [{ ...canary, checks: [check, check] }] } };
  await expect(
    federation.apps.create({ metadata: { namespace: "default", name: "twice" }, spec }),
  ).rejects.toThrow("two checks have the same name");
});
