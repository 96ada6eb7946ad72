import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { defaultTypes, isClusterReady } from "@fedkit/federation-client";
import { readMemberCredential } from "@fedkit/federation-client/internal";
import { defaultSystemNamespace } from "@fedkit/federation-core/api";
import { KubeClient, builtInTypes } from "@fedkit/kube-client";
import { describe, expect, it, onTestFinished } from "vitest";
import { conditionOf, entryOf, eventually } from "../testbed/observe.js";
import { Testbed } from "../testbed/testbed.js";

const bed = await Testbed.federated();
const { federation, clients } = bed;
const namespace = await bed.namespace();
const inSystem = (name) => ({ namespace: defaultSystemNamespace, name });
const withoutWarning = { code: 0, stdout: expect.stringContaining("Done on the host"), stderr: "" };

async function propagated() {
  const subject = await bed.create(
    defaultTypes.configMaps,
    { namespace, name: bed.uniqueName() },
    { template: {} },
  );
  await subject.propagated();
  return subject;
}

async function whatJoinMade(name) {
  const lists = await Promise.all([
    bed.host.resource(builtInTypes.secrets).list(),
    ...["secrets", "serviceAccounts", "clusterRoles", "clusterRoleBindings"].map((type) =>
      clients[name].resource(builtInTypes[type]).list(),
    ),
  ]);
  return lists.flat().filter(({ metadata }) => RegExp(`\\b${name}-(host|credentials)`).test(metadata.name));
}

describe("join", () => {
  it("rotates the token, and the old one stops working", async () => {
    const { server, certificateAuthority: ca } = bed.fleet.cluster("a");
    const { token } = await readMemberCredential(bed.host, await federation.cluster("a"));
    const old = new KubeClient({
      server,
      credentials: () => ({ ca, headers: { authorization: `Bearer ${token}` } }),
    });
    await old.request({ path: "/api" });
    await bed.succeed("join", "a", "--rotate-token");
    await eventually(() => old.request({ path: "/api" }).catch(({ code }) => code)).toBe(401);
    await (await propagated()).matching("a");
  });

  it("binds a narrower role, which a plain repeat does not widen", async () => {
    const role = async () =>
      (
        await clients.a
          .resource(builtInTypes.clusterRoleBindings)
          .get({ name: "kubefed-controller-manager:a-host" })
      ).roleRef.name;
    await bed.succeed("join", "a", "--cluster-role", "edit");
    await bed.succeed("join", "a");
    expect(await role()).toBe("edit");
    await bed.succeed("join", "a", "--error_on_existing=false");
    expect(await role()).toBe("kubefed-controller-manager:a-host");
  });
});

it("reaches a member through its proxyURL, with only the named TLS check off", async () => {
  const { port } = new URL(bed.fleet.cluster("b").server);
  const proxy = createServer().on("connect", (_, client) => {
    const upstream = connect(port, "127.0.0.1");
    for (const socket of [client, upstream])
      socket.on("error", () => {}).on("close", () => [client, upstream].forEach((end) => end.destroy()));
    client.write("HTTP/1.1 200 OK\r\n\r\n");
    client.pipe(upstream).pipe(client);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  const { spec } = await federation.cluster("b");
  const set = (change) => federation.clusters.patch(inSystem("b"), { spec: change });
  onTestFinished(async () => {
    await set({ ...spec, disabledTLSValidations: null });
    proxy.close();
  });
  const fails = (pattern) =>
    eventually(async () => JSON.stringify((await federation.cluster("b")).status)).toMatch(pattern);

  await set({ apiEndpoint: "member.invalid", proxyURL: `http://127.0.0.1:${proxy.address().port}` });
  await fails(/altnames/);
  await set({
    disabledTLSValidations: ["SubjectName"],
    caBundle: (await federation.cluster("a")).spec.caBundle,
  });
  await fails(/self.signed|unable to verify/);
  await set({ caBundle: spec.caBundle });
  await eventually(async () => isClusterReady(await federation.cluster("b"))).toBe(true);
  await (await propagated()).matching("b");
});

describe("unjoin", () => {
  it("leaves the copies and someone's ConfigMap, and an immediate rejoin works", async () => {
    const subject = await propagated();
    const theirs = await clients.b.resource(builtInTypes.configMaps).create({ metadata: inSystem("theirs") });
    expect(await bed.succeed("unjoin", "b", "--dry-run")).toContain(
      "kubefedcluster.core.kubefed.io/b deleted",
    );
    expect(await whatJoinMade("b")).toHaveLength(5);

    expect(await bed.fedkit("unjoin", "b")).toEqual(withoutWarning);
    expect(await whatJoinMade("b")).toEqual([]);
    expect(await clients.b.resource(builtInTypes.configMaps).get(theirs.metadata)).toEqual(theirs);
    await eventually(async () => entryOf(await subject.get(), "b")).toBeUndefined();
    const { uid } = (await clients.b.resource(builtInTypes.configMaps).get(subject.ref)).metadata;
    expect((await bed.controller.get("/metrics")).body).not.toContain('cluster="b"');

    await bed.succeed("join", "b");
    await eventually(async () => entryOf(await subject.get(), "b")).toEqual({ name: "b" });
    expect((await subject.copy("b")).metadata.uid).toBe(uid);
  });

  it("with --force releases an object that a lost member holds, and a repeat finishes the job", async () => {
    const subject = await propagated();
    await bed.fleet.cluster("a").stop();
    await federation.waitForCluster("a", { ready: false });
    await subject.delete();
    await eventually(async () => conditionOf(await subject.get()).message).toMatch(/\ba\b/);
    await eventually(async () => entryOf(await subject.get(), "a")).toMatchObject({
      status: "ClusterNotReady",
    });
    expect(await bed.fedkit("unjoin", "a")).toMatchObject({
      code: 255,
      stderr: expect.stringContaining("--force"),
    });
    expect(await bed.fedkit("unjoin", "a", "--force")).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("keeps its service account"),
    });
    await subject.gone();

    await bed.fleet.cluster("a").start();
    await bed.succeed("unjoin", "a");
    expect(await whatJoinMade("a")).toEqual([]);
    expect(
      await clients.a.resource(builtInTypes.namespaces).find({ name: defaultSystemNamespace }),
    ).toBeUndefined();
  });
});

describe("disable", () => {
  it("keeps the copies, and offers to release the finalizers", async () => {
    const subject = await propagated();
    expect(await bed.fedkit("disable", "cm", "--delete-crd")).toMatchObject({
      code: 255,
      stderr: expect.stringContaining("Delete them first"),
    });
    await bed.succeed("disable", "cm", "--dry-run");
    expect((await federation.typeConfigs.get(inSystem("configmaps"))).spec.propagation).toBe("Enabled");

    expect(await bed.fedkit("disable", "cm")).toMatchObject({
      code: 0,
      stdout: expect.stringContaining(
        `is stopped\nfederatedtypeconfig "${defaultSystemNamespace}/configmaps" deleted\n`,
      ),
      stderr: expect.stringContaining("--release-finalizers"),
    });
    await subject.delete();
    await bed.succeed("disable", "cm", "--release-finalizers");
    await subject.gone();
    expect(await subject.copy("b")).toBeDefined();
  });

  it("deletes an empty type's CRD, with the controller down too, and can be repeated", async () => {
    await bed.stopController();
    expect(await bed.fedkit("disable", "jobs.batch", "--delete-crd")).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('customresourcedefinition "federatedjobs.types.kubefed.io" deleted'),
      stderr: expect.stringContaining("may be down"),
    });
    expect(await federation.typeConfigs.find(inSystem("jobs.batch"))).toBeUndefined();
    await bed.succeed("disable", "jobs.batch", "--delete-crd");
  });
});
