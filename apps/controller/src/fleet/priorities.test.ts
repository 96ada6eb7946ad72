import { expect, it } from "vitest";
import { priorityByStatus, priorityOf } from "./priorities.js";

const at = (generation, observedGeneration) => ({ metadata: { generation }, status: { observedGeneration } });

it.each([
  ["an edit", at(1), at(2), "urgent"],
  ["an object made again", at(1), { metadata: { generation: 1, uid: "new" } }, "urgent"],
  ["a new object", undefined, at(1), "normal"],
  ["a removal", at(1), undefined, "normal"],
  ["a change of status", at(1), at(1, 1), "background"],
])("ranks %s", (_, previous, object, priority) => {
  expect(priorityOf({ key: "a/b", previous, object })).toBe(priority);
});

it("ranks many objects by what their status has seen", () => {
  expect([at(2, 1), at(1), at(1, -1), at(2, 2)].map(priorityByStatus)).toEqual([
    "urgent",
    "normal",
    "normal",
    "background",
  ]);
});
