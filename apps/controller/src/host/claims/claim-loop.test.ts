import { ApiError } from "@fedkit/kube-client";
import { describe, expect, it } from "vitest";
import { key, memoryFleet, on, settingsOf } from "../../../test/memory-fleet.js";
import { ClaimStore } from "../../fleet/claim-store.js";
import { OutcomeStore } from "../../fleet/outcome-store.js";
import { ClaimInputs } from "./claim-inputs.js";
import { ClaimLoop } from "./claim-loop.js";

const selecting = (matchLabels) => ({ placement: { clusterSelector: { matchLabels } } });

/** The loop alone. The test answers for the members. */
async function claiming() {
  const fleet = await memoryFleet();
  const outcomes = new OutcomeStore();
  const claims = new ClaimStore();
  const inputs = new ClaimInputs({ ...fleet.parts, claims });
  fleet.parts.view.add(fleet.tasks, { type: fleet.parts.caches.type, inputs });
  new ClaimLoop({ ...fleet.parts, claims, inputs, confirmations: outcomes });
  const writers = { a: outcomes.open(fleet.tasks, "a"), b: outcomes.open(fleet.tasks, "b") };
  return Object.assign(fleet, {
    claims,
    goals: () =>
      Object.fromEntries([...claims.get(key).desired.copies].map(([name, { goal }]) => [name, goal])),
    holders: () => fleet.objects.objects.get(key).metadata.annotations["fedkit.io/holders"],
    async confirmAbsence(cluster) {
      writers[cluster].set(
        key,
        claims.get(key).goalIds.get(cluster),
        { state: "gone" },
        { priority: "normal" },
      );
      await fleet.clock.settle();
    },
    /** How many objects a change wakes. */
    async woken(change) {
      const before = await fleet.reconciles("federatedconfigmap");
      change();
      await fleet.clock.settle();
      return (await fleet.reconciles("federatedconfigmap")) - before;
    },
  });
}

it("offers no claim until the host has stored it, and tries again after a backoff", async () => {
  const fleet = await claiming();
  fleet.host.intercept = () => Promise.reject(new ApiError(500, "No"));
  await fleet.add("web");
  expect([fleet.claims.get(key), fleet.events]).toEqual([undefined, ["EnsureFinalizerError"]]);

  fleet.host.intercept = undefined;
  await fleet.clock.advance(199);
  expect(fleet.claims.get(key)).toBeUndefined();
  await fleet.clock.advance(50);
  expect([fleet.goals(), fleet.holders()]).toEqual([{ a: "present", b: "present" }, "a,b"]);
});

it("keeps a holder until it confirms that it has no copy", async () => {
  const fleet = await claiming();
  await fleet.add("web");
  await fleet.edit({ spec: { placement: on("a") } });
  expect([fleet.goals(), fleet.holders()]).toEqual([{ a: "present", b: "absent" }, "a,b"]);
  await fleet.confirmAbsence("b");
  expect(fleet.holders()).toBe("a");
});

it("does not take an earlier absence for an answer, once the cluster has been selected in between", async () => {
  const fleet = await claiming();
  await fleet.add("web");
  await fleet.edit({ spec: { placement: on("a") } });
  await fleet.confirmAbsence("b");
  for (const placement of [on("a", "b"), on("a")]) await fleet.edit({ spec: { placement } });
  expect(fleet.holders()).toBe("a,b");
});

it("lets a deleted object go when the last holder has confirmed", async () => {
  const fleet = await claiming();
  await fleet.add("web");
  await fleet.edit({ metadata: { deletionTimestamp: "now" } });
  await fleet.confirmAbsence("a");
  expect(fleet.objects.objects.has(key)).toBe(true);
  await fleet.confirmAbsence("b");
  expect([fleet.objects.objects.has(key), fleet.claims.get(key)]).toEqual([false, undefined]);
});

it("still removes the copies of an object that the host deleted in spite of our finalizer", async () => {
  const fleet = await claiming();
  await fleet.add("web");
  await fleet.woken(() => fleet.objects.erase(key));
  expect(fleet.goals()).toEqual({ a: "absent", b: "absent" });
  for (const cluster of ["a", "b"]) await fleet.confirmAbsence(cluster);
  expect(fleet.claims.get(key)).toBeUndefined();
});

describe("a change wakes only the objects that depend on it", () => {
  async function withThree() {
    const fleet = await claiming();
    await fleet.add("web", selecting({ region: "eu" }));
    await fleet.add("named", { placement: on("b", "c") });
    await fleet.add("elsewhere", { placement: on("a") }, { namespace: "blog" });
    return fleet;
  }

  it.each([
    ["a label that nothing selects", 0, ({ members }) => members.set("a", { labels: { rack: "7" } })],
    [
      "another value that nothing selects",
      0,
      ({ members }) => members.set("a", { labels: { region: "us" } }),
    ],
    ["a label that one selects", 1, ({ members }) => members.set("a", { labels: { region: "eu" } })],
    ["a member that fails", 0, ({ members }) => members.set("b", { isReady: false })],
    [
      "a namespace's placement",
      2,
      (fleet) => fleet.federatedNamespaces.edit("shop/shop", { spec: selecting({ a: "b" }) }),
    ],
    ["a namespace's status", 0, (fleet) => fleet.federatedNamespaces.edit("shop/shop", { status: {} })],
    [
      "a setting for probes",
      0,
      ({ context }) => context.settings.set(settingsOf({ clusterHealthCheck: { period: "1s" } })),
    ],
    [
      "a setting for rendering",
      3,
      ({ context }) =>
        context.settings.set(settingsOf({ syncController: { templateAnnotations: "Propagate" } })),
    ],
  ])("%s wakes %i", async (_, count, change) => {
    const fleet = await withThree();
    expect(await fleet.woken(() => change(fleet))).toBe(count);
  });
});

describe("no copy is given up, even with the guard off,", () => {
  const off = settingsOf({ deletionGuard: { enabled: false } });

  it("for the objects that a deleted CRD takes along", async () => {
    const fleet = await claiming();
    fleet.context.settings.set(off);
    await fleet.add("web");
    const goals = [];
    fleet.claims.changes.subscribe(fleet.tasks, ({ claim }) =>
      goals.push(...(claim?.desired.copies.values() ?? [])),
    );
    fleet.crds.edit("federatedconfigmaps.types.kubefed.io", {
      metadata: { deletionTimestamp: "now", finalizers: ["cleanup"] },
    });
    await fleet.edit({ metadata: { deletionTimestamp: "now" } });
    expect([goals, fleet.objects.objects.has(key)]).toEqual([[], false]);
  });

  it("while the FederatedNamespace of a restored object has yet to come", async () => {
    const fleet = await claiming();
    fleet.context.settings.set(off);
    await fleet.woken(() => fleet.federatedNamespaces.erase("shop/shop"));
    await fleet.add("web", {}, { annotations: { "fedkit.io/holders": "a,b" } });
    expect(fleet.goals()).toEqual({ a: "untouched", b: "untouched" });
  });

  it("by a cluster that is joined again without its labels", async () => {
    const fleet = await claiming();
    fleet.members.set("a", { labels: { region: "eu" } });
    await fleet.add("web", selecting({ region: "eu" }));
    fleet
      .copies("a")
      .put({ metadata: { namespace: "shop", name: "web", labels: { "kubefed.io/managed": "true" } } });
    await fleet.woken(() => {
      fleet.members.unjoin("a");
      fleet.members.set("a");
    });
    expect(fleet.goals()).toEqual({});
  });
});

it("gives up the copies when their FederatedNamespace is deleted", async () => {
  const fleet = await claiming();
  await fleet.add("web");
  await fleet.woken(() => fleet.federatedNamespaces.erase("shop/shop"));
  expect(fleet.goals()).toEqual({ a: "absent", b: "absent" });
});

it("follows a FederatedNamespace that was made again, with the same generation", async () => {
  const fleet = await claiming();
  await fleet.add("web");
  await fleet.woken(() => {
    fleet.federatedNamespaces.objects.delete("shop/shop");
    fleet.federatedNamespaces.put({
      metadata: { namespace: "shop", name: "shop" },
      spec: { placement: on("b") },
    });
  });
  expect(fleet.goals()).toEqual({ a: "absent", b: "present" });
});

it("claims a copy that turns up in a cluster that should have none", async () => {
  const fleet = await claiming();
  await fleet.add("web", { placement: on("a") });
  await fleet.woken(() =>
    fleet
      .copies("b")
      .put({ metadata: { namespace: "shop", name: "web", labels: { "kubefed.io/managed": "true" } } }),
  );
  expect([fleet.goals(), fleet.holders()]).toEqual([{ a: "present", b: "absent" }, "a,b"]);
});
