// The configuration in examples/gitops, with Argo CD's own command and a stand-in for the tools' server-side apply.
import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { builtInTypes, parseYaml } from "@fedkit/kube-client";
import { findProgram } from "@fedkit/local-clusters";
import { expect, it } from "vitest";
import { eventually } from "../testbed/observe.js";
import { Testbed, calmHealth } from "../testbed/testbed.js";

const examples = join(import.meta.dirname, "../../../examples");
const argocd = await findProgram("argocd", "argocd-cli=3.3.6");
const bed = await Testbed.federated({ config: calmHealth, members: ["a"] });
const kustomization = await readFile(join(examples, "gitops/kustomization.yaml"), "utf8");
const policy = await bed.file(
  "fedkit.yaml",
  "{app: {name: hello}, rules: [{match: {kind: Deployment}, replicas: {}, optional: true}]}",
);

/** The folder "fleet" of docs/gitops.md. */
async function fleetFolder(namespace, manifests) {
  const input = ["-f", await bed.file("app.yaml", manifests), "--policy", policy, "-n", namespace];
  const converted = await bed.succeed("federate", ...input, "--complete");
  return bed.folder({ "shop.yaml": converted, "kustomization.yaml": kustomization });
}

const sync = (folder) => bed.kubectl("apply", "--server-side", "--force-conflicts", "-k", folder);

/** Resolves with the object "hello" once its current generation has the condition. */
async function settled(namespace, kind, condition) {
  let object;
  await eventually(async () => {
    object = JSON.parse(await bed.kubectl("get", kind, "hello", "-n", namespace, "-o", "json"));
    return object.status?.observedGeneration === object.metadata.generation ? object.status.conditions : [];
  }).toContainEqual(expect.objectContaining(condition));
  return object;
}

async function healthOf(object) {
  const { stdout } = await promisify(execFile)(
    argocd,
    [
      ...["admin", "settings", "resource-overrides", "health"],
      await bed.file("object.json", JSON.stringify(object)),
      `--argocd-cm-path=${join(examples, "gitops/argocd-cm.yaml")}`,
    ],
    { env: { ...bed.env, HOME: await bed.folder() } },
  );
  return /^STATUS: (\w+)$/m.exec(stdout)?.[1];
}

const ready = { type: "Ready", status: "True" };
const configMap = (key) => `{apiVersion: v1, kind: ConfigMap, metadata: {name: hello}, data: {${key}: x}}`;

it("Argo CD's checks follow an app through a release, a suspension and a rollback", async () => {
  const namespace = bed.uniqueName();
  const bothOnce = (condition) =>
    Promise.all(["fleetapp", "federatedconfigmap"].map((kind) => settled(namespace, kind, condition)));
  const healthOfEach = (objects) => Promise.all(objects.map(healthOf));

  await sync(await fleetFolder(namespace, configMap("good")));
  const healthy = await bothOnce(ready);
  expect(await healthOfEach(healthy)).toEqual(["Healthy", "Healthy"]);

  // A dry run shows an edit as it is before the controller has seen it.
  const invalid = await fleetFolder(namespace, configMap("not a key"));
  const dryRun = await bed.kubectl("apply", "--server-side", "--dry-run=server", "-o=json", "-k", invalid);
  const unseen = JSON.parse(dryRun).items.filter(({ metadata }) => metadata.name === "hello");
  expect(unseen.map(({ status }) => status.conditions)).toEqual(
    healthy.map(() => expect.arrayContaining([expect.objectContaining(ready)])),
  );
  expect(await healthOfEach(unseen)).toEqual(["Progressing", "Progressing"]);

  await bed.succeed("suspend", "app", "hello", "-n", namespace);
  expect(await healthOfEach(await bothOnce({ reason: "Suspended" }))).toEqual(["Suspended", "Suspended"]);
  await bed.succeed("resume", "app", "hello", "-n", namespace, "--yes");

  await sync(invalid);
  expect(await healthOfEach(await bothOnce({ type: "Stalled" }))).toEqual(["Degraded", "Degraded"]);
});

it("a sync leaves the scheduler's fields and a suspension alone", async () => {
  const namespace = bed.uniqueName();
  const folder = await fleetFolder(namespace, await readFile(join(examples, "app/app.yaml"), "utf8"));
  await sync(folder);
  expect(await healthOf(await settled(namespace, "rsp", { type: "Scheduled", status: "True" }))).toBe(
    "Healthy",
  );
  await eventually(() =>
    bed.clients.a.resource(builtInTypes.deployments).find({ namespace, name: "hello" }),
  ).toMatchObject({ spec: { replicas: 4 } });
  // The member has no node, so the pods never run.
  expect(await healthOf(await settled(namespace, "fdeploy", { reason: "Unhealthy" }))).toBe("Progressing");

  await bed.succeed("suspend", "deployment", "hello", "-n", namespace);
  const { metadata, spec } = await settled(namespace, "fdeploy", { reason: "Suspended" });
  await sync(folder);
  expect(await settled(namespace, "fdeploy", { reason: "Suspended" })).toMatchObject({
    metadata: { generation: metadata.generation, annotations: metadata.annotations },
    spec,
  });
});

it("the kustomization keeps namespaces and types from being pruned, and nothing else", async () => {
  const role = "{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: reader}}";
  const objects = parseYaml(await bed.kubectl("kustomize", await fleetFolder("shop", role)));
  const kindsWith = (key) =>
    objects.flatMap(({ kind, metadata }) => (metadata.annotations?.[key] ? kind : [])).sort();
  const kept = ["CustomResourceDefinition", "FederatedNamespace", "FederatedTypeConfig", "Namespace"];
  expect(kindsWith("kustomize.toolkit.fluxcd.io/prune")).toEqual(kept);
  expect(kindsWith("argocd.argoproj.io/sync-options")).toEqual(kept);
});

it("an annotation that leaves the repository leaves the object, although the controller has written its status", async () => {
  const namespace = bed.uniqueName();
  const orphaned = configMap("good").replace("hello", 'hello, annotations: {kubefed.io/orphan: "true"}');
  await sync(await fleetFolder(namespace, orphaned));
  const before = await settled(namespace, "federatedconfigmap", ready);
  expect(before.metadata.annotations).toHaveProperty(["kubefed.io/orphan"]);

  await sync(await fleetFolder(namespace, configMap("good")));
  const after = await settled(namespace, "federatedconfigmap", ready);
  expect(after.metadata.annotations).not.toHaveProperty(["kubefed.io/orphan"]);
});
