import { KubeClient, customResourceDefinitions, isServed, loadKubeConfig } from "@fedkit/kube-client";
import { startFleet } from "@fedkit/local-clusters";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { servedVersions } from "../src/definitions.js";
import * as fixtures from "../src/index.js";

const { createCrd, deleteCrd, instanceOf, noxuCrd, randomCrd, typeOf } = fixtures;

let fleet, kube;
beforeAll(async () => {
  fleet = await startFleet({ clusters: 1, controllers: [] });
  kube = new KubeClient(await loadKubeConfig({ path: fleet.kubeconfigPath }));
});
afterAll(() => fleet?.stop());

async function define(crd, options?) {
  await createCrd(kube, crd, options);
  onTestFinished(() => deleteCrd(kube, crd));
  return kube.resource(typeOf(crd));
}

it.for([
  ["noxuCrd", "Namespaced", () => fixtures.noxuInstance("default", "one")],
  ["noxuCrd", "Cluster", () => fixtures.noxuInstance(undefined, "one")],
  ["noxu2Crd", "Namespaced", () => fixtures.noxu2Instance("default", "one")],
  ["curletCrd", "Cluster", () => fixtures.curletInstance(undefined, "one")],
  ["randomCrd", "Namespaced", (crd) => instanceOf(crd, "default", "one")],
])("%s, %s, can be watched at once, with no trace of the probe", async ([builder, scope, instanceFor]) => {
  const crd = fixtures[builder](scope);
  const objects = await define(crd);
  const { items, resourceVersion } = (await objects.pages().next()).value;
  expect(items).toEqual([]);
  await objects.create(instanceFor(crd));
  for (const from of [resourceVersion, "0"]) {
    const events = objects.watch({ resourceVersion: from });
    expect((await events.next()).value).toMatchObject({ type: "ADDED", object: instanceFor(crd) });
    await events.return();
  }
});

it("keeps the largest 64-bit integer through an update in another version", async () => {
  const crd = fixtures.multiVersionNoxuCrd();
  const { metadata } = await (await define(crd)).create(fixtures.noxuInstance("default", "large"));
  const newer = kube.resource(typeOf(crd, "v1beta2"));
  await newer.update(metadata, ({ content }) => (content.key = "changed"));
  expect((await newer.get(metadata)).num).toEqual({ num1: 9223372036854775807n, num2: 1000000 });
  expect(servedVersions(crd)).toEqual(["v1beta1", "v1beta2"]);
  expect(await isServed(kube, typeOf(crd, "v0"))).toBe(false);
});

it("reports a clash of names", async () => {
  await define(noxuCrd());
  await expect(createCrd(kube, fixtures.noxu2Crd())).rejects.toThrow(/NamesAccepted=False: .*already in use/);
  await deleteCrd(kube, fixtures.noxu2Crd());
});

it("takes a probe for a strict schema, and asks for one", async () => {
  const crd = randomCrd();
  crd.spec.versions[0].schema.openAPIV3Schema = {
    type: "object",
    required: ["size"],
    properties: { size: { type: "integer" } },
  };
  await expect(createCrd(kube, crd)).rejects.toThrow(/size: Required value.*"probe"/);
  await deleteCrd(kube, crd);
  expect(await (await define(crd, { probe: { size: 1 } })).list()).toEqual([]);
});

it("deletes a CRD whole, and only once", async () => {
  const crd = randomCrd();
  await createCrd(kube, crd, { primeWatches: false });
  await deleteCrd(kube, crd);
  expect(await isServed(kube, typeOf(crd))).toBe(false);
  expect(await kube.resource(customResourceDefinitions).find(crd.metadata)).toBeUndefined();
  await expect(deleteCrd(kube, crd)).rejects.toMatchObject({ code: 404 });
});

it("scales an object", async () => {
  const crd = fixtures.withScale(randomCrd());
  await expect(fixtures.scaleClient(kube, crd)).rejects.toThrow("Create the CRD first");
  const objects = await define(crd);
  const { metadata } = await objects.create({ ...instanceOf(crd, "default", "web"), spec: { replicas: 1 } });
  const scales = await fixtures.scaleClient(kube, crd);
  const scale = await scales.get(metadata);
  expect(scale).toMatchObject({ apiVersion: "autoscaling/v1", spec: { replicas: 1 } });
  await scales.update({ ...scale, spec: { replicas: 3 } });
  expect((await objects.get(metadata)).spec).toEqual({ replicas: 3 });
  await expect(scales.update(scale)).rejects.toMatchObject({ code: 409 });
});

it("gives a kind its regular English plural", () => {
  const plurals = ["Policy", "Gateway", "Ingress", "Patch", "Widget"].map(
    (kind) => typeOf(fixtures.crdNamed(kind)).plural,
  );
  expect(plurals).toEqual(["policies", "gateways", "ingresses", "patches", "widgets"]);
});
