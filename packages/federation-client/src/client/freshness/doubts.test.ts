import { describe, expect, it } from "vitest";
import { doubtAbout, heard, trusting } from "./doubts.js";

const type = { group: "types.kubefed.io", plural: "federatedsecrets" };
const kind = "federatedsecrets.types.kubefed.io";
const subject = { type, uid: "aaaaaaaa-1111" };
const lock = (renewTime, holderIdentity = "one") => ({ holderIdentity, renewTime, heartbeat: undefined });
const beat = (renewTime, behind, by = "one") => ({ ...lock(renewTime, by), heartbeat: { by, behind } });
const current = { [kind]: [] };

describe("the doubt after some readings of the lock", () => {
  it.for([
    ["no leader", [undefined], "NoController"],
    ["a Lease that may not be read", ["hidden", "hidden"], "ControllerUnknown"],
    ["a leader that may have just died", [beat(1, current), beat(1, current)], "Unconfirmed"],
    ["a renewal", [beat(1, current), beat(2, current)], undefined],
    ["a renewal, and then no leader", [beat(1, current), beat(2, current), undefined], "NoController"],
    ["a new leader that is starting", [undefined, beat(1, undefined)], "Pending"],
    ["a new leader that has caught up", [undefined, beat(1, current)], undefined],
    ["a type that is not listed", [beat(1, current), beat(2, {})], "TypeNotRunning"],
    ["a type that has stopped since", [undefined, beat(1, current), beat(2, {})], "TypeNotRunning"],
    ["a type that is all behind", [beat(1, current), beat(2, { [kind]: "all" })], "Pending"],
    ["the object behind", [beat(1, current), beat(2, { [kind]: ["aaaaaaaa"] })], "Pending"],
    ["another object behind", [beat(1, current), beat(2, { [kind]: ["bbbbbbbb"] })], undefined],
    [
      "a pause in its being busy",
      [undefined, beat(1, current), beat(2, { [kind]: ["aaaaaaaa"] })],
      undefined,
    ],
    ["another leader behind", [undefined, beat(1, current), beat(2, { [kind]: "all" }, "two")], "Pending"],
    ["KubeFed's renewal", [lock(1), lock(2)], undefined],
  ])("of %s", ([, readings, reason]) => {
    const hearing = readings.reduce((earlier, leader) => heard(earlier, leader), undefined);
    expect(doubtAbout(hearing, subject)?.reason).toBe(reason);
  });
});

it("believes nothing of a leader whose loops have not started, even about a cluster", () => {
  const reasons = [undefined, current].map((behind) => doubtAbout(trusting(beat(1, behind)))?.reason);
  expect(reasons).toEqual(["Pending", undefined]);
});

it("takes a standing heartbeat on trust, but not a missing one", () => {
  const reasons = [beat(1, current), beat(1, {}), undefined].map(
    (each) => doubtAbout(trusting(each), subject)?.reason,
  );
  expect(reasons).toEqual([undefined, "TypeNotRunning", "NoController"]);
});
