import { once } from "node:events";
import { createServer } from "node:http";
import { defaultTypes } from "@fedkit/federation-client";
import { builtInTypes, formatYaml } from "@fedkit/kube-client";
import { describe, expect, it, onTestFinished } from "vitest";
import { conditionOf, entryOf, eventually, settled } from "../testbed/observe.js";
import { on, override } from "../testbed/samples.js";
import { Testbed } from "../testbed/testbed.js";

const bed = await Testbed.federated({ members: ["a"], controllerArgs: ["--v=4"] });
const { federation } = bed;
const { configMaps, namespaces, secrets } = defaultTypes;
const member = bed.clients.a;
const problemOf = async (subject) => entryOf(await subject.get(), "a")?.status;

describe("secret values", async () => {
  const namespace = await bed.namespace();
  const planted = [];
  /** Nine bytes long, so that its base64 does not depend on what follows it. */
  const marker = () => planted[planted.push(`marker-${String(planted.length).padStart(2, "0")}`) - 1];
  const create = (name, template, spec) => bed.create(secrets, { namespace, name }, { template, ...spec });

  async function expectNoLeak(...outputs) {
    const statuses = async (resource) => (await resource.list()).map(({ status }) => status);
    const places = {
      outputs,
      events: await settled(() => bed.events(), 500),
      statuses: [await statuses(federation.resource(secrets)), await statuses(federation.clusters)],
      logs: bed.controller.stdout + bed.controller.stderr,
      metrics: await bed.controller.get("/metrics"),
      fleetStatus: await bed.fedkit("status", "-o", "json"),
    };
    const pattern = RegExp(`.{0,200}(${planted.flatMap((value) => [value, btoa(value)]).join("|")})`);
    const leaks = Object.entries(places).flatMap(([place, content]) => {
      const found = pattern.exec(JSON.stringify(content));
      return found ? [`${place}: ${found[0]}`] : [];
    });
    expect(leaks).toEqual([]);
  }

  async function planOf(name, template, metadata) {
    const spec = { placement: on("a"), template };
    const { kind, group, version } = secrets.federated;
    const object = {
      apiVersion: `${group}/${version}`,
      kind,
      metadata: { namespace, name, ...metadata },
      spec,
    };
    return bed.fedkit("plan", "-f", await bed.file("secret.yaml", formatYaml(object)));
  }

  it("stay out of the errors of malformed Secrets", async () => {
    const applied = { annotations: { "fedkit.io/update-strategy": "ServerSideApply" } };
    const templates = [
      { data: { key: marker() } },
      { data: marker() },
      { stringData: { key: { nested: marker() } } },
      { stringData: [marker()] },
      { type: "kubernetes.io/dockerconfigjson", stringData: { ".dockerconfigjson": marker() } },
    ];
    const plans = [];
    for (const [index, template] of templates.entries()) {
      for (const [way, metadata] of Object.entries({ replaced: {}, applied })) {
        const name = `${way}-${index}`;
        const subject = await bed.create(secrets, { namespace, name, ...metadata }, { template: {} });
        await subject.propagated();
        if (way === "applied") plans.push(await planOf(name, template, metadata));
        await subject.patch({ spec: { template } });
        await eventually(() => problemOf(subject)).toBe("UpdateFailed");
      }
    }
    const overrides = [override("a", { path: "/missing/key", value: marker() })];
    const overridden = await create("overridden", {}, { overrides });
    await eventually(() => problemOf(overridden)).toBe("ApplyOverridesFailed");

    const broken = [`"${marker()}`, `${marker()}: [`, `*${marker()}`, `!${marker()}`, `|${marker()}`];
    for (const value of broken) {
      const text = `apiVersion: v1\nkind: Secret\nmetadata: { name: typo }\nstringData:\n  key: ${value}\n`;
      plans.push(await bed.fedkit("plan", "-n", namespace, "-f", await bed.file("typo.yaml", text)));
    }
    await expectNoLeak(plans);
  });

  it("stay out of refusals that quote the old and the new Secret", async ({ skip }) => {
    skip(!(await bed.hasAdmissionPolicies()));
    const template = { metadata: { labels: { guarded: "yes" } }, stringData: { key: marker() } };
    const [edited, moved] = [await create("edited", template), await create("moved", template)];
    await Promise.all([edited.propagated(), moved.propagated()]);

    const policy = `
kind: ValidatingAdmissionPolicy
apiVersion: admissionregistration.k8s.io/v1
metadata: { name: quoting }
spec:
  matchConstraints:
    objectSelector: { matchLabels: { guarded: "yes" } }
    resourceRules: [{ apiGroups: [""], apiVersions: [v1], resources: [secrets], operations: [UPDATE, DELETE] }]
  validations:
    - expression: "false"
      messageExpression: "'saw ' + oldObject.data.key + (object == null ? '' : ' and ' + object.data.key)"
---
kind: ValidatingAdmissionPolicyBinding
apiVersion: admissionregistration.k8s.io/v1
metadata: { name: quoting }
spec: { policyName: quoting, validationActions: [Deny] }`;
    await bed.kubectl("--context=a", "apply", "-f", await bed.file("policy.yaml", policy));
    const tryDelete = () => member.resource(secrets.target).delete(moved.ref, { dryRun: true });
    await eventually(() => tryDelete().catch(({ message }) => message)).toContain(btoa(planted.at(-1)));

    const next = { ...template, stringData: { key: marker() } };
    const plan = await planOf("edited", next);
    await Promise.all([edited.patch({ spec: { template: next } }), moved.place(on())]);
    await moved.approveRemoval("a", "PlacedNowhere");
    await eventually(() => Promise.all([edited, moved].map(problemOf))).toEqual([
      "UpdateFailed",
      "DeletionFailed",
    ]);
    expect(entryOf(await edited.get(), "a").message).toContain("saw [redacted] and [redacted]");
    await expectNoLeak(plan);
  });

  it("stay out of the log when kubectl's annotation repeats them", async () => {
    const labels = { "kubefed.io/managed": "true" };
    const stray = { metadata: { namespace, name: "stray", labels }, stringData: { key: marker() } };
    const file = await bed.file("stray.yaml", formatYaml({ apiVersion: "v1", kind: "Secret", ...stray }));
    await bed.kubectl("--context=a", "apply", "-f", file);
    await bed.controller.printed(/copy released/);
    await expectNoLeak(await planOf("stray", { stringData: { key: marker() } }));
  });

  it("stay out of every diff when an annotation repeats them, or their old values", async () => {
    const app = { namespace, name: "noted" };
    const policy = ["--policy", await bed.file("fedkit.yaml", formatYaml({ app: { name: app.name } }))];
    const inputWith = async (value, old) => {
      const original = JSON.stringify({ kind: "Secret", data: { key: btoa(value) } });
      const annotations = { "kapp.k14s.io/original": original, plain: value, encoded: btoa(value), old };
      const metadata = { name: app.name, annotations };
      const secret = { apiVersion: "v1", kind: "Secret", metadata, stringData: { key: value } };
      return ["-n", namespace, "-f", await bed.file("noted.yaml", formatYaml(secret)), ...policy];
    };
    const [first, second] = [await inputWith(marker(), marker()), await inputWith(marker(), marker())];
    const outputs = [];
    const run = async (...args) => outputs[outputs.push(await bed.fedkit(...args)) - 1].stdout;
    await run("plan", ...first);
    await run("apply", ...first, "--wait");
    expect(await run("plan", ...second)).toMatch(/\+ +kapp.k14s.io\/original: .*\(after\)/);
    await run("plan", ...second, "-o", "json");
    await run("apply", ...second, "--wait");
    expect(await run("rollout", "history", app.name, "-n", namespace, "--diff=1..2")).toContain("(before)");
    await run("plan", ...(await inputWith(marker(), { nested: marker() })));

    const subject = await create("paused", { metadata: { annotations: { old: marker() } } });
    await subject.propagated();
    await bed.succeed("suspend", "secret", "paused", "-n", namespace);
    const overrides = [override("a", { path: "/metadata/annotations/old", value: marker() })];
    await subject.patch({ spec: { overrides } });
    expect(await run("resume", "secret", "paused", "-n", namespace, "--yes")).toContain("(after)");
    await run("status", "secret", "paused", "-n", namespace, "-o", "json");
    await expectNoLeak(outputs);
  });

  it("stay out of the host's refusals that quote an annotation", async ({ skip }) => {
    skip(!(await bed.hasAdmissionPolicies()));
    const policy = `
kind: ValidatingAdmissionPolicy
apiVersion: admissionregistration.k8s.io/v1
metadata: { name: quoting }
spec:
  matchConstraints:
    objectSelector: { matchLabels: { quoted: "yes" } }
    resourceRules: [{ apiGroups: [types.kubefed.io], apiVersions: ["*"], resources: [federatedsecrets], operations: [CREATE, UPDATE] }]
  validations:
    - expression: "!has(object.metadata.finalizers)"
      messageExpression: "'saw ' + object.metadata.annotations.original"
---
kind: ValidatingAdmissionPolicyBinding
apiVersion: admissionregistration.k8s.io/v1
metadata: { name: quoting }
spec: { policyName: quoting, validationActions: [Deny] }`;
    await bed.kubectl("apply", "-f", await bed.file("policy.yaml", policy));
    const metadata = {
      namespace,
      name: "quoted",
      labels: { quoted: "yes" },
      annotations: { original: marker() },
    };
    const probe = { metadata: { ...metadata, finalizers: ["example.com/probe"] }, spec: {} };
    const tryCreate = () => bed.host.resource(secrets.federated).create(probe, { dryRun: true });
    await eventually(() => tryCreate().catch(({ message }) => message)).toContain(planted.at(-1));
    const subject = await bed.create(secrets, metadata, { template: {} });
    await bed.controller.printed(/denied request: saw \[redacted\]".*\n/);
    await subject.delete();
    await expectNoLeak();
  });

  it("stay out of cluster health, when they are credentials", async () => {
    const echo = createServer(({ headers }, response) =>
      response.writeHead(401).end(`Unknown ${headers.authorization}`),
    );
    await once(echo.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => echo.close().closeAllConnections());
    const address = `127.0.0.1:${echo.address().port}`;
    const clusters = {
      echoing: { token: marker(), spec: { apiEndpoint: `http://me:${marker()}@${address}` } },
      proxied: { token: marker(), spec: { proxyURL: `http://me:${marker()}@${address}` } },
      "bad-proxy": { token: marker(), spec: { proxyURL: `http://me:${marker()}/x@${address}:0:0` } },
      "bad-token": { token: `${marker()}\n${marker()}` },
    };
    for (const [name, { token, spec }] of Object.entries(clusters)) {
      const metadata = federation.systemRef(name);
      await bed.host.resource(builtInTypes.secrets).create({ metadata, stringData: { token } });
      const apiEndpoint = `https://${address}`;
      await federation.clusters.create({ metadata, spec: { apiEndpoint, secretRef: { name }, ...spec } });
      onTestFinished(() => federation.clusters.delete(metadata));
      await federation.waitForCluster(name, { ready: false });
    }
    await expectNoLeak();
  });
});

describe("a namespace's tenant", async () => {
  const [namespace, victim] = [await bed.namespace(), await bed.namespace()];
  const set = (path, value) => ({ overrides: [override("a", { op: "add", path, value })] });
  const byRule = (path, value) => ({
    overrideRules: [{ clusterSelector: {}, clusterOverrides: [{ op: "add", path, value }] }],
  });
  const inVictim = () => member.resource(configMaps.target).list({ namespace: victim });

  it("can't aim a copy at another namespace, name or kind", async () => {
    const role = { apiVersion: "rbac.authorization.k8s.io/v1", kind: "ClusterRole" };
    const corrected = [
      { template: { metadata: { namespace: victim, name: "other", generateName: "other-" } } },
      { template: { kind: "Secret" } },
    ];
    const refused = [
      { template: role },
      { template: { apiVersion: `v1/namespaces/${victim}` } },
      { template: { apiVersion: "/.." } },
      ...[set, byRule].flatMap((aim) => [
        aim("/metadata/namespace", victim),
        aim("ignored/metadata/namespace", victim),
        aim("/metadata/name", `../../${victim}/configmaps/other`),
        aim("/metadata", { namespace: victim, name: "other" }),
        aim("/kind", "Secret"),
        aim("/apiVersion", "apps/v1"),
      ]),
      { overrides: [override("a", { path: "", value: { ...role, metadata: { name: "other" } } })] },
    ];
    const before = await bed.memberWrites(namespaces);

    const create = (spec) => bed.create(configMaps, { namespace, name: bed.uniqueName() }, spec);
    for (const spec of corrected) {
      const subject = await create(spec);
      await subject.propagated();
      expect(await subject.copy("a")).toMatchObject({ kind: "ConfigMap", metadata: subject.ref });
    }
    for (const spec of refused) {
      const subject = await create(spec);
      await eventually(() => problemOf(subject)).toMatch(/^(ComputeResource|ApplyOverrides)Failed$/);
      expect(await subject.copy("a")).toBeUndefined();
    }
    expect([await inVictim(), await bed.memberWrites(namespaces)]).toEqual([[], before]);
    expect(await member.resource(secrets.target).list({ namespace })).toEqual([]);
    expect(await member.resource(builtInTypes.clusterRoles).find({ name: "other" })).toBeUndefined();
  });

  it("can't create, change or delete another namespace through a FederatedNamespace", async () => {
    const before = await bed.memberWrites(namespaces);
    const template = { metadata: { labels: { taken: "over" } } };
    for (const name of [victim, "unclaimed"]) {
      const subject = await bed.create(namespaces, { namespace, name }, { template });
      await eventually(async () => (await subject.get()).status?.observedGeneration).toBe(1);
      expect(conditionOf(await subject.get())?.status).not.toBe("True");
      await subject.place(on());
      await subject.delete();
      await subject.gone();
    }
    expect(await settled(() => bed.memberWrites(namespaces), 1000)).toBe(before);
  });
});
