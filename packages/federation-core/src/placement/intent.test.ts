import { expect, it } from "vitest";
import { defaultTypes } from "../api/resources/federated-type.js";
import { planIntent } from "./intent.js";
import { selectClusters } from "./placement.js";

const clusters = [{ name: "a", labels: { tier: "edge" } }, { name: "b" }];
const all = { clusterSelector: {} };
const onlyB = { spec: { placement: { clusters: [{ name: "b" }] } } };
const plan = ({ metadata = {}, placement = all, ...rest }) =>
  planIntent({
    type: defaultTypes.configMaps,
    object: { metadata: { namespace: "shop", name: "web", ...metadata }, spec: { placement } },
    clusters,
    scope: "Cluster",
    systemNamespace: "system",
    ...rest,
  });

it.for([
  [undefined, []],
  [{}, []],
  [{ clusters: [], ...all }, []],
  [
    {
      clusters: [{ name: "b" }, { name: "b" }, { name: "x" }],
      clusterSelector: { matchLabels: { tier: "edge" } },
    },
    ["b"],
  ],
  [all, ["a", "b"]],
  [{ clusterSelector: { matchExpressions: [{ key: "tier", operator: "NotIn", values: ["edge"] }] } }, ["b"]],
])("placement %j selects %j", ([placement, names]) => {
  expect(selectClusters(placement, clusters)).toEqual(names);
});

it.for([
  ["the namespace's placement limits it", { namespace: onlyB }, { selected: ["b"] }],
  ["no FederatedNamespace means nowhere", {}, { selected: [], problem: { reason: "NamespaceNotFederated" } }],
  ["but not in Namespaced scope", { scope: "Namespaced" }, { selected: ["a", "b"] }],
  ["nor for a cluster-scoped type", { type: defaultTypes.clusterRoles }, { selected: ["a", "b"] }],
  [
    "a bad selector holds",
    { placement: { clusterSelector: { matchLabels: { "no good": "x" } } } },
    { goal: "blocked" },
  ],
  [
    "a misnamed FederatedNamespace",
    { type: defaultTypes.namespaces },
    { goal: "ignore", warnings: [{ reason: "InvalidName" }] },
  ],
  [
    "a reserved namespace",
    { type: defaultTypes.namespaces, metadata: { namespace: "system", name: "system" } },
    { goal: "ignore" },
  ],
  ["deletion cascades", { metadata: { deletionTimestamp: "now" } }, { goal: "delete" }],
  [
    "unless it orphans",
    { metadata: { deletionTimestamp: "now", annotations: { "kubefed.io/orphan": "true" } } },
    { goal: "orphan" },
  ],
])("%s", ([, input, intent]) => {
  expect(plan(input)).toMatchObject(intent);
});

it("passes on delete options, except a dry run", () => {
  const annotations = {
    "kubefed.io/deleteoption": '{"propagationPolicy":"Foreground","dryRun":["All"],"orphanDependents":true}',
  };
  expect(plan({ metadata: { deletionTimestamp: "now", annotations } }).options).toEqual({
    propagationPolicy: "Foreground",
  });
});
