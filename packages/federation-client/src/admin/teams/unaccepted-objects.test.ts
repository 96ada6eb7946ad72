import { expect, it } from "vitest";
import { whyUnaccepted } from "./unaccepted-objects.js";

const accepted = { name: "a" };
const reported = (clusters, condition = { status: "True" }) => ({
  observedGeneration: 2,
  conditions: [{ type: "Propagation", ...condition }],
  clusters,
});
const checked = (status) =>
  reported([accepted, { name: "b", status }], { status: "False", reason: "CheckClusters" });
const why = (status, cluster = "a") =>
  whyUnaccepted(
    { metadata: { generation: 2 }, spec: { placement: { clusters: [{ name: cluster }] } }, status },
    [{ name: "a" }, { name: "b" }],
  );

it.for([
  ["was refused", checked("UpdateFailed"), /b says UpdateFailed/],
  ["waits for a member", checked("ClusterNotReady"), /b says ClusterNotReady/],
  ["is suspended", checked("Suspended"), /b says Suspended/],
  ["has a newer edit", { ...reported([accepted]), observedGeneration: 1 }, /last edit/],
  ["has no status", undefined, /last edit/],
  ["is held as a whole", reported([accepted], { status: "False", reason: "TeamNotFound" }), /TeamNotFound/],
  ["names only clusters that the team may not use", reported([]), /No member has accepted/],
])("counts an object that %s", ([, status, reason]) => expect(why(status)).toMatch(reason));

it("passes over an object that is accepted, or placed nowhere", () => {
  for (const status of [reported([accepted]), checked("RemovalHeld")]) expect(why(status)).toBeUndefined();
  expect(why(reported([]), "unknown")).toBeUndefined();
});
