// Checks that run a Job, with Kubernetes's own Job controller. No container runs, so the tests end the pods.
import { setTeam, tryChecks } from "@fedkit/federation-client/admin";
import { builtInTypes } from "@fedkit/kube-client";
import { defaultControllers } from "@fedkit/local-clusters";
import { describe, expect, it } from "vitest";
import { comesToMatch } from "../testbed/observe.js";
import { badImage, canary, openApp, password, production, web } from "../testbed/release.js";
import { Testbed, calmHealth } from "../testbed/testbed.js";

const bed = await Testbed.federated({ config: calmHealth, controllers: [...defaultControllers, "job"] });
await Promise.all(bed.members.map((name) => bed.fleet.cluster(name).addNode()));
await bed.federation.clusters.patch(bed.federation.systemRef("a"), {
  metadata: { labels: { ring: "canary" } },
});
const [jobs, pods] = [builtInTypes.jobs, builtInTypes.pods].map((type) => bed.clients.a.resource(type));

const smoke = (name, container, spec) => ({
  name,
  interval: "1s",
  failureLimit: 2,
  job: { spec: { template: { spec: { containers: [{ image: "smoke:1", ...container }] } }, ...spec } },
});

async function installed(...checks) {
  const app = await openApp(bed, { stages: [{ ...canary, checks }, production] });
  const { namespace } = app;
  const release = (image) => app.store([web(image), password("secret")]);
  await (await release("web:1")).waitUntilReady();
  /** Ends the checks' running pods as a kubelet would, and then reports on the app. */
  async function reportAfterExit(exitCode) {
    const running = { namespace, labelSelector: "job-name", fieldSelector: "status.phase=Running" };
    for (const { metadata, spec } of await pods.list(running)) {
      const [{ name, image }] = spec.containers;
      const containerStatuses = [{ name, image, state: { terminated: { exitCode } } }];
      const status = { phase: exitCode ? "Failed" : "Succeeded", conditions: [], containerStatuses };
      await pods.patch(metadata, { status }, { subresource: "status" });
    }
    return app.report();
  }
  return { ...app, release, reportAfterExit, jobs: () => jobs.list({ namespace }) };
}

describe.concurrent("a Job check", () => {
  it("stops a release if its Jobs fail, keeps the last for its logs, and passes one if they succeed", async () => {
    const app = await installed(smoke("smoke", { args: ["${fedkit.cluster.labels.ring}"] }));
    const before = await app.productionWrites();
    await app.release("web:2");
    await comesToMatch(() => app.reportAfterExit(7), { phase: "RolledBack", reason: "CheckFailed" });
    expect(await app.productionWrites()).toEqual(before);
    const [kept, ...others] = await app.jobs();
    expect([kept.spec.template.spec.containers[0].args, others]).toEqual([["canary"], []]);
    expect((await app.rollout("status")).stdout).toMatch(
      RegExp(`kubectl logs -n ${app.namespace} job/${kept.metadata.name}".*exited with code 7`),
    );

    await app.release("web:3");
    await comesToMatch(() => app.reportAfterExit(0), { phase: "Complete", revision: 3, ready: true });
    expect((await app.jobs()).map(({ metadata }) => metadata.uid)).toEqual([kept.metadata.uid]);
  });

  it("is unknown, with the cause, if its Job is refused, can't start or does not end", async () => {
    const account = {
      template: { spec: { serviceAccountName: "nobody", containers: [{ image: "smoke:1" }] } },
    };
    const app = await installed(
      smoke("misspelt", { comand: ["true"] }),
      smoke("image", { image: badImage }),
      smoke("account", {}, account),
      smoke("endless", {}, { activeDeadlineSeconds: 2 }),
    );
    const { results } = await tryChecks(bed.host, app.query);
    expect(
      Object.fromEntries(results.map(({ name, result, message }) => [name, `${result}: ${message}`])),
    ).toEqual({
      misspelt: expect.stringMatching(/^Unknown: Its Job can't be created: .*unknown field.*comand/),
      image: expect.stringMatching(/^Unknown: Its Job can't start: .*can't pull image registry.invalid/),
      account: expect.stringMatching(/^Unknown: Its Job can't start: .*"nobody" not found/),
      endless: "Unknown: Its Job has not ended within 2 s",
    });
    expect(await app.jobs()).toEqual([]);
    await comesToMatch(() => pods.list({ namespace: app.namespace, labelSelector: "job-name" }), []);
  });

  it("is unknown, and not bad, if its pod is deleted", async () => {
    const app = await installed(smoke("smoke"));
    const running = () =>
      pods.list({
        namespace: app.namespace,
        labelSelector: "job-name",
        fieldSelector: "status.phase=Running",
      });
    const tried = tryChecks(bed.host, app.query);
    await comesToMatch(running, [{}]);
    for (const { metadata } of await running()) await pods.delete(metadata);
    expect((await tried).results).toMatchObject([
      { result: "Unknown", message: "Its Job's pod was evicted or deleted before it had ended" },
    ]);
    expect(await app.jobs()).toEqual([]);
  });

  it("holds a team's release until the team's account may run Jobs", async () => {
    const app = await installed(smoke("smoke"));
    const { namespace } = app;
    const rules = [{ apiGroups: ["", "apps"], resources: ["deployments", "secrets"], verbs: ["*"] }];
    for (const member of bed.members)
      await bed.clients[member]
        .resource(builtInTypes.clusterRoles)
        .create({ metadata: { name: "no-jobs" }, rules });
    await setTeam(bed.host, { namespace, serviceAccount: "deployer", clusterRole: "no-jobs" });
    await app.release("web:2");
    const message = expect.stringMatching(
      /can't be created: .*serviceaccount:.*:deployer" cannot create resource "jobs"/,
    );
    await comesToMatch(app.report, { reason: "Checking", checks: [{ result: "Unknown", message }] });
    expect([await app.images(), await app.jobs()]).toEqual([["web:2", "web:1"], []]);

    await setTeam(bed.host, { namespace, clusterRole: "edit" });
    await comesToMatch(() => app.reportAfterExit(0), { phase: "Complete", revision: 2 });
    expect(await app.jobs()).toEqual([]);
  });

  it("is refused by apply if its spec is plainly wrong", async () => {
    const wrong = async (check) => {
      const app = await openApp(bed, { stages: [{ ...canary, checks: [check] }] });
      return (await bed.fedkit("apply", ...(await app.input([web("web:1")])))).stderr;
    };
    expect(await wrong(smoke("smoke", { image: undefined }))).toMatch(/fedkit\.yaml.*each with an image/);
    expect(await wrong(smoke("smoke", { args: "-f" }))).toMatch(/In Job smoke, .*args must be a list/);
  });
});
