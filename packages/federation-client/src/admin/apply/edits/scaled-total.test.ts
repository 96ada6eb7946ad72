import { expect, it } from "vitest";
import { keepingScaledTotal } from "./scaled-total.js";

const note = "fedkit.io/applied-total";
const byScale = [{ subresource: "scale", fieldsV1: { "f:spec": { "f:totalReplicas": {} } } }];

it.for([
  { stored: 9, scaled: true, applied: "4", given: 4, total: 9, noted: "4" },
  { stored: 9, scaled: true, applied: "4", given: 5, total: 5, noted: "5" },
  { stored: 9, scaled: true, applied: undefined, given: 4, total: 9, noted: "4" },
  { stored: 9, scaled: false, applied: "4", given: 4, total: 4, noted: "4" },
  { stored: 4, scaled: false, applied: undefined, given: 4, total: 4, noted: undefined },
])("a total of $stored (scaled: $scaled, last applied: $applied) becomes $total when given $given", (row) => {
  const metadata = { annotations: { [note]: row.applied }, managedFields: row.scaled ? byScale : [] };
  const next = keepingScaledTotal(
    { metadata, spec: { totalReplicas: row.given } },
    { metadata, spec: { totalReplicas: row.stored } },
  );
  expect([next.spec.totalReplicas, next.metadata.annotations[note]]).toEqual([row.total, row.noted]);
});
