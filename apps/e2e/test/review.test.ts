import { crdNamed } from "@fedkit/crd-fixtures";
import { defaultTypes } from "@fedkit/federation-client";
import { RefusalError, apply } from "@fedkit/federation-client/admin";
import { builtInTypeOf } from "@fedkit/federation-core/manifests";
import { builtInTypes } from "@fedkit/kube-client";
import { describe, expect, it } from "vitest";
import { entryOf, eventually } from "../testbed/observe.js";
import { planning } from "../testbed/planning.js";
import { manifest, on } from "../testbed/samples.js";
import { Subject, Testbed, calmHealth } from "../testbed/testbed.js";

const bed = await Testbed.federated({ config: calmHealth });
const { configMaps, namespaces } = defaultTypes;
const { input } = planning(bed);
const map = (name, body = {}) => manifest("ConfigMap", name, body);
const kept = { metadata: { annotations: { "helm.sh/resource-policy": "keep" } } };
const saying = (code, pattern) => ({ code, stderr: expect.stringMatching(pattern) });

function inNamespace(namespace) {
  const run =
    (command) =>
    async (objects, rules?, ...flags) =>
      bed.fedkit(command, ...(await input(objects, rules)), "-n", namespace, ...flags);
  const copies = async (cluster = "a") =>
    (await bed.clients[cluster].resource(configMaps.target).list({ namespace })).map(
      ({ metadata }) => metadata.name,
    );
  const subject = (name) => new Subject(bed, configMaps, { namespace, name });
  return { namespace, apply: run("apply"), plan: run("plan"), remove: run("delete"), copies, subject };
}

describe("before it writes, apply", () => {
  it("stops at a member's refusal, unless it is forced, and exits with 2 either way", async () => {
    const shop = inNamespace("refused");
    const objects = [map("good"), map("bad", { data: { "not a key": "" } })];
    const refusal = saying(2, /a refuses ConfigMap refused\/bad: .*not a key[^]*b refuses/);
    for (const flags of [[], ["--yes"]])
      expect(await shop.apply(objects, undefined, ...flags)).toMatchObject({ ...refusal, stdout: "" });
    expect(await shop.apply(objects, undefined, "--dry-run")).toMatchObject(refusal);
    await expect(apply(bed.host, { manifests: objects, namespace: "refused" })).rejects.toThrow(RefusalError);
    expect(await bed.host.resource(builtInTypes.namespaces).find({ name: "refused" })).toBeUndefined();

    expect(await shop.apply(objects, undefined, "--force")).toMatchObject(refusal);
    await shop.subject("good").propagated();
    await shop.subject("bad").delete();
  });

  it("names a member that lacks a type, and goes on past a copy that someone has opted out", async () => {
    const shop = inNamespace("lacking");
    await bed.addDnsEndpointCrd();
    const endpoint = manifest("DNSEndpoint", "x", {}, "externaldns.k8s.io/v1alpha1");
    expect(await shop.apply([endpoint])).toMatchObject(saying(2, /does not serve DNSEndpoint/));

    await shop.apply([map("held")], undefined, "--wait");
    await shop.subject("held").editCopy("a", { metadata: { labels: { "kubefed.io/managed": "false" } } });
    expect(await shop.apply([map("held", { data: { a: "1" } })])).toMatchObject(
      saying(0, /can't be written yet/),
    );
  });

  it("shows deletions, a policy that was left out, and a placement that selects nothing", async () => {
    const shop = inNamespace("slips");
    const set = ["--name=slips", "--prune", "--wait"];
    await shop.apply([map("one"), map("two")], [{ placement: on("a") }], ...set);
    const leftOut = /The set slips\/slips had a policy, and this time there is none/;
    expect(await shop.plan([map("one")], undefined, "--name=slips")).toMatchObject(saying(1, leftOut));

    const typo = [{ placement: { clusterSelector: { matchLabels: { teir: "x" } } } }];
    expect(await shop.apply([map("one")], typo)).toMatchObject({
      ...saying(
        255,
        /selects no cluster for FederatedConfigMap slips\/one[^]*deletes ConfigMap slips\/one from a[^]*--yes/,
      ),
      stdout: "",
    });
    expect(await shop.apply([map("one")], undefined, ...set)).toMatchObject({
      ...saying(255, RegExp(`${leftOut.source}[^]*--yes`)),
      stdout: "",
    });
    const { code, stderr } = await shop.apply([map("one")], undefined, ...set, "--yes");
    expect([code, stderr]).toEqual([0, expect.stringMatching(leftOut)]);
    expect(stderr).toContain("This deletes ConfigMap slips/two from a.");
  });

  it("reports every problem of the input, less those that a policy skips", async () => {
    const shop = inNamespace("problems");
    const odd = manifest("FederatedConfigMap", "odd", { spec: { placment: {} } }, "types.kubefed.io/v1beta1");
    const objects = [
      manifest("Wombat", "w", {}, "example.com/v1"),
      map("one"),
      map("one"),
      map("two", { data: { a: 1 } }),
      odd,
    ];
    const { code, stderr } = await shop.apply(objects);
    expect([code, ...stderr.trim().split("\n")]).toEqual([
      255,
      ...[/two.*data/, /no kind Wombat/, /one twice/, /placment/].map((text) => expect.stringMatching(text)),
    ]);
    expect(await shop.apply(objects.slice(0, 2), [{ match: { kind: "Wombat" }, skip: true }])).toMatchObject({
      code: 0,
    });
  });

  it("makes no copy again to get round a member's rule against updates", async ({ skip }) => {
    skip(!(await bed.hasAdmissionPolicies()));
    const shop = inNamespace("frozen");
    const admission = (kind) =>
      bed.clients.a.resource(builtInTypeOf("admissionregistration.k8s.io/v1", kind));
    const rule = {
      apiGroups: [""],
      apiVersions: ["v1"],
      operations: ["UPDATE"],
      resources: ["configmaps"],
      resourceNames: ["frozen"],
    };
    const metadata = { name: "freeze" };
    await admission("ValidatingAdmissionPolicy").create({
      metadata,
      spec: { matchConstraints: { resourceRules: [rule] }, validations: [{ expression: "false" }] },
    });
    await admission("ValidatingAdmissionPolicyBinding").create({
      metadata,
      spec: { policyName: "freeze", validationActions: ["Deny"] },
    });
    await shop.apply([map("frozen")], undefined, "--wait");
    const edit = [[map("frozen", { data: { a: "1" } })], [{ recreate: true }]];
    await eventually(() => shop.plan(...edit)).toMatchObject({ code: 2 });

    const before = await shop.subject("frozen").copy("a");
    await shop.apply(...edit, "--force");
    await eventually(async () => entryOf(await shop.subject("frozen").get(), "a").status).toBe(
      "UpdateFailed",
    );
    expect(await shop.subject("frozen").copy("a")).toEqual(before);
    await shop.subject("frozen").delete();
  });

  it("finds another group for a kind whose name is taken", async () => {
    const crd = crdNamed("Service");
    const service = manifest("Service", "custom", {}, `${crd.spec.group}/v1beta1`);
    const { apply } = inNamespace("clash");
    expect(await apply([crd, service], undefined, "--wait")).toMatchObject(
      saying(0, /federated in the group/),
    );
  });
});

describe("a set", () => {
  it("never prunes what Helm's annotation keeps, and says so", async () => {
    const shop = inNamespace("keeping");
    await shop.apply([map("data", kept), map("old"), map("app")], undefined, "--name=shop", "--wait");
    expect(await shop.apply([map("app")], undefined, "--name=shop", "--prune", "--wait")).toMatchObject(
      saying(0, /keeping\/data is kept/),
    );
    expect(await bed.fedkit("delete", "--name=shop", "-n", "keeping")).toMatchObject(
      saying(0, /keeping\/data is kept/),
    );
    expect(await shop.copies()).toEqual(["data"]);

    expect(await shop.remove([map("data")])).toMatchObject(saying(255, /--yes/));
    expect(await shop.remove([map("data")], undefined, "--yes")).toMatchObject({ code: 0 });
    expect(await shop.copies()).toEqual([]);
  });

  it("hands an object to another with no write to its copies", async () => {
    const shop = inNamespace("handing");
    await shop.apply([map("moved"), map("left")], undefined, "--name=old", "--wait");
    const before = await shop.subject("moved").copy("a");
    expect(await shop.apply([map("moved")], undefined, "--name=new")).toMatchObject(
      saying(255, /--take-over/),
    );
    expect(await shop.apply([map("moved")], undefined, "--name=new", "--take-over")).toMatchObject({
      code: 0,
    });
    await bed.succeed("delete", "--name=old", "-n", "handing");
    expect([await shop.copies(), await shop.subject("moved").copy("a")]).toEqual([["moved"], before]);
    expect(await shop.remove([map("moved")], undefined, "--name=old")).toMatchObject(
      saying(255, /not in the set/),
    );
  });

  it("asks before its namespace goes, and spares one that others still use", async () => {
    const shop = inNamespace("shared");
    const remove = (...flags) => bed.fedkit("delete", "--name=shop", "-n", "shared", ...flags);
    await shop.apply([manifest("Namespace", "shared"), map("ours")], undefined, "--name=shop", "--wait");
    expect(await remove()).toMatchObject({
      ...saying(255, /deletes Namespace shared from a, b, with all/),
      stdout: "",
    });
    expect(await remove("--dry-run")).toMatchObject({ code: 0 });

    await shop.apply([map("theirs")], undefined, "--wait");
    expect(await shop.copies()).toEqual(["ours", "theirs"]);
    expect(await remove("--yes")).toMatchObject(
      saying(0, /is kept, since it is still needed by .*shared\/theirs/),
    );
    expect(await shop.copies()).toEqual(["theirs"]);

    await shop.remove([map("theirs")]);
    await remove("--yes");
    expect(await bed.clients.b.resource(namespaces.target).find({ name: "shared" })).toBeUndefined();
    expect(await remove()).toMatchObject(saying(255, /There is no set shared\/shop/));
    expect(await remove("--ignore-not-found")).toMatchObject({ code: 0 });
  });
});
