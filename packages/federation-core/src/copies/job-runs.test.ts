import { expect, it } from "vitest";
import { runWithin } from "./job-runs.js";

const run = { uid: "job", specVersion: "1", result: "Complete" };

it.for([
  ["the namespace that it ran in", "one", "one", true],
  ["a namespace that was made anew", "one", "two", false],
  ["a missing namespace", "one", undefined, false],
  ["any namespace, if it names none", undefined, "two", true],
  ["a missing namespace, if it names none", undefined, undefined, false],
])("judges a Job's record for %s", ([, recorded, namespaceUid, holds]) => {
  expect(runWithin({ ...run, namespaceUid: recorded }, namespaceUid)).toEqual(
    holds ? { ...run, namespaceUid } : undefined,
  );
});
