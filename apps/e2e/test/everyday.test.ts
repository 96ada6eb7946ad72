// The commands that list, pause, resume and restart. Their rules are tested in apps/controller/src/host/rollouts.
import { defaultTypes } from "@fedkit/federation-client";
import { approveRollout, listRollouts, restartRollout, suspend } from "@fedkit/federation-client/admin";
import { KubeClient, builtInTypes, loadKubeConfig } from "@fedkit/kube-client";
import { describe, expect, it } from "vitest";
import { Run } from "../testbed/binary.js";
import { accountToken, hostKubeconfigWith } from "../testbed/logins.js";
import { comesToMatch } from "../testbed/observe.js";
import { gated, openApp, password, web } from "../testbed/release.js";
import { job, manifest } from "../testbed/samples.js";
import { Testbed, calmHealth } from "../testbed/testbed.js";

const bed = await Testbed.federated({ config: calmHealth });
await Promise.all(bed.members.map((name) => bed.fleet.cluster(name).addNode()));
await bed.federation.clusters.patch(bed.federation.systemRef("a"), {
  metadata: { labels: { ring: "canary" } },
});

const objects = (image) => [web(image), password("secret")];
async function installed(manifests = objects("web:1")) {
  const app = await openApp(bed, gated);
  await (await app.store(manifests)).waitUntilReady();
  return app;
}

/** The kubeconfig of someone whose only right is that role in the namespace. */
async function kubeconfigOf(role, namespace) {
  const token = await accountToken(bed.host, { namespace, name: role });
  await bed.host.resource(builtInTypes.roleBindings).create({
    metadata: { namespace, name: role },
    roleRef: { apiGroup: builtInTypes.roles.group, kind: "ClusterRole", name: role },
    subjects: [{ kind: "ServiceAccount", namespace, name: role }],
  });
  return bed.file("kubeconfig", await hostKubeconfigWith(bed, token));
}

const refusal = (words) => ({ code: 255, stderr: expect.stringContaining(words) });

describe.concurrent("with the controller running", () => {
  it("a pause outlasts an apply, fails its wait, shows in the list, and is no suspension", async () => {
    const app = await installed();
    const { namespace } = app;
    const resume = `fedkit rollout resume shop -n ${namespace}`;
    expect((await app.rollout("pause")).stdout).toContain(resume);
    const applied = await bed.fedkit(
      "apply",
      ...(await app.input(objects("web:2"))),
      "--wait",
      "--timeout=5s",
    );
    expect(applied).toMatchObject(refusal("It is paused, so revision 2 reaches no further cluster"));
    await app.reaches("Paused", 2);
    expect(await app.images()).toEqual(["web:1", "web:1"]);

    const env = { KUBECONFIG: await kubeconfigOf("fedkit-view", namespace) };
    expect((await new Run(["rollout", "list", "-n", namespace], { env }).ended).stdout).toMatch(
      RegExp(
        `^APP +READY +PHASE +PAUSED +REVISION +STAGE +WHY\nshop +no +Paused +yes +2 +canary +.*${resume}`,
      ),
    );
    expect(await bed.fedkit("resume", "app", "shop", "-n", namespace)).toMatchObject(refusal(resume));
    await expect(restartRollout(bed.host, app.query)).rejects.toThrow(
      "Revision 2 has yet to pass every stage",
    );
    expect((await app.rollout("resume")).stdout).toContain("is no longer paused");
    await app.reaches("AwaitingApproval", 2);

    await suspend(bed.host, { type: "app", ...app.query });
    expect(await app.rollout("resume")).toMatchObject(refusal(`fedkit resume app shop -n ${namespace}`));
  });

  it("a restart passes the stages with no hook, and neither it nor the same input changes an object", async () => {
    const metadata = { annotations: { "helm.sh/hook": "pre-upgrade" } };
    const input = [...objects("web:1"), manifest("Job", "migrate", { ...job(), metadata }, "batch/v1")];
    const app = await installed(input);
    const { namespace } = app;
    const stored = () => bed.federation.resource(defaultTypes.deployments).get({ namespace, name: "web" });
    const replicaSets = () =>
      Promise.all(
        bed.members.map(
          async (name) =>
            (await bed.clients[name].resource(builtInTypes.replicaSets).list({ namespace })).length,
        ),
      );
    const { generation } = (await stored()).metadata;
    expect((await app.rollout("restart", "--dry-run")).stdout).toMatch(
      /revision 2 passes through these stages:\n {2}1. canary: a\n {2}2. production: b; after an approval\n.* would be restarting the pods of Deployment \S+web/,
    );
    const team = new KubeClient(await loadKubeConfig({ path: await kubeconfigOf("fedkit-edit", namespace) }));
    const result = await restartRollout(team, app.query).finally(() => team.close());
    expect(result).toMatchObject({ revision: 2, workloads: [{ kind: "Deployment", name: "web" }] });
    await app.reaches("AwaitingApproval", 2);
    expect(await replicaSets()).toEqual([2, 1]);
    const { stdout } = await bed.fedkit("plan", ...(await app.input(input)));
    expect([stdout.includes("restarted-for"), stdout.includes("migrate")]).toEqual([true, false]);

    await approveRollout(bed.host, app.query);
    await (await app.store(input)).waitUntilReady();
    expect(await bed.fedkit("plan", ...(await app.input(input)))).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("this is revision 2 already"),
    });
    expect([await replicaSets(), (await stored()).metadata.generation]).toEqual([[2, 2], generation]);
    expect((await app.rollout("undo")).stdout).toContain("going back to revision 1");
    await comesToMatch(app.report, { revision: 1, ready: true });
  });

  it("a restart is refused for an app with no pods, and for one whose objects were undone", async () => {
    const app = await installed([password("first")]);
    await expect(restartRollout(bed.host, app.query)).rejects.toThrow("It has no Deployment");
    await app.store(objects("web:1"));
    await app.reaches("AwaitingApproval", 2);
    await app.rollout("undo");
    expect(await app.rollout("restart")).toMatchObject(refusal("a restart would send that out again"));
  });
});

it("the list calls no app ready while no controller vouches for that", async () => {
  const readiness = async () => (await listRollouts(bed.host)).apps.some(({ ready }) => ready);
  expect(await readiness()).toBe(true);
  await bed.stopController();
  expect(await readiness()).toBe(false);
  const { stdout, stderr } = await bed.fedkit("rollout", "list", "-A", "-o", "json");
  expect([JSON.parse(stdout).apps.length, stderr]).toEqual([
    3,
    expect.stringContaining("may be out of date"),
  ]);
});
