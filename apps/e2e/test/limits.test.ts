// One object or one member can fail, but takes no other along.
import { once } from "node:events";
import { createServer } from "node:http";
import { Readable, pipeline } from "node:stream";
import { crdNamed, createCrd, typeOf } from "@fedkit/crd-fixtures";
import { defaultTypes, federatedTypeFor } from "@fedkit/federation-client";
import { readyCondition } from "@fedkit/federation-core/api";
import { parseJson } from "@fedkit/kube-client";
import { expect, it, onTestFinished } from "vitest";
import { conditionOf, entryOf, eventually } from "../testbed/observe.js";
import { on } from "../testbed/samples.js";
import { Testbed, calmHealth } from "../testbed/testbed.js";

const bed = await Testbed.federated({ members: ["a"], config: calmHealth });
const { federation } = bed;
const { configMaps } = defaultTypes;
const plain = { template: { data: { color: "red" } } };

async function expectOthersToWork(namespace) {
  const other = await bed.create(
    configMaps,
    { namespace, name: bed.uniqueName() },
    { ...plain, placement: on("a") },
  );
  await other.propagated();
}

it.for([
  [
    "nested 6,000 deep",
    1,
    parseJson(`{"n":1234567890123456,"list":${"[".repeat(6000)}${"]".repeat(6000)}}`),
    /256 levels/,
  ],
  ["of 330,000 empty maps", 2, { list: Array.from({ length: 330_000 }, () => ({})) }, /200,000 values/],
])("an object %s fails alone, keeps its copy and can be deleted", async ([, count, template, limit]) => {
  const namespace = await bed.namespace();
  const subject = await bed.create(configMaps, { namespace, name: "large" }, plain);
  await subject.propagated();
  await subject.patch({ spec: { template } });
  for (let index = 1; index < count; index++)
    await bed.create(configMaps, { namespace, name: `large-${index}` }, { template });
  await expectOthersToWork(namespace);
  await eventually(async () => conditionOf(await subject.get())).toMatchObject({
    reason: "TooLarge",
    message: expect.stringMatching(limit),
  });

  await bed.startController();
  await expectOthersToWork(namespace);
  expect((await subject.copy("a")).data).toEqual({ color: "red" });
  expect(await bed.fedkit("status", "-n", namespace)).toMatchObject({ stdout: expect.stringMatching(limit) });
  await bed.host.resource(configMaps.federated).deleteCollection({ namespace });
  await subject.gone();
  expect(await subject.copy("a")).toBeUndefined();
});

function* endless(start) {
  yield start;
  for (const piece = "x".repeat(2 ** 16); ;) yield piece;
}

it.for([
  ["probe's answer", /readyz/, ""],
  ["list", /configmaps(?!.*watch=true)/, '{"items":[{"data":"'],
  ["watch line", /configmaps.*watch=true/, '{"type":"ADDED","object":{"data":"'],
])("a member whose %s never ends fails alone", async ([what, path, start]) => {
  const namespace = await bed.namespace(on("a", "endless"));
  const server = createServer(({ url, method }, response) => {
    if (path.test(url) && method === "GET") pipeline(Readable.from(endless(start)), response, () => {});
    else if (url.includes("watch=true")) response.flushHeaders();
    else response.end(url === "/readyz" ? "ok" : '{"metadata":{"resourceVersion":"1"},"items":[]}');
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const ref = federation.systemRef("endless");
  onTestFinished(async () => {
    await federation.clusters.delete(ref);
    server.close().closeAllConnections();
  });
  const { secretRef } = (await federation.cluster("a")).spec;
  await federation.clusters.create({
    metadata: ref,
    spec: { apiEndpoint: `http://127.0.0.1:${server.address().port}`, secretRef },
  });

  const subject = await bed.create(configMaps, { namespace, name: "settings" }, plain);
  await eventually(async () => entryOf(await subject.get(), "endless")?.message).toMatch(/limit of \d+ MiB/);
  expect(readyCondition(await federation.cluster("endless")).status).toBe(
    what === "probe's answer" ? "False" : "True",
  );
  await expectOthersToWork(namespace);
});

it("cuts a status to fit beside a 1 MB object", async () => {
  const crd = crdNamed("Blob", "Cluster");
  const blobs = federatedTypeFor(typeOf(crd));
  for (const client of Object.values(bed.clients)) await createCrd(client, crd);
  await bed.succeed("enable", "blobs");
  await federation.typeConfigs.patch(federation.systemRef(blobs.name), {
    spec: { statusCollection: "Enabled" },
  });
  await bed.configureForTest({
    featureGates: [{ name: "RawResourceStatusCollection", configuration: "Enabled" }],
  });

  // An override for another cluster makes the object large, and not its copy.
  const overrides = [{ clusterName: "other", clusterOverrides: [{ path: "/spec", value: "x".repeat(1e6) }] }];
  const subject = await bed.create(
    blobs,
    { name: "large" },
    { template: { status: { log: "y".repeat(400_000) } }, overrides },
  );
  await subject.propagated();
  await eventually(async () => entryOf(await subject.get(), "a").message).toMatch(/remoteStatus is left out/);
  await subject.patch({ spec: { overrides: null } });
  await eventually(async () => entryOf(await subject.get(), "a").remoteStatus?.log.length).toBe(400_000);
});
