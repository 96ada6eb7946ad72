import { startFleet } from "@fedkit/local-clusters";
import { CoreV1Api } from "@kubernetes/client-node";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import {
  KubeClient,
  WatchCache,
  builtInTypes,
  customResourceDefinitions,
  discover,
  findResource,
  isAlreadyExists,
  isConflict,
  isNotFound,
  loadKubeConfig,
  waitUntilServed,
} from "../src/index.js";
import { configMaps, relayTo, runCache } from "./servers.js";

let fleet, cluster, kube, maps;
beforeAll(async () => {
  fleet = await startFleet({ clusters: 1, controllers: [] });
  [cluster] = fleet.clusters;
  kube = new KubeClient(await loadKubeConfig({ path: fleet.kubeconfigPath }));
  maps = kube.resource(configMaps);
});
afterAll(() => fleet?.stop());

const ref = (name) => ({ namespace: "default", name });
const create = (name, labels) => maps.create({ metadata: { ...ref(name), labels } });
const eventually = (read) => expect.poll(read, { timeout: 60_000 });

async function define(group, names) {
  const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
  const versions = ["v1beta1", "v1"].map((name) => ({ name, served: true, storage: name === "v1", schema }));
  const name = `${names.plural}.${group}`;
  await kube
    .resource(customResourceDefinitions)
    .create({ metadata: { name }, spec: { group, scope: "Cluster", names, versions } });
  await waitUntilServed(kube, name);
}

it("takes a local cluster as it is, and lists each built-in type as the server does", async () => {
  const discovery = await discover(new KubeClient(cluster));
  // Admission policies reached v1 in Kubernetes 1.30.
  const { admissionPolicies, admissionPolicyBindings, ...everywhere } = builtInTypes;
  for (const type of Object.values(everywhere))
    expect(findResource(discovery, type.plural, type)).toMatchObject(type);
});

it("writes the object that an edit returns", async () => {
  await create("returned");
  await maps.update(ref("returned"), (object) => ({ ...object, data: { a: "1" } }));
  expect((await maps.get(ref("returned"))).data).toEqual({ a: "1" });
});

it("recognises the errors of client-node too", async () => {
  const api = (await loadKubeConfig({ path: fleet.kubeconfigPath })).makeApiClient(CoreV1Api);
  const body = { metadata: { name: "theirs", resourceVersion: "1" } };
  await create("theirs");
  const calls = [
    () => api.readNamespacedConfigMap(ref("absent")),
    () => api.createNamespacedConfigMap({ namespace: "default", body: { metadata: { name: "theirs" } } }),
    () => api.replaceNamespacedConfigMap({ ...ref("theirs"), body }),
  ];
  const tests = [isNotFound, isAlreadyExists, isConflict];
  for (const [index, call] of calls.entries()) {
    const error = await call().catch((cause) => cause);
    expect(tests.filter((test) => test(error))).toEqual([tests[index]]);
  }
});

it.for([{ group: "absent.test" }, { plural: "absents" }])(
  "names the kind that is not served: %j",
  async (change) => {
    const absent = kube.resource({ ...configMaps, kind: "Absent", ...change });
    const calls = [
      absent.list(),
      absent.get(ref("a")),
      absent.create({ metadata: ref("a") }),
      absent.delete(ref("a")),
    ];
    for (const { reason } of await Promise.allSettled(calls)) {
      expect(reason.message).toMatch(/does not serve the kind Absent \(.*v1\)\. Install its CRD/);
      expect(isNotFound(reason)).toBe(true);
    }
  },
);

it("gives typed errors with the server's words", async () => {
  await create("twice");
  expect(isAlreadyExists(await create("twice").catch((error) => error))).toBe(true);
  expect(await maps.find(ref("absent"))).toBeUndefined();
  await expect(create("Bad_Name")).rejects.toMatchObject({ code: 422, reason: "Invalid" });
  await expect(maps.delete(ref("twice"), { preconditions: { uid: "other" } })).rejects.toMatchObject({
    reason: "Conflict",
  });
});

it("loses no concurrent update, and skips an empty one", async () => {
  await create("counter", { count: "0" });
  const increment = () =>
    maps.update(ref("counter"), ({ metadata }) => (metadata.labels.count = `${+metadata.labels.count + 1}`));
  await Promise.all(Array.from({ length: 5 }, increment));
  expect((await maps.update(ref("counter"), () => {})).metadata.labels).toEqual({ count: "5" });
});

it("stores nothing on a dry run", async () => {
  await create("kept");
  await maps.delete(ref("kept"), { dryRun: true });
  await maps.create({ metadata: ref("imagined") }, { dryRun: true });
  expect([!!(await maps.find(ref("kept"))), !!(await maps.find(ref("imagined")))]).toEqual([true, false]);
});

it("discovers types by any of their names, and keeps their data exact", async () => {
  await define("a.test", { kind: "Widget", plural: "widgets", shortNames: ["wd"] });
  await define("b.test", { kind: "Widget", plural: "widgets" });
  await expect(define("a.test", { kind: "Other", plural: "others", shortNames: ["wd"] })).rejects.toThrow(
    "NamesAccepted",
  );

  const discovery = await discover(kube);
  expect(findResource(discovery, "events").group).toBe("");
  expect(findResource(discovery, "Deployment").subresources).toContain("scale");
  expect(findResource(discovery, "wd").version).toBe("v1");
  expect(() => findResource(discovery, "widget")).toThrow(/ambiguous.*widgets\.a\.test/);
  expect(() => findResource(discovery, "wd", { version: "v9" })).toThrow("Choose one of: v1, v1beta1.");
  expect(() => findResource(discovery, "gadget")).toThrow('no type "gadget"');

  const widgets = kube.resource(findResource(discovery, "widgets.a.test", { version: "v1beta1" }));
  const spec = { big: 9223372036854775807n, at: "2024-01-31T00:00:00Z", from: [{}] };
  await widgets.create({ metadata: { name: "exact" }, spec });
  expect((await widgets.list())[0].spec).toEqual(spec);
});

describe("a watch cache", () => {
  async function watching(group, options = {}, resource = maps) {
    const changes = [];
    const onChange = ({ key, object, previous }) =>
      changes.push(`${object ? (previous ? "~" : "+") : "-"}${key.split("/")[1]}`);
    const cache = new WatchCache(resource, {
      labelSelector: { matchLabels: { group } },
      onChange,
      ...options,
    });
    await runCache(cache);
    return { cache, changes };
  }

  it("lists in pages and then follows changes", async () => {
    for (const name of ["p1", "p2", "p3"]) await create(name, { group: "paged" });
    const { cache, changes } = await watching("paged", { pageSize: 2 });
    expect(cache.get(ref("p3"))).toMatchObject({ apiVersion: "v1", kind: "ConfigMap" });
    cache.remember(await maps.patch(ref("p1"), { data: { a: "1" } }));
    await maps.patch(ref("p2"), { metadata: { labels: null } });
    await maps.delete(ref("p3"));
    await eventually(() => changes).toEqual(["+p1", "+p2", "+p3", "~p1", "-p2", "-p3"]);
  });

  it("replaces a connection that has gone silent, and misses nothing", async () => {
    const relay = await relayTo(cluster.server);
    const resource = new KubeClient({ credentials: cluster.credentials, server: relay.server }).resource(
      configMaps,
    );
    const { changes } = await watching("silent", { watchTimeoutMs: 1000 }, resource);
    await create("s1", { group: "silent" });
    await eventually(() => changes).toEqual(["+s1"]);
    relay.silence();
    await create("s2", { group: "silent" });
    await maps.delete(ref("s1"));
    await eventually(() => changes).toEqual(["+s1", "+s2", "-s1"]);
  });

  it("reports what vanished while the server restarted and its history was compacted", async () => {
    const relay = await relayTo(cluster.server);
    const resource = new KubeClient({ credentials: cluster.credentials, server: relay.server }).resource(
      configMaps,
    );
    const { cache, changes } = await watching("restart", { watchTimeoutMs: 4000 }, resource);
    for (const name of ["r1", "r2"]) await create(name, { group: "restart" });
    await eventually(() => changes).toHaveLength(2);
    relay.silence();
    await maps.delete(ref("r1"));
    await cluster.stop();
    await fleet.compactStorage();
    await eventually(() => cache.error?.name).toBe("ConnectionError");
    await cluster.start();
    await eventually(() => changes).toEqual(["+r1", "+r2", "-r1"]);
    await eventually(() => cache.error).toBeUndefined();
  });
});
