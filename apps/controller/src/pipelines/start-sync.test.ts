import { defaultTypes } from "@fedkit/federation-core/api";
import { CancelledError } from "@fedkit/wait-utils";
import fc from "fast-check";
import { expect, it } from "vitest";
import { key, memoryFleet, on, settingsOf } from "../../test/memory-fleet.js";
import { Scheduler } from "../host/scheduler/scheduler.js";
import { Workloads } from "../host/scheduler/workloads.js";
import { startSync } from "./start-sync.js";

/** Starts the loops, and returns the function that restarts them with nothing in memory but the caches and records. */
async function syncing(fleet) {
  let tasks;
  const restart = async (whileStopped) => {
    tasks?.stop();
    if (whileStopped) {
      whileStopped();
      await fleet.clock.settle();
    }
    tasks = fleet.tasks.child();
    await startSync({ ...fleet.parts, tasks }, Promise.resolve());
    await fleet.clock.advance(2000);
  };
  await restart();
  return restart;
}

const deployments = { federatedType: defaultTypes.deployments };
const replicasIn = (clusterName, value) => ({
  clusterName,
  clusterOverrides: [{ path: "/spec/replicas", value }],
});

it("writes to one member when one cluster's replicas change, before and after a restart", async () => {
  const fleet = await memoryFleet(deployments);
  const restart = await syncing(fleet);
  // With a default that the template lacks, only the record can tell that b's copy is current.
  fleet.copies("b").defaults = { defaulted: true };
  await fleet.add("web", { template: { spec: {} }, overrides: [replicasIn("a", 1), replicasIn("b", 1)] });
  await fleet.edit({ spec: { template: { spec: { paused: true } } } });
  for (const replicas of [2, 3]) {
    await restart();
    fleet.takeMemberWrites();
    await fleet.edit({ spec: { overrides: [replicasIn("a", replicas), replicasIn("b", 1)] } });
    await restart();
    expect(fleet.servers.b.requests).toEqual([]);
    expect(fleet.takeMemberWrites()).toEqual({ a: ["replace deployments shop/web"], b: [] });
  }
});

it.each([
  ["leaves a copy alone whose status", { status: { address: "192.0.2.2" } }, []],
  ["repairs a copy whose content", { data: { mark: "by hand" } }, ["replace configmaps shop/web"]],
])("%s has changed since the last controller's record", async (_, change, writes) => {
  const fleet = await memoryFleet();
  const restart = await syncing(fleet);
  // Like a Service, the copy has no generation, and a default that the template lacks.
  fleet.copies("b").defaults = { defaulted: true };
  await fleet.add("web");
  await fleet.edit({ spec: { template: { data: { mark: "2" } } } });
  await restart();
  fleet.takeMemberWrites();
  await restart(() => fleet.copies("b").edit(key, change));
  expect(fleet.takeMemberWrites()).toEqual({ a: [], b: writes });
  expect(fleet.copies("b").objects.get(key).data).toEqual({ mark: "2" });
});

it("returns a copy to the template's replicas when retainReplicas is turned off", async () => {
  const fleet = await memoryFleet(deployments);
  await syncing(fleet);
  await fleet.add("web", { template: { spec: { replicas: 1 } }, retainReplicas: true });
  fleet.copies("a").edit(key, { spec: { replicas: 5 } });
  await fleet.clock.advance(2000);
  expect(fleet.copies("a").objects.get(key).spec.replicas).toBe(5);
  await fleet.edit({ spec: { retainReplicas: false } });
  expect(fleet.copies("a").objects.get(key).spec.replicas).toBe(1);
});

it("schedules a preference, and moves a failed member's replicas once its delay has passed", async () => {
  const fleet = await memoryFleet(deployments);
  const { tasks, context, members, clock } = fleet;
  fleet.host.request = async () => ({
    resources: [
      { name: "replicaschedulingpreferences", kind: "Preference" },
      { name: "replicaschedulingpreferences/status" },
    ],
  });
  const paths = {
    replicasPath: "/spec/replicas",
    readyReplicasPath: "/spec/replicas",
    selectorPath: "/spec/selector",
  };
  fleet.parts.rules.paths = paths;
  fleet.scheduler = new Scheduler(tasks, context, fleet.parts.view);
  fleet.scheduler.add(tasks, new Workloads(tasks, { ...fleet.parts, paths }));
  await syncing(fleet);
  await fleet.add("web", { template: { spec: { replicas: 0 } } });
  context.federation.preferences.put({
    metadata: { namespace: "shop", name: "web" },
    spec: { targetKind: "FederatedDeployment", totalReplicas: 4 },
  });
  const replicasOfA = async (afterMs) => (
    await clock.advance(afterMs),
    fleet.copies("a").objects.get(key).spec.replicas
  );
  expect(await replicasOfA(3000)).toBe(2);

  const reconciles = await fleet.reconciles("replicaschedulingpreference");
  members.set("b", { labels: { rack: "7" } });
  await clock.settle();
  expect(await fleet.reconciles("replicaschedulingpreference")).toBe(reconciles);

  members.set("b", { isReady: false });
  expect([await replicasOfA(59_000), await replicasOfA(2000)]).toEqual([2, 4]);
});

const member = fc.constantFrom("a", "b");
const step = fc.oneof(
  fc.record({ placed: fc.subarray(["a", "b"]) }),
  fc.record({ mark: fc.constantFrom("1", "2") }),
  fc.record({ member, isReady: fc.boolean() }),
  fc.record({ member, byHand: fc.constantFrom("edit", "erase") }),
  fc.record({ restart: fc.constant(true) }),
  fc.record({ waitMs: fc.constantFrom(0, 1500) }),
);

it("ends with the right copies and an honest status, whatever came in between", async () => {
  const run = async (steps) => {
    const fleet = await memoryFleet();
    // The guard would hold an edit that places the object nowhere.
    if (steps.some(({ placed }) => placed?.length === 0))
      fleet.context.settings.set(settingsOf({ deletionGuard: { enabled: false } }));
    const restart = await syncing(fleet);
    await fleet.add("web");
    const wanted = { placed: ["a", "b"], mark: "1" };
    for (const { member, isReady, byHand, waitMs, restart: restarts, ...edit } of steps) {
      if (restarts) await restart();
      else if (waitMs !== undefined) await fleet.clock.advance(waitMs);
      else if (isReady !== undefined) fleet.members.set(member, { isReady });
      else if (!byHand) {
        const { placed, mark } = Object.assign(wanted, edit);
        fleet.objects.edit(key, { spec: { placement: on(...placed), template: { data: { mark } } } });
      } else if (fleet.copies(member).objects.has(key))
        fleet.copies(member)[byHand](key, { data: { mark: "by hand" } });
    }
    for (const name of ["a", "b"]) fleet.members.set(name);
    await fleet.clock.advance(600_000);

    const marks = ["a", "b"].map((name) => fleet.copies(name).objects.get(key)?.data.mark);
    const { metadata, status } = fleet.objects.objects.get(key);
    expect(marks).toEqual(["a", "b"].map((name) => (wanted.placed.includes(name) ? wanted.mark : undefined)));
    expect(status.clusters ?? []).toEqual(wanted.placed.map((name) => ({ name })));
    expect([status.observedGeneration, metadata.annotations["fedkit.io/holders"] ?? ""]).toEqual([
      metadata.generation,
      wanted.placed.join(),
    ]);
    fleet.tasks.stop();
  };
  await fc.assert(fc.asyncProperty(fc.array(step, { maxLength: 25, size: "max" }), run), {
    seed: 11,
    numRuns: 150,
  });
});

it("takes a write that a restart of its loop cuts short for no fault", async () => {
  const fleet = await memoryFleet();
  const restart = await syncing(fleet);
  let cutShort;
  fleet.servers.a.intercept = () => new Promise((_, reject) => (cutShort = reject));
  await fleet.add("web");
  fleet.servers.a.intercept = undefined;
  await restart();
  cutShort(new CancelledError());
  await fleet.clock.advance(1000);
  expect(fleet.copies("a").objects.has(key)).toBe(true);
});
