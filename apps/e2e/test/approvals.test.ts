// Who did what, with users of different rights on a host that enforces fedkit's admission policies.
import {
  apply,
  approveRollout,
  approveSettings,
  install,
  overrideRollout,
  pauseRollout,
  restartRollout,
  resumeRollout,
  retryRollout,
  signRollout,
  undoRollout,
} from "@fedkit/federation-client/admin";
import { defaultTypes } from "@fedkit/federation-client";
import { KubeClient, builtInTypes, formatYaml, loadKubeConfig } from "@fedkit/kube-client";
import { afterAll, describe, expect, it } from "vitest";
import { Run } from "../testbed/binary.js";
import { accountToken, hostKubeconfigWith } from "../testbed/logins.js";
import { comesToMatch, eventually } from "../testbed/observe.js";
import { manifest, workload } from "../testbed/samples.js";
import { Testbed, calmHealth } from "../testbed/testbed.js";

const bed = await Testbed.federated({ config: calmHealth });
const { host, federation, clients } = bed;
const { admissionPolicies, admissionPolicyBindings, clusterRoles, configMaps, roleBindings } = builtInTypes;
const namespace = "shop";
const signatures = "fedkit.io/signatures";
await Promise.all(bed.members.map((name) => bed.fleet.cluster(name).addNode()));
await federation.clusters.patch(federation.systemRef("a"), { metadata: { labels: { ring: "canary" } } });
await bed.succeed("team", "set", namespace, "--service-account=deployer", "--cluster-role=admin");

async function userWith(name, role) {
  const token = await accountToken(host, { namespace, name });
  await host.resource(roleBindings).create({
    metadata: { namespace, name },
    roleRef: { apiGroup: clusterRoles.group, kind: "ClusterRole", name: role },
    subjects: [{ kind: "ServiceAccount", namespace, name }],
  });
  const path = await bed.file("kubeconfig", await hostKubeconfigWith(bed, token));
  const client = new KubeClient(await loadKubeConfig({ path }));
  afterAll(() => client.close());
  return {
    client,
    name: `system:serviceaccount:${namespace}:${name}`,
    apps: client.resource(federation.apps.type),
    fedkit: (...args) => new Run([...args, "-n", namespace], { env: { KUBECONFIG: path } }).ended,
  };
}

const alice = await userWith("alice", "fedkit-edit");
const bob = await userWith("bob", "fedkit-edit");
const carol = await userWith("carol", "fedkit-approve");

const canary = { name: "canary", clusterSelector: { matchLabels: { ring: "canary" } } };
const production = { name: "production", clusterSelector: {}, independentApproval: true };
const succeeds = ({ code, stdout, stderr }) => (expect(code, stdout + stderr).toBe(0), stdout);
const annotating = (annotations) => ({ metadata: { annotations } });

/** An app with a ConfigMap of its name. */
function appNamed(name, stages) {
  const ref = { namespace, name };
  const read = () => federation.apps.get(ref);
  const status = async () => (await read()).status;
  const policyWith = (own = stages) => ({ app: { name, rollout: { stages: own } }, rules: [] });
  const config = (mark) => manifest("ConfigMap", name, { data: { mark } });
  return {
    ref,
    read,
    status,
    config,
    policyWith,
    apply: (user, mark, { more = [], stages: own, ...options } = {}) =>
      apply(user.client, {
        ...ref,
        manifests: [config(mark), ...more],
        policy: policyWith(own),
        prune: true,
        ...options,
      }),
    edit: (user, mark) =>
      user.client
        .resource(defaultTypes.configMaps.federated)
        .patch(ref, { spec: { template: { data: { mark } } } }),
    inProduction: async () => (await clients.b.resource(configMaps).get(ref)).data.mark,
    reaches: (revision, reason) =>
      comesToMatch(async () => {
        const { revision, phase, conditions } = await status();
        return [revision, conditions?.[0].reason ?? phase];
      }, [revision, reason]),
    /** Each as the action and the last part of the user's name. */
    async log(revision) {
      const { actions = [] } = (await status()).history.find((item) => item.revision === revision);
      return actions.map(({ action, user = "?", refusal }) =>
        [action, user.split(":").at(-1), ...(refusal ? ["refused"] : [])].join(" "),
      );
    },
  };
}

const hasPolicies = await bed.hasAdmissionPolicies();

describe.runIf(hasPolicies).concurrent("with the policy", () => {
  it("records who made, approved, undid, retried, paused and restarted", async () => {
    const app = appNamed("story", [canary, production]);
    const web = manifest("Deployment", "story", workload("story", { replicas: 2 }), "apps/v1");
    const secret = (key) => manifest("Secret", "story", { stringData: { key } });
    const pruned = manifest("ConfigMap", "pruned", { data: {} });
    const policy = { ...app.policyWith(), rules: [{ match: { kind: "Deployment" }, replicas: {} }] };
    await app.apply(alice, "1", { more: [web, secret("one"), pruned], policy });
    await app.reaches(1, "Complete");

    const objects = [app.config("2"), { ...web, spec: { ...web.spec, minReadySeconds: 0 } }, secret("two")];
    const input = [
      ...["-f", await bed.file("app.yaml", objects.map(formatYaml).join("---\n"))],
      ...["--policy", await bed.file("fedkit.yaml", formatYaml(policy)), "--name=story", "--prune", "--yes"],
    ];
    succeeds(await alice.fedkit("apply", ...input, "--message=Second\ttry", "--commit=4f2a91c"));
    await app.reaches(2, "AwaitingApproval");
    expect((await app.status()).review).toEqual({ authors: [alice.name] });
    const before = (await app.read()).metadata.annotations[signatures];
    const again = await app.apply(bob, "2", { more: objects.slice(1), policy, message: "Mine" });
    expect(again.changes.filter(({ action }) => action === "created" || action === "updated")).toEqual([]);
    expect((await app.read()).metadata.annotations[signatures]).toBe(before);

    await expect(approveRollout(alice.client, app.ref)).rejects.toThrow("are an author of the change");
    succeeds(await carol.fedkit("rollout", "approve", "story", "--message=Looks right"));
    await app.reaches(2, "Complete");
    expect(JSON.stringify(await clients.b.resource(configMaps).get(app.ref))).not.toMatch(/alice|4f2a91c/);

    await undoRollout(bob.client, app.ref);
    await retryRollout(bob.client, app.ref);
    await app.reaches(2, "AwaitingApproval");
    await approveRollout(bob.client, app.ref);
    await app.reaches(2, "Complete");
    await pauseRollout(alice.client, app.ref);
    await resumeRollout(bob.client, app.ref);
    await restartRollout(bob.client, app.ref);
    await app.reaches(3, "AwaitingApproval");
    await expect(approveRollout(bob.client, app.ref)).rejects.toThrow("are an author of the change");
    expect([await app.log(1), await app.log(2), await app.log(3)]).toEqual([
      ["Made alice"],
      [
        "Made alice",
        "Approved carol",
        "Undid bob",
        "Retried bob",
        "Approved bob",
        "Paused alice",
        "Resumed bob",
      ],
      ["Made bob"],
    ]);
    const history = succeeds(await carol.fedkit("rollout", "history", "story"));
    expect(history).toMatch(
      / 2 +\S+:alice +Made +4f2a91c +Second\?try\n.* 2 +\S+:carol +Approved for stage production +- +Looks right\n/,
    );
  });

  it("fails closed for an edit or an approval that has no name", async () => {
    const app = appNamed("plain", [canary, production]);
    await app.apply(alice, "1");
    await app.reaches(1, "Complete");
    await app.edit(bob, "2");
    await app.reaches(2, "AuthorUnknown");
    await expect(approveRollout(carol.client, app.ref)).rejects.toThrow(
      '"fedkit rollout sign plain -n shop"',
    );
    await expect(signRollout(carol.client, app.ref)).rejects.toThrow("change nothing else");
    succeeds(await bob.fedkit("rollout", "sign", "plain"));
    await bob.apps.patch(
      app.ref,
      annotating({ "fedkit.io/approved": `${(await app.status()).rollout}/production` }),
    );
    await comesToMatch(() => app.log(2), ["Made ?", "Signed bob", "Approved ? refused"]);
    expect(await app.inProduction()).toBe("1");
    await approveRollout(alice.client, app.ref);
    await comesToMatch(app.inProduction, "2");
  });

  it("refuses another's name, lets a backup be restored, and lets an approver edit nothing", async () => {
    const app = appNamed("guarded", [canary, { ...production, independentApproval: false, approval: true }]);
    await app.apply(alice, "1");
    await app.reaches(1, "Complete");
    const backup = await app.read();
    const { uid, generation } = backup.metadata;
    const line = (at, user) => [uid, at, user.name, "approved", '{"values":[]}'].join("\t");
    for (const forged of [line(generation, carol), line(generation + 1, bob), line(generation + 1, carol)])
      await expect(bob.apps.patch(app.ref, annotating({ [signatures]: forged }))).rejects.toThrow(
        "your own name",
      );

    const owner = { apiVersion: "v1", kind: "ConfigMap", name: "gone", uid };
    for (const patch of [
      { spec: { rollout: null } },
      { spec: null },
      { metadata: { labels: { team: "other" } } },
      { metadata: { finalizers: ["example.com/stay"] } },
      { metadata: { ownerReferences: [owner] } },
      { metadata: { annotations: null } },
      annotating({ "fedkit.io/undo": "1-abc/1" }),
    ])
      await expect(carol.apps.patch(app.ref, patch), JSON.stringify(patch)).rejects.toThrow(
        "change nothing else",
      );

    await app.apply(bob, "2");
    await app.reaches(2, "AwaitingApproval");
    const { spec, metadata } = await app.read();
    await bob.apps.patch(app.ref, annotating(backup.metadata.annotations));
    await bob.apps.delete(app.ref);
    await bob.apps.create({ metadata: { ...app.ref, annotations: metadata.annotations }, spec });
    await app.reaches(2, "AwaitingApproval");
    await carol.apps.patch(
      app.ref,
      annotating({ "fedkit.io/approved": `${(await app.status()).rollout}/production` }),
    );
    await app.reaches(2, "Complete");
    expect(await app.log(2)).toEqual(["Made bob", "Approved ?"]);
  });

  it("holds weaker settings until someone else approves them", async () => {
    const app = appNamed("terms", [canary, production]);
    await app.apply(alice, "1");
    await app.reaches(1, "Complete");
    const { warnings } = await app.apply(alice, "2", { stages: [canary] });
    expect(warnings.join()).toContain("The stages are canary, in place of canary, production");
    await app.reaches(2, "AwaitingApproval");
    const { id, ...held } = (await app.status()).heldSettings;
    expect(held).toEqual({ authors: [alice.name], changes: [expect.stringContaining("The stages are")] });
    await expect(approveSettings(alice.client, { ...app.ref, id })).rejects.toThrow("are an author");
    await expect(approveSettings(carol.client, { ...app.ref, id: "other" })).rejects.toThrow(`the ID ${id}`);
    expect(await app.inProduction()).toBe("1");
    succeeds(await carol.fedkit("rollout", "approve", "terms", `--settings=${id}`));
    await app.reaches(2, "Complete");
    expect([...(await app.log(1)), ...(await app.log(2))]).toEqual([
      "Made alice",
      "ChangedSettings alice",
      "Made alice",
      "ApprovedSettings carol",
    ]);
  });

  it("overrides a window on the record", async () => {
    const hour = (offset) => `${String((new Date().getUTCHours() + offset) % 24).padStart(2, "0")}:00`;
    const windows = [{ from: hour(6), to: hour(7), timeZone: "UTC" }];
    const app = appNamed("late", [canary, { name: "production", clusterSelector: {}, windows }]);
    await app.apply(alice, "1");
    await app.reaches(1, "Complete");
    await expect(overrideRollout(alice.client, app.ref)).rejects.toThrow("no stage waits for a window");
    await app.apply(alice, "2");
    await app.reaches(2, "AwaitingWindow");
    expect(succeeds(await alice.fedkit("rollout", "override", "late", "--message=Hotfix"))).toContain(
      "free to update stage production outside its windows",
    );
    await app.reaches(2, "Complete");
    expect((await app.status()).history.at(-1).actions.at(-1)).toMatchObject({
      action: "OverrodeWindow",
      stage: "production",
      user: alice.name,
      message: "Hotfix",
    });
  });
});

it.runIf(hasPolicies)("lets only an administrator lift a freeze", async () => {
  const app = appNamed("late", [{ name: "all", clusterSelector: {} }]);
  const freezing = (freezes) =>
    federation.configs.patch(federation.systemRef("kubefed"), { spec: { freezes } });
  await freezing([{ from: "2000-01-01T00:00:00Z", to: "2100-01-01T00:00:00Z" }]);
  await app.apply(alice, "3");
  await app.reaches(3, "Frozen");
  await expect(overrideRollout(host, app.ref)).rejects.toThrow("pass --freeze");
  await expect(overrideRollout(alice.client, { ...app.ref, freeze: true })).rejects.toThrow("KubeFedConfig");
  const lift = annotating({ "fedkit.io/approved": `${(await app.status()).rollout}/all:freeze` });
  await expect(alice.apps.patch(app.ref, lift)).rejects.toThrow("can lift a freeze");
  await expect(alice.apps.create({ metadata: { ...app.ref, ...lift.metadata } })).rejects.toThrow(
    "can lift a freeze",
  );
  await overrideRollout(host, { ...app.ref, freeze: true });
  await app.reaches(3, "Complete");
  expect((await app.log(3)).at(-1)).toMatch(/^OverrodeFreeze \w/);
  await freezing(null);
  await app.apply(alice, "4");
});

it.runIf(hasPolicies)(
  "fails closed and takes the approvers' role away when the policy is deleted, until an install",
  async () => {
    const app = appNamed("plain", [canary, production]);
    await app.apply(alice, "3");
    await app.reaches(3, "AwaitingApproval");
    const ref = { name: "fedkit-signatures" };
    await host.resource(admissionPolicies).delete(ref);
    await eventually(() => host.resource(clusterRoles).find({ name: "fedkit-approve" })).toBeUndefined();
    expect(await host.resource(admissionPolicyBindings).find(ref)).toBeUndefined();
    const probe = [app.ref, { status: { phase: "PolicyProbe" } }, { subresource: "status", dryRun: true }];
    await eventually(() => federation.apps.patch(...probe).catch(() => undefined)).toBeDefined();
    await expect(approveRollout(bob.client, app.ref)).rejects.toThrow(
      "does not enforce the admission policy",
    );
    await app.reaches(3, "PolicyMissing");
    expect(await app.inProduction()).toBe("2");

    await install(host);
    expect((await install(host)).changes.filter(({ action }) => action !== "unchanged")).toEqual([]);
    await approveRollout(carol.client, app.ref);
    await app.reaches(3, "Complete");
    expect(await app.log(3)).toEqual(["Made alice", "Approved bob refused", "Approved carol"]);
  },
);

it.skipIf(hasPolicies)("fails closed on a host that has no admission policies", async () => {
  const app = appNamed("old", [canary, production]);
  await app.apply(alice, "1");
  await app.reaches(1, "Complete");
  await app.apply(alice, "2");
  await app.reaches(2, "PolicyMissing");
  await expect(approveRollout(bob.client, app.ref)).rejects.toThrow("does not enforce the admission policy");
  await expect(carol.apps.patch(app.ref, { spec: null })).rejects.toThrow("cannot patch");
  expect(succeeds(await carol.fedkit("rollout", "history", "old"))).toContain("alice (unverified)");
  expect(await app.inProduction()).toBe("1");
});

it.runIf(hasPolicies)("takes the approvers' role away when only the binding is deleted", async () => {
  await host.resource(admissionPolicyBindings).delete({ name: "fedkit-signatures" });
  await eventually(() => host.resource(clusterRoles).find({ name: "fedkit-approve" })).toBeUndefined();
  const app = appNamed("plain", [canary, production]);
  await app.apply(alice, "4");
  await app.reaches(4, "PolicyMissing");
});
