// The races around suspensions and approvals, which real servers can't be made to show on demand.
import { defaultTypes } from "@fedkit/federation-core/api";
import { expect, it, onTestFinished } from "vitest";
import { desiredStateIn } from "../../test/claims.js";
import { key, memoryFleet, on, settingsOf } from "../../test/memory-fleet.js";
import { startSync } from "./start-sync.js";

const production = { env: "prod" };
const suspended = { "fedkit.io/suspended": "true" };

async function guarded() {
  const fleet = await memoryFleet();
  fleet.context.settings.set(settingsOf({ deletionGuard: {} }));
  for (const name of ["a", "b"]) fleet.members.set(name, { labels: production });
  await startSync(fleet.parts, Promise.resolve());
  await fleet.add("web", { placement: { clusterSelector: { matchLabels: production } } });
  await fleet.clock.advance(2000);
  fleet.takeMemberWrites();
  return Object.assign(fleet, {
    annotation: (name) => fleet.objects.objects.get(key).metadata.annotations[name],
  });
}

/** Makes the member's requests wait until the returned function is called. */
function stall(server) {
  let answer;
  const answered = new Promise((resolve) => (answer = resolve));
  server.intercept = () => answered;
  return answer;
}

it("keeps an approval that arrives before the label that it answers", async () => {
  const fleet = await guarded();
  const labels = { env: "prdo" };
  fleet.context.federation.clusters.edit("b", { metadata: { labels } });
  const { id } = desiredStateIn(fleet, ["b"], [{ ...fleet.members.get("b"), labels }]).copies.get("b").hold;
  await fleet.edit({ metadata: { annotations: { "fedkit.io/approved-removals": id } } });
  await fleet.clock.advance(2000);
  expect(fleet.annotation("fedkit.io/approved-removals")).toBe(id);

  fleet.members.set("b", { labels });
  await fleet.clock.advance(5000);
  expect(fleet.takeMemberWrites()).toEqual({ a: [], b: ["delete configmaps shop/web"] });
  expect(fleet.annotation("fedkit.io/approved-removals")).toBeUndefined();
});

it("does not take an edit that arrives before its label for one that places the object nowhere", async () => {
  const fleet = await guarded();
  const labels = { ...production, tier: "core" };
  fleet.context.federation.clusters.edit("a", { metadata: { labels } });
  await fleet.edit({ spec: { placement: { clusterSelector: { matchLabels: { tier: "core" } } } } });
  fleet.members.set("a", { labels });
  await fleet.clock.advance(5000);
  expect(fleet.takeMemberWrites()).toEqual({ a: [], b: ["delete configmaps shop/web"] });
});

it.for(["label", "team's limit"])(
  "keeps a new Secret from a cluster whose %s has yet to arrive",
  async (what) => {
    const fleet = await memoryFleet({ federatedType: defaultTypes.secrets });
    const { context, members } = fleet;
    for (const name of ["a", "b"]) members.set(name, { labels: production });
    const labels = what === "label" ? { env: "test" } : production;
    const stored = settingsOf(what === "label" ? {} : { teams: [{ namespace: "shop", placement: on("a") }] });
    context.federation.clusters.edit("b", { metadata: { labels } });
    context.storedSettings = async () => stored;
    await startSync(fleet.parts, Promise.resolve());
    await fleet.add("web", { placement: { clusterSelector: { matchLabels: production } } });
    await fleet.clock.advance(2000);

    members.set("b", { labels });
    context.settings.set(stored);
    await fleet.clock.advance(5000);
    expect(fleet.takeMemberWrites()).toEqual({ a: ["create secrets shop/web"], b: [] });
  },
);

it("calls off a repair whose member answers only after the suspension", async () => {
  const fleet = await guarded();
  const answer = stall(fleet.servers.a);
  await fleet.edit({ spec: { template: { data: { mark: "2" } } } });
  fleet.members.set("a", { labels: production, annotations: suspended });
  fleet.copies("a").edit(key, { data: { mark: "by hand" } });
  answer();
  await fleet.clock.advance(120_000);
  expect(fleet.copies("a").objects.get(key).data.mark).toBe("by hand");
});

it("calls off a removal whose member answers only after the cause is put right", async () => {
  const fleet = await guarded();
  const { uid } = fleet.copies("b").objects.get(key).metadata;
  const answer = stall(fleet.servers.b);
  await fleet.edit({ spec: { placement: on("a") } });
  fleet.copies("b").edit(key, { metadata: { labels: { seen: "yes" } } });
  await fleet.edit({ spec: { placement: on("a", "b") } });
  answer();
  await fleet.clock.advance(120_000);
  expect(fleet.copies("b").objects.get(key).metadata.uid).toBe(uid);
});

it("repairs nothing while a suspended cluster's claims wait to be stored", async () => {
  const fleet = await guarded();
  // The claim of the edit below is stuck, so the object's last one stays in force.
  onTestFinished(stall(fleet.host));
  await fleet.edit({ metadata: { annotations: { "fedkit.io/holders": null } } });
  fleet.members.set("a", { labels: production, annotations: suspended });
  fleet.copies("a").edit(key, { data: { mark: "by hand" } });
  await fleet.clock.advance(5000);
  expect(fleet.takeMemberWrites()).toEqual({ a: [], b: [] });
});

it("takes the label off a copy with no federated object only once its cluster is resumed", async () => {
  const fleet = await guarded();
  fleet.members.set("a", { labels: production, annotations: suspended });
  fleet
    .copies("a")
    .put({ metadata: { namespace: "shop", name: "stray", labels: { "kubefed.io/managed": "true" } } });
  await fleet.clock.advance(60_000);
  expect(fleet.takeMemberWrites().a).toEqual([]);
  fleet.members.set("a", { labels: production });
  await fleet.clock.advance(31_000);
  expect(fleet.takeMemberWrites().a).toEqual(["patch configmaps shop/stray"]);
});
