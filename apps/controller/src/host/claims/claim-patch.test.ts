import { expect, it } from "vitest";
import { claimPatch, outranClaim } from "./claim-patch.js";

const finalizer = "kubefed.io/sync-controller";
const claimed = {
  resourceVersion: "7",
  finalizers: ["other", finalizer],
  annotations: { "fedkit.io/holders": "a,b" },
};

it("adds the finalizer and the holders in one patch, once", () => {
  expect(claimPatch({ metadata: { resourceVersion: "7", finalizers: ["other"] } }, ["a", "b"])).toEqual({
    metadata: claimed,
  });
  expect(claimPatch({ metadata: claimed }, ["a", "b"])).toBeUndefined();
});

it("releases a deleted object only when no holder is left", () => {
  const deleted = { metadata: { ...claimed, deletionTimestamp: "now" } };
  expect(claimPatch(deleted, ["b"]).metadata.finalizers).toContain(finalizer);
  expect(claimPatch(deleted, []).metadata.finalizers).toEqual(["other"]);
});

it("tells a deletion that ignored our finalizer from one that waited, or had it removed", () => {
  expect(outranClaim({ metadata: claimed })).toBe(true);
  expect(outranClaim({ metadata: { ...claimed, deletionTimestamp: "now" } })).toBe(false);
  expect(outranClaim({ metadata: { ...claimed, finalizers: ["other"] } })).toBe(false);
  expect(outranClaim({ metadata: {} })).toBe(false);
});
