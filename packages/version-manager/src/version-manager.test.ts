import { KubeClient, customResourceDefinitions, loadKubeConfig, waitUntilServed } from "@fedkit/kube-client";
import { startFleet } from "@fedkit/local-clusters";
import { afterAll, beforeAll, beforeEach, describe, expect, it, vi } from "vitest";
import { VersionManager, clusterPropagatedVersions, propagatedVersions, versionCrds } from "./index.js";

let fleet, kube;
beforeAll(async () => {
  fleet = await startFleet({ clusters: 1 });
  kube = new KubeClient(await loadKubeConfig({ path: fleet.kubeconfigPath }));
  for (const crd of versionCrds()) await kube.resource(customResourceDefinitions).create(crd);
  for (const crd of versionCrds()) await waitUntilServed(kube, crd.metadata.name);
  // The garbage collector finds new types when it starts, and otherwise only every 30 s.
  await fleet.clusters[0].restart();
});
afterAll(() => fleet?.stop());

const hashes = { templateVersion: "", overridesVersion: "" };
const all = ["cluster1", "cluster2", "cluster3"];
const entries = (names) => names.map((name) => ({ clusterName: name, version: name }));
const only = (names) => ({ hashes, selected: names, versions: entries(names.toReversed()) });
let count = 0;

describe.each([
  { group: "", kind: "ConfigMap", plural: "configmaps", namespaced: true },
  { group: "rbac.authorization.k8s.io", kind: "ClusterRole", plural: "clusterroles", namespaced: false },
])("owned by a $kind", (type) => {
  const namespace = type.namespaced ? "default" : undefined;
  let owners, records, owner, ref, manager;

  const createOwner = (name) => owners.create({ metadata: { namespace, name } });
  const stored = async () => (await records.get(ref)).status.clusterVersions;
  async function synced() {
    const fresh = new VersionManager(kube, { targetKind: type.kind, namespaced: type.namespaced });
    await fresh.sync();
    return fresh;
  }

  beforeEach(async () => {
    owners = kube.resource({ ...type, version: "v1" });
    records = kube.resource(type.namespaced ? propagatedVersions : clusterPropagatedVersions);
    owner = await createOwner(`owner-${++count}`);
    ref = { namespace, name: `${type.kind.toLowerCase()}-owner-${count}` };
    manager = await synced();
  });

  it("creates the record with sorted entries", async () => {
    await manager.update(owner, only(all));
    const { metadata, status } = await records.get(ref);
    expect(status).toEqual({ ...hashes, clusterVersions: entries(all) });
    const { name, uid } = owner.metadata;
    expect(metadata.ownerReferences).toEqual([{ apiVersion: owner.apiVersion, kind: type.kind, name, uid }]);
  });

  it("shows a later manager the same versions", async () => {
    await manager.update(owner, only(all));
    expect([...(await synced()).get(owner, hashes).values()]).toEqual(entries(all));
  });

  it("finds an entry by its renderVersion under any hashes, and one that has none by the hashes", async () => {
    const versions = [
      { clusterName: "new", version: "1", renderVersion: "r1" },
      { clusterName: "old", version: "1" },
    ];
    await manager.update(owner, { hashes, selected: [], versions });
    const later = await synced();
    const found = (under, renderVersion) =>
      ["new", "old"].filter((name) => later.find(owner, name, under, renderVersion));
    const edited = { ...hashes, overridesVersion: "edited" };
    expect([found(hashes, "r1"), found(edited, "r1"), found(hashes, "r2")]).toEqual([
      ["new", "old"],
      ["new"],
      ["old"],
    ]);
  });

  it("fills the managers of several kinds from one listing", async () => {
    const of = (targetKind, namespaced = type.namespaced) =>
      new VersionManager(kube, { targetKind, namespaced });
    await manager.update(owner, only(all));
    await of("Other").update(owner, only(["cluster2"]));
    const [own, other] = [of(type.kind), of("Other")];
    await own.sync({ alongWith: [other] });
    expect([own.clusters(owner), other.clusters(owner)]).toEqual([all, ["cluster2"]]);
    await expect(own.sync({ alongWith: [of("Other", !type.namespaced)] })).rejects.toThrow(
      "the same `namespaced`",
    );
  });

  it("takes over a record made after its sync", async () => {
    await (await synced()).update(owner, only(all));
    await manager.update(owner, only(all.slice(1)));
    expect(await stored()).toEqual(entries(all.slice(1)));
  });

  it("recovers from a conflict", async () => {
    await manager.update(owner, only(all));
    await records.patch(ref, { metadata: { annotations: { note: "kept" } } });
    await manager.update(owner, only(all.slice(1)));
    expect(await stored()).toEqual(entries(all.slice(1)));
    expect((await records.get(ref)).metadata.annotations).toEqual({ note: "kept" });
  });

  it("re-creates a deleted record", async () => {
    await manager.update(owner, only(all));
    await records.delete(ref);
    await manager.update(owner, only(all.slice(1)));
    expect(await stored()).toEqual(entries(all.slice(1)));
  });

  it("leaves the record to garbage collection", async () => {
    await manager.update(owner, only(all));
    await owners.delete(owner.metadata);
    await expect.poll(() => records.find(ref), { timeout: 80_000 }).toBeUndefined();
  });

  it("keeps selected clusters' entries only while every hash holds", async () => {
    await manager.update(owner, only(all));
    await manager.update(owner, {
      hashes,
      selected: all,
      versions: [{ clusterName: "cluster3", version: "" }],
    });
    expect(await stored()).toEqual(entries(["cluster1", "cluster2"]));
    const changed = { ...hashes, inputsVersion: "new" };
    expect(manager.get(owner, changed).size).toBe(0);
    await manager.update(owner, { hashes: changed, selected: all, versions: [] });
    expect(await stored()).toBeUndefined();
  });

  it("repeats a failed write, and no successful one", async () => {
    await manager.update(owner, only(all));
    await expect(manager.update(owner, only([]), { signal: AbortSignal.abort() })).rejects.toThrow(
      "cancelled",
    );
    expect(manager.clusters(owner)).toEqual(all);
    const requests = vi.spyOn(kube, "request");
    await manager.update(owner, only([]));
    await manager.update(owner, only([]));
    expect(requests).toHaveBeenCalledTimes(1);
    requests.mockRestore();
  });

  it("repairs a stale owner", async () => {
    await manager.update(owner, only(all));
    await owners.delete(owner.metadata);
    const successor = await createOwner(owner.metadata.name);
    await manager.update(successor, only(all));
    expect(manager.clusters(successor)).toEqual(all);
    await manager.update(successor, only(all.slice(1)));
    expect((await records.get(ref)).metadata.ownerReferences[0].uid).toBe(successor.metadata.uid);
  });

  it("finds a record whose plain name is too long, or taken by another type", async () => {
    const long = await createOwner("x".repeat(253));
    const namesake = { ...owner, apiVersion: "example.test/v1" };
    await manager.update(owner, only(all));
    await manager.update(long, only(["cluster1"]));
    await manager.update(namesake, only(["cluster2"]));
    const later = await synced();
    expect([owner, long, namesake].map((each) => later.clusters(each))).toEqual([
      all,
      ["cluster1"],
      ["cluster2"],
    ]);
  });
});
