import { federatedTypeFor } from "@fedkit/federation-core/api";
import { expect, it } from "vitest";
import { key, memoryFleet } from "../../../test/memory-fleet.js";
import { startSync } from "../../pipelines/start-sync.js";

const target = { group: "example.com", version: "v1", kind: "Mesh", plural: "meshes", namespaced: true };

/** All the loops of a kind whose operator has written no status so far. */
async function syncing() {
  const fleet = await memoryFleet({ federatedType: federatedTypeFor(target) });
  await startSync(fleet.parts, Promise.resolve());
  return Object.assign(fleet, {
    addMesh: () => fleet.add("web", { template: { spec: {} } }),
    async readyAfter(ms) {
      await fleet.clock.advance(ms);
      return fleet.objects.objects.get(key).status.health.map(({ ready }) => ready);
    },
  });
}

it("ends a grace by the controller's clock, whatever the members' clocks say", async () => {
  const fleet = await syncing();
  for (const [name, skewMs] of [
    ["a", -120_000],
    ["b", 120_000],
  ])
    fleet.servers[name].clock = {
      noteStep: () => fleet.clock.noteStep(),
      date: () => fleet.clock.date() + skewMs,
    };
  await fleet.addMesh();
  expect(await fleet.readyAfter(9000)).toEqual([false, false]);
  expect(await fleet.readyAfter(2000)).toEqual([true, true]);
});

it("expects a status in every member once one of them has written one", async () => {
  const fleet = await syncing();
  await fleet.addMesh();
  expect(await fleet.readyAfter(15_000)).toEqual([true, true]);
  fleet.copies("b").edit(key, { status: { phase: "Running" } });
  expect(await fleet.readyAfter(2000)).toEqual([false, true]);
});

it("stops listing a member's own objects when no copy depends on them", async () => {
  const fleet = await syncing();
  await fleet.addMesh();
  await fleet.clock.advance(5000);
  fleet.copies("a").edit(key, { status: { phase: "Running" } });
  await fleet.clock.advance(5000);
  fleet.servers.a.requests.length = 0;
  await fleet.clock.advance(120_000);
  expect(fleet.servers.a.requests).not.toContain("list meshes");
});
