import { builtInTypes, parseYaml } from "@fedkit/kube-client";
import { expect, it } from "vitest";
import { Run } from "../testbed/binary.js";
import { eventually } from "../testbed/observe.js";
import { Testbed, calmHealth } from "../testbed/testbed.js";

const bed = await Testbed.federated({ config: calmHealth, members: ["a"] });
const offline = (args, input) =>
  new Run(args, { input, env: { KUBECONFIG: "missing", PATH: bed.fleet.binDir } }).ended;

const mice = { group: "example.com", version: "v1", kind: "Mouse", plural: "mice", namespaced: true };
const schema =
  "{openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {replicas: {type: integer}}}}}}";
const app = await bed.folder({
  "kustomization.yaml": "resources: [app.yaml, crd.yaml]",
  "app.yaml": `
apiVersion: example.com/v1
kind: Mouse
metadata: {name: field}
spec: {replicas: 2}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: reader}
rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]
`,
  "crd.yaml": `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: mice.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Mouse, plural: mice, shortNames: [ms]}
  versions:
    - {name: v1beta1, served: true, storage: true, schema: ${schema}}
    - {name: v1, served: true, storage: false, schema: ${schema}}
`,
});

it("--complete prints all that kubectl needs to bring an app to a member of a new host", async () => {
  const { code, stdout, stderr } = await offline(["federate", "-k", app, "-n", "shop", "--complete"]);
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  const apply = ["apply", "--server-side", "-f", await bed.file("fleet.yaml", stdout)];
  // kubectl looks up every kind before its first write, so the new types' objects take a second run.
  await expect(bed.kubectl(...apply)).rejects.toThrow(/no matches for kind "FederatedMouse"/);
  await bed.kubectl("wait", "--for=condition=Established", "crd", "--all");
  await eventually(() => bed.kubectl(...apply).catch(String)).toMatch(/^namespace\/shop /);

  const inMember = (type, name) => bed.clients.a.resource(type).find({ namespace: "shop", name });
  await eventually(() => inMember(builtInTypes.roles, "reader")).toMatchObject({
    rules: [{ verbs: ["get"] }],
  });
  await eventually(() => inMember(mice, "field")).toMatchObject({ spec: { replicas: 2 } });
});

it("--complete prints the types that enable would make", async () => {
  const source = await bed.folder({
    "more.yaml": `
{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: a}}
---
{apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler, metadata: {name: a}}`,
  });
  const { stdout, stderr } = await offline([
    "federate",
    "-f",
    source,
    "-f",
    `${app}/app.yaml`,
    "-f",
    `${app}/crd.yaml`,
    "--complete",
  ]);
  expect(stderr).toBe("");
  const printed = parseYaml(stdout);
  // "enable" reads a custom type from a cluster that serves it.
  await bed.kubectl("apply", "--context=a", "--server-side", "-f", `${app}/crd.yaml`);
  await bed.kubectl("wait", "--context=a", "--for=condition=Established", "crd/mice.example.com");
  for (const type of ["statefulsets", "hpa", "roles", "crd", "mice"]) {
    const [config, crd] = parseYaml(
      await bed.succeed("enable", type, "--host-cluster-context=a", "-o", "yaml"),
    );
    config.metadata.namespace = "kube-federation-system";
    expect(printed).toEqual(expect.arrayContaining([config, crd]));
  }
});

it("plan takes a kustomization", async () => {
  const folder = await bed.folder({ "kustomization.yaml": "configMapGenerator: [{name: settings}]" });
  const env = { ...bed.env, PATH: bed.fleet.binDir };
  expect(await new Run(["plan", "-k", folder], { env }).ended).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("settings-"),
  });
});

it("federate reports a bad policy and every bad value together, and prints nothing", async () => {
  const input =
    '{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: "4", paused: 1}}';
  const policy = await bed.file("policy.yaml", "rules: [{placment: {}}]");
  for (const [flags, message] of [
    [[], /spec.replicas[^]*spec.paused/],
    [["--policy", policy], /placment[^]*spec.replicas[^]*spec.paused/],
  ]) {
    expect(await offline(["federate", "-f", "-", ...flags], input)).toEqual({
      code: 255,
      stdout: "",
      stderr: expect.stringMatching(message),
    });
  }
});

it("federate warns of an unknown field, and converts it", async () => {
  const input = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, Data: {}}";
  expect(await offline(["federate", "-f", "-"], input)).toEqual({
    code: 0,
    stdout: expect.stringContaining("Data: {}"),
    stderr: expect.stringMatching(/warning: .*Did you mean data\?/),
  });
});
