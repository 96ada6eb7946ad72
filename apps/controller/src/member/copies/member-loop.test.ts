import { ApiError } from "@fedkit/kube-client";
import { describe, expect, it } from "vitest";
import { manualClaims } from "../../../test/claims.js";
import { key, memoryFleet, on } from "../../../test/memory-fleet.js";
import { MemberLoop } from "./member-loop.js";
import { OutcomeStore } from "../../fleet/outcome-store.js";

const managed = { namespace: "shop", name: "web", labels: { "kubefed.io/managed": "true" } };

/** The loop of member a alone. The test makes the claims. */
async function inMember(prepare) {
  const fleet = await memoryFleet();
  await prepare?.(fleet);
  const { claims, claim } = manualClaims(fleet);
  const outcomes = new OutcomeStore();
  const member = fleet.parts.copyCaches.members.get("a");
  new MemberLoop({
    ...fleet.parts,
    caches: fleet.parts.copyCaches,
    isRecorded: () => false,
    member,
    claims,
    cluster: () => fleet.members.get("a"),
    outcomes: outcomes.open(fleet.tasks, "a"),
  });
  return Object.assign(fleet, {
    claim,
    outcome: () => outcomes.get("a", key, claims.get(key).goalIds.get("a")),
    writes: () => fleet.servers.a.takeWrites().map((request) => request.split(" ")[0]),
    copy: () => fleet.copies("a").objects.get(key),
    async editCopy(patch) {
      fleet.copies("a").edit(key, patch);
      await fleet.clock.settle();
    },
  });
}

async function withCopy() {
  const fleet = await inMember();
  await fleet.add("web");
  await fleet.claim();
  return fleet;
}

it("writes once for each goal, and never before the claim", async () => {
  const fleet = await inMember();
  await fleet.add("web");
  expect(fleet.writes()).toEqual([]);
  await fleet.claim();
  expect([fleet.writes(), fleet.outcome().state]).toEqual([["create"], "current"]);
  await fleet.edit({ spec: { template: { data: { mark: "2" } } } });
  await fleet.claim();
  expect([fleet.writes(), fleet.copy().data]).toEqual([["replace"], { mark: "2" }]);
  await fleet.edit({ spec: { placement: on("b") } });
  await fleet.claim();
  expect([fleet.writes(), fleet.outcome().state]).toEqual([["delete"], "gone"]);
});

it("repairs no drift from an outdated claim, and does so once the next has come", async () => {
  const fleet = await withCopy();
  await fleet.edit({ spec: { placement: on("a") } });
  await fleet.editCopy({ data: { mark: "by hand" } });
  expect(fleet.copy().data.mark).toBe("by hand");
  await fleet.claim({ unchanged: ["a"] });
  expect(fleet.copy().data.mark).toBe("1");
});

it.each([
  ["finds the object gone again", undefined, { state: "current" }],
  ["can't read it", new ApiError(500, "Down"), { status: "RetrievalFailed" }],
])("does not report a create that lost a race as refused, if it then %s", async (_, failure, outcome) => {
  const fleet = await inMember();
  const answers = [new ApiError(409, { reason: "AlreadyExists", message: "It exists" }), failure];
  await fleet.add("web");
  fleet.servers.a.intercept = () => {
    const error = answers.shift();
    if (error) throw error;
  };
  await fleet.claim();
  expect(fleet.outcome()).toMatchObject(outcome);
});

it("backs off from a member that refuses, to a minute at most", async () => {
  const fleet = await inMember();
  const times = [];
  fleet.servers.a.intercept = (request) => {
    if (request.startsWith("create")) throw (times.push(fleet.clock.now()), new ApiError(403, "Quota"));
  };
  await fleet.add("web");
  await fleet.claim();
  await fleet.clock.advance(300_000);
  const pauses = times.slice(1).map((time, index) => time - times[index]);
  expect(fleet.outcome()).toMatchObject({ state: "failed", status: "CreationFailed" });
  expect(pauses[0]).toBeLessThan(250);
  expect(Math.round(Math.max(...pauses))).toBe(60_000);
});

it("names a fight at the third repair, and ends it when the other side has stopped", async () => {
  const fleet = await withCopy();
  for (let round = 0; round < 3; round++) {
    fleet.copies("a").erase(key);
    await fleet.clock.advance(100);
  }
  expect(fleet.outcome().conflict).toMatch(/the whole copy/);
  await fleet.clock.advance(600_000);
  expect(fleet.outcome()).toMatchObject({ state: "current" });
  expect(fleet.outcome().conflict).toBeUndefined();
});

it("looks again after 30 s at an object that is not ours, since no watch shows it", async () => {
  const fleet = await inMember(({ copies }) =>
    copies("a").put({ metadata: { ...managed, labels: { "kubefed.io/managed": "false" } } }),
  );
  await fleet.add("web");
  await fleet.claim();
  fleet.copies("a").erase(key);
  await fleet.clock.advance(29_999);
  expect(fleet.outcome().status).toBe("ManagedLabelFalse");
  await fleet.clock.advance(1);
  expect(fleet.outcome().state).toBe("current");
});

it("does not rewrite a copy that nothing is recorded of, if a dry run changes nothing", async () => {
  const fleet = await inMember(({ copies }) => {
    copies("a").defaults = { immutable: false };
    copies("a").put({ metadata: managed, data: { mark: "1" }, immutable: false });
  });
  await fleet.add("web");
  await fleet.claim();
  expect([fleet.writes(), fleet.outcome().state]).toEqual([[], "current"]);
});

it("neither updates nor deletes another host's copy", async () => {
  const fleet = await inMember(({ copies }) =>
    copies("a").put({ metadata: { ...managed, annotations: { "fedkit.io/host": "other" } } }),
  );
  await fleet.add("web");
  await fleet.claim();
  expect(fleet.outcome()).toMatchObject({
    status: "AlreadyExists",
    message: expect.stringContaining("another host"),
  });
  await fleet.edit({ spec: { placement: on() } });
  await fleet.claim();
  expect([fleet.writes(), fleet.outcome().state]).toEqual([[], "gone"]);
});

describe("a managed copy with no federated object", () => {
  const crd = "federatedconfigmaps.types.kubefed.io";
  it.each([
    ["loses its label", ["patch"], () => {}],
    ["keeps it if the CRD has gone", [], ({ crds }) => crds.erase(crd)],
    [
      "keeps it if the CRD is newer",
      [],
      ({ crds }) => (crds.erase(crd), crds.put({ metadata: { name: crd } })),
    ],
    ["keeps it if its cluster joined later", [], ({ members }) => (members.unjoin("a"), members.set("a"))],
    [
      "keeps it if it is another host's",
      [],
      ({ members }) => members.set("a", { annotations: { "fedkit.io/host": "second" } }),
    ],
  ])("%s", async (_, writes, change) => {
    const fleet = await inMember(async (prepared) => {
      prepared.copies("a").put({ metadata: managed });
      await prepared.clock.advance(5000);
      change(prepared);
    });
    await fleet.clock.settle();
    expect(fleet.writes()).toEqual(writes);
  });
});
