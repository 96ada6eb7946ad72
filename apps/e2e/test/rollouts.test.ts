// What needs real servers and controllers. The rules of a rollout are tested row by row in apps/controller/src/rollouts.
import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { defaultTypes } from "@fedkit/federation-client";
import {
  approveRollout,
  deleteApplied,
  resume,
  retryRollout,
  suspend,
} from "@fedkit/federation-client/admin";
import { builtInTypes, formatYaml } from "@fedkit/kube-client";
import { defaultControllers } from "@fedkit/local-clusters";
import { describe, expect, it } from "vitest";
import { Run } from "../testbed/binary.js";
import { helmFor } from "../testbed/helm.js";
import { comesToMatch, stays } from "../testbed/observe.js";
import { badImage, canary, gated, openApp, password, production, web } from "../testbed/release.js";
import { job, manifest } from "../testbed/samples.js";
import { Testbed, calmHealth } from "../testbed/testbed.js";

const bed = await Testbed.federated({
  agents: ["b"],
  config: calmHealth,
  controllers: defaultControllers,
});
const [canaryNode] = await Promise.all(bed.members.map((name) => bed.fleet.cluster(name).addNode()));
await bed.federation.clusters.patch(bed.federation.systemRef("a"), {
  metadata: { labels: { ring: "canary" } },
});
const { configMaps, deployments, jobs, secrets } = builtInTypes;

describe.concurrent("with the controller running", () => {
  it("plans, applies, draws, approves, compares and undoes a release", async () => {
    const app = await openApp(bed, { ...gated, restartOnConfigChange: true });
    await (await app.store([web("web:1"), password("first-secret")])).waitUntilReady();
    const input = await app.input([web("web:1"), password("second-secret")]);
    expect(await bed.fedkit("plan", ...input)).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(
        /restarted-for[^]*revision 2 passes through these stages:\n {2}1. canary: a\n {2}2. production: b; after an approval/,
      ),
    });

    const applying = new Run(["apply", ...input, "--wait"], { env: bed.env });
    await applying.printed(/FleetApp \S+ Revision 2 in stage production waits for an approval/);
    expect((await app.rollout("status")).stdout).toMatch(
      /AwaitingApproval[^]*\ncanary +Passed +- +a +2 +Healthy\nproduction +AwaitingApproval +Required +b +1 +Healthy\n[^]*rollout approve shop/,
    );
    const replicaSets = (member) =>
      bed.clients[member].resource(builtInTypes.replicaSets).list({ namespace: app.namespace });
    expect([(await replicaSets("a")).length, (await replicaSets("b")).length]).toEqual([2, 1]);
    expect(await app.rollout("approve", "--revision=1")).toMatchObject({
      code: 255,
      stderr: expect.stringContaining("not 1"),
    });
    expect((await app.rollout("approve")).code).toBe(0);
    expect(await applying.ended).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("Everything is ready"),
    });
    expect(await bed.fedkit("plan", ...input)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("no rollout starts"),
    });

    const { stdout } = await app.rollout("history", "--diff", "1..2");
    expect(stdout).toMatch(/update Secret[^]*- +password: .*\*\*\*[^]*restart Deployment/);
    expect(stdout).not.toMatch(/-secret/);
    expect((await app.rollout("undo")).stdout).toMatch(/going back to revision 1/);
    expect(await app.rollout("status", "--watch")).toMatchObject({
      code: 255,
      stdout: expect.stringMatching(/RolledBack[^]*was undone/),
    });
    expect((await app.copies(secrets, "db")).map(({ data }) => atob(data.password))).toEqual([
      "first-secret",
      "first-secret",
    ]);
    expect(await bed.fedkit("plan", ...input)).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/no rollout starts.*was undone/),
    });
    expect((await app.rollout("history")).stdout).toMatch(
      /\n1 .* Complete +2 +admin\n2 .* Undone +0 +admin\n/,
    );
  });

  it("rolls back a bad image while a tool keeps applying it, and production gets no write", async () => {
    const app = await openApp(bed, { stages: [canary, production] });
    await (await app.store([web("web:1"), password("first-secret")])).waitUntilReady();
    const before = await app.productionWrites();
    const policy = await bed.file(
      "fedkit.yaml",
      formatYaml({ app: { name: "shop", rollout: { stages: [canary, production], deadline: "8s" } } }),
    );
    const manifests = await bed.file(
      "app.yaml",
      [web(badImage), password("second-secret")].map(formatYaml).join("---\n"),
    );
    const output = await bed.file(
      "out.yaml",
      await bed.succeed("federate", "-f", manifests, "--policy", policy),
    );
    const applyAgain = async () => {
      await bed.kubectl("apply", "--server-side", "--force-conflicts", "-n", app.namespace, "-f", output);
      return app.report();
    };
    await comesToMatch(applyAgain, { phase: "RolledBack", failed: true }, 1000);
    const { rollout, message } = await app.report();
    expect(message).toMatch(
      /Revision 2 did not turn healthy within the deadline in a \(stage canary\).*Deployment/,
    );
    await applyAgain();
    await stays(
      async () => [(await app.report()).rollout, await app.images()],
      [rollout, ["web:1", "web:1"]],
    );
    expect(await app.productionWrites()).toEqual(before);
    await expect(
      bed.kubectl("wait", "--for=condition=Ready", "fleetapp/shop", "-n", app.namespace, "--timeout=0"),
    ).rejects.toThrow();
  });

  it("runs Helm's hooks around the rest in each cluster, and fails helm --wait with a hook", async () => {
    const app = await openApp(bed);
    const hook = (name, events) =>
      manifest("Job", name, { ...job(), metadata: { annotations: { "helm.sh/hook": events } } }, "batch/v1");
    const objects = [
      web("{{ .Values.image }}"),
      hook("migrate", "pre-install,pre-upgrade"),
      hook("smoke", "post-upgrade"),
    ];
    const folder = await bed.folder({
      "chart/Chart.yaml": "{ apiVersion: v2, name: shop, version: 1.0.0 }",
      "chart/templates/all.yaml": objects.map(formatYaml).join("---\n"),
      "fedkit.yaml": formatYaml({
        app: { name: "shop", rollout: { stages: [canary, production] } },
        rules: [{ hooks: "Members" }],
      }),
    });
    const helm = await helmFor(bed);
    await bed.succeed("helm-plugin", join(folder, "plugin"));
    await helm("plugin", "install", join(folder, "plugin"));
    const renderer = ["--post-renderer=fedkit", `--post-renderer-args=--policy=${folder}/fedkit.yaml`];
    const release = (image) =>
      helm(
        "upgrade",
        "--install",
        "shop",
        `${folder}/chart`,
        "-n",
        app.namespace,
        ...renderer,
        "--wait",
        `--set=image=${image}`,
      ).then(
        () => "ready",
        (error) => error.message,
      );
    /** Waits until the Job runs, checks the images meanwhile, and ends it as its controller would. */
    async function finish(member, name, images, type = "Complete") {
      const [resource, ref] = [bed.clients[member].resource(jobs), { namespace: app.namespace, name }];
      await comesToMatch(async () => JSON.stringify((await resource.find(ref))?.status), "{}");
      expect(await app.images()).toEqual(images);
      const now = new Date().toISOString();
      const conditions = [type === "Failed" ? "FailureTarget" : "SuccessCriteriaMet", type].map((each) => ({
        type: each,
        status: "True",
      }));
      const status = { startTime: now, conditions, ...(type === "Complete" && { completionTime: now }) };
      await resource.patch(ref, { status }, { subresource: "status" });
    }

    const install = release("web:1");
    await finish("a", "migrate", [undefined, undefined]);
    await comesToMatch(app.images, ["web:1", undefined]);
    await finish("b", "migrate", ["web:1", undefined]);
    expect([await install, await app.copies(jobs, "smoke")]).toEqual(["ready", [undefined, undefined]]);

    const upgrade = release("web:2");
    await finish("a", "migrate", ["web:1", "web:1"]);
    await finish("a", "smoke", ["web:2", "web:1"], "Failed");
    expect(await upgrade).toMatch(/FleetApp.*Failed/);
    expect([await app.images(), (await app.report()).message]).toEqual([
      ["web:1", "web:1"],
      expect.stringMatching(/Job \S+smoke/),
    ]);

    await retryRollout(bed.host, app.query);
    await finish("a", "migrate", ["web:1", "web:1"]);
    await finish("a", "smoke", ["web:2", "web:1"]);
    await finish("b", "migrate", ["web:2", "web:1"]);
    await finish("b", "smoke", ["web:2", "web:2"]);
    await app.reaches("Complete", 2);
    await helm("uninstall", "shop", "-n", app.namespace, "--wait");
    expect(await app.images()).toEqual([undefined, undefined]);
  });

  it("takes back a pruned object whose deletion still waits, and deletes a whole app at once", async () => {
    const app = await openApp(bed, gated);
    await (await app.store([web("web:1"), password("first-secret")])).waitUntilReady();
    const before = await app.productionWrites();
    await app.store([web("web:1")], { prune: true });
    await app.reaches("AwaitingApproval", 2);
    expect((await app.copies(secrets, "db")).map(Boolean)).toEqual([false, true]);
    await (await app.store([web("web:1"), password("first-secret")], { prune: true })).waitUntilReady();
    expect([(await app.copies(secrets, "db")).map(Boolean), await app.productionWrites()]).toEqual([
      [true, true],
      before,
    ]);

    const withoutPolicy = (await app.input([web("web:2")])).toSpliced(
      0,
      4,
      "-f",
      await bed.file("app.yaml", formatYaml(web("web:2"))),
    );
    expect(await bed.fedkit("apply", ...withoutPolicy, "--prune")).toMatchObject({
      code: 255,
      stderr: expect.stringMatching(/every cluster at once[^]*--yes/),
    });
    await deleteApplied(bed.host, app.query);
    expect(await app.images()).toEqual([undefined, undefined]);
  });

  it("makes no revision of an apply that stopped halfway, until it is run again", async () => {
    const app = await openApp(bed);
    await bed.federation.apps.create({ metadata: app.query, spec: {} });
    const mapsWith = (mark) =>
      [...Array(40).keys()].map((index) =>
        manifest("ConfigMap", `map-${index}`, {
          metadata: { labels: { "fedkit.io/app": "shop" } },
          data: { mark },
        }),
      );
    const stop = new AbortController();
    const onChange = ({ type }) => type.kind === "FederatedConfigMap" && stop.abort();
    await expect(
      app.store(mapsWith("1"), { policy: undefined, signal: stop.signal, onChange }),
    ).rejects.toThrow();
    await comesToMatch(app.report, { message: expect.stringContaining("run it again") });
    await stays(async () => (await app.report()).revision, undefined, 3000);
    await (await app.store(mapsWith("1"), { policy: undefined })).waitUntilReady();
    expect((await app.report()).history).toMatchObject([{ revision: 1, objects: 40 }]);
  });

  it("completes an app that is applied without a pause, and suspends and resumes it", async () => {
    const app = await openApp(bed);
    const storeAgain = () => app.store([password("first-secret")]).then(app.report);
    await comesToMatch(storeAgain, { ready: true });
    const subject = { ...app.query, type: "app" };
    await suspend(bed.host, subject);
    await bed.clients.b
      .resource(secrets)
      .patch({ ...app.query, name: "db" }, { stringData: { password: "by hand" } });
    await app.reaches("Suspended", 1);
    let shown;
    await resume(bed.host, { ...subject, review: (clusters) => Boolean((shown = clusters)) });
    expect(shown).toMatchObject([{ name: "b", changes: [{ action: "update", kind: "Secret" }] }]);
    await comesToMatch(
      async () => (await app.copies(secrets, "db")).map(({ data }) => atob(data.password)),
      ["first-secret", "first-secret"],
    );
  });

  it.for([
    [{ stages: [canary, canary] }, /two stages have the same name/],
    [{ stages: [{ ...canary, soak: 10 }] }, /soak.*must be of type string/],
    [{ stages: [{ ...canary, soak: "10" }] }, /soak.*should match/],
    [{ stages: [{ ...canary, maxConcurrency: 0 }] }, /maxConcurrency/],
    [{ stages: [{ name: "canary" }] }, /clusterSelector: Required/],
    [{ deadline: "0s" }, /longer than 0s/],
    [{ onFailure: "rollback" }, /"Rollback", "Pause"/],
  ])("has the CRD refuse %j", ([rollout, message]) =>
    expect(
      bed.federation.apps.create({ metadata: { namespace: "default", name: "shop" }, spec: { rollout } }),
    ).rejects.toThrow(message),
  );

  it("names a misspelt field in status, where the server would have dropped it", async () => {
    const app = await openApp(bed);
    const stages = [{ name: "canary", clusterSelector: { matchLabel: { ring: "canary" } } }];
    await bed.federation.apps.create({ metadata: app.query, spec: { rollout: { stages } } });
    await comesToMatch(app.report, {
      failed: true,
      reason: "InvalidSpec",
      message: expect.stringContaining('"matchLabel"'),
    });
  });
});

it("carries on after a kill with an app larger than one etcd value, and refuses the way back to KubeFed meanwhile", async () => {
  const app = await openApp(bed, gated);
  const blobs = [0, 1, 2, 3].map((index) =>
    manifest("ConfigMap", `blob-${index}`, { data: { blob: randomBytes(450_000).toString("base64") } }),
  );
  await (await app.store([...blobs, web("web:1"), password("first-secret")])).waitUntilReady();
  await app.store([...blobs, web("web:2"), password("second-secret")]);
  await app.reaches("AwaitingApproval", 2);
  expect(await bed.fedkit("rollback", "--yes")).toMatchObject({
    code: 255,
    stdout: expect.stringContaining(`FleetApp ${app.namespace}/shop: Its rollout is not complete`),
    stderr: expect.stringContaining("fedkit rollout undo"),
  });
  expect(JSON.stringify(await bed.federation.apps.get(app.query)) + bed.controller.stdout).not.toMatch(
    /-secret/,
  );

  await bed.configure({ leaderElect: { leaseDuration: "3s", renewDeadline: "2s", retryPeriod: "200ms" } });
  await bed.controller.stop("SIGKILL");
  bed.controller = undefined;
  await bed.clients.b.resource(deployments).delete({ ...app.query, name: "web" });
  await bed.clients.b.resource(configMaps).delete({ ...app.query, name: "blob-3" });
  await bed.startController();
  await comesToMatch(app.images, ["web:2", "web:1"]);
  await approveRollout(bed.host, app.query);
  await app.reaches("Complete", 2);
  expect((await app.copies(defaultTypes.configMaps.target, "blob-3")).map(({ data }) => data)).toEqual([
    blobs[3].data,
    blobs[3].data,
  ]);
});

it("takes the approval of a stage whose turn has come, while a lapse in the canary holds it up", async () => {
  const app = await openApp(bed, gated);
  await (await app.store([web("web:1"), password("first-secret")])).waitUntilReady();
  canaryNode.allowStarts(0);
  await app.store([web("web:2"), password("first-secret")]);
  await app.reaches("Progressing", 2);
  await expect(approveRollout(bed.host, app.query)).rejects.toThrow("pass --stage production");
  canaryNode.allowStarts(Infinity);
  await app.reaches("AwaitingApproval", 2);

  canaryNode.allowStarts(0);
  await bed.clients.a.resource(deployments).delete({ ...app.query, name: "web" });
  await app.reaches("Progressing", 2);
  expect(await approveRollout(bed.host, app.query)).toMatchObject({
    stage: "production",
    warnings: [expect.stringMatching(/can't start yet.*stage canary is not healthy/)],
  });
  await comesToMatch(app.images, ["web:2", "web:1"]);
  canaryNode.allowStarts(Infinity);
  await app.reaches("Complete", 2);
});

it.each([
  [["rollout", "status", "nope"], /no app default\/nope/],
  [["rollout", "history", "nope", "--diff", "2"], /two revisions/],
  [["rollout", "undo", "nope", "--to-revision=last"], /number of a revision/],
  [["rollback", "shop", "-n", "shop"], /back to KubeFed.*"fedkit rollout undo APP"/],
  [["return-to-kubefed", "shop"], /back to KubeFed/],
])("refuses %j", async (args, message) => {
  expect(await bed.fedkit(...args)).toMatchObject({
    code: 255,
    stdout: "",
    stderr: expect.stringMatching(message),
  });
});
