import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { desiredStateOf } from "../../test/one-object.js";
import { defaultTypes } from "../api/resources/federated-type.js";
import { readSettings } from "../api/resources/settings.js";
import { claimedHolders, holdersJoinedOf } from "../placement/holders.js";
import { renderCopy } from "../render/render.js";
import { Renderings } from "../render/renderings.js";
import { planStep } from "../safety/step.js";

const { settings } = readSettings({ spec: { scope: "Cluster" } });
const at = (minute) => `2030-01-01T00:0${minute}:00Z`;
const cluster = (name, { labels, ...metadata } = {}) => ({
  name,
  labels,
  object: { metadata: { creationTimestamp: at(1), ...metadata } },
});
const everywhere = { clusterSelector: {} };
const objectWith = (spec, metadata) => ({
  metadata: {
    namespace: "shop",
    name: "web",
    creationTimestamp: at(2),
    finalizers: ["kubefed.io/sync-controller"],
    ...metadata,
  },
  spec: { placement: everywhere, template: { data: { color: "red" } }, ...spec },
});
const planned = (input) =>
  desiredStateOf({
    type: defaultTypes.configMaps,
    object: objectWith(),
    clusters: ["a", "b", "c"].map((name) => cluster(name)),
    holders: [],
    namespace: { metadata: {}, spec: { placement: everywhere } },
    settings,
    systemNamespace: "system",
    ...input,
  });
const goalsOf = (input) => [...planned(input).copies].map(([name, { goal }]) => `${name} ${goal}`).join(", ");
const newCopyIn = ({ copies }, name) =>
  planStep(copies.get(name), { cluster: name, copy: undefined }).desired;

const unguarded = { settings: { ...settings, deletionGuard: undefined } };
const deleted = objectWith({}, { deletionTimestamp: at(3) });
it.each([
  [
    "a placement",
    { object: objectWith({ placement: { clusters: [{ name: "a" }] } }) },
    "a present, b absent",
  ],
  ["a deletion", { object: deleted }, "b absent"],
  ["the deletion of its CRD, unguarded", { object: deleted, isCrdDeleted: true, ...unguarded }, ""],
  ["a deleted namespace", { namespace: "deleted" }, "b absent"],
  ["a namespace that was never seen, unguarded", { namespace: "missing", ...unguarded }, "b untouched"],
  ["a namespace with no CRD", { namespace: "noCrd" }, "b untouched"],
  ["PushReconciler turned off", { settings: { ...settings, propagation: false } }, "b untouched"],
])("with a copy in b, follows %s", (_, input, goals) => {
  expect(goalsOf({ holders: ["b"], ...input })).toBe(goals);
});

it("renders each cluster from its own content, and trusts KubeFed's hashes only for the object's", () => {
  const object = objectWith();
  const earlier = { template: { data: { color: "blue" } } };
  const { hashes } = planned({ object });
  const renderings = new Renderings({ type: defaultTypes.configMaps, object, adoptResources: true }, hashes);
  const [a, b, c] = ["a", "b", "c"].map((name) =>
    renderings.of(name === "a" ? object.spec : earlier, { name, object: { metadata: {} } }),
  );
  expect([a, b].map(({ input }) => renderCopy(input).data.color)).toEqual(["red", "blue"]);
  expect([a.hashes, b.hashes]).toEqual([hashes, undefined]);
  expect(b).toBe(c);
  expect(b.version).toBe(planned({ object: objectWith(earlier) }).copies.get("b").rendering.version);
});

it("shares a rendering only among clusters whose copies are the same", () => {
  const name = fc.constantFrom("a", "b", "c");
  const patches = fc.array(
    fc.record({ path: fc.constantFrom("/data/x", "/data/y"), value: fc.constantFrom("1", "2") }),
    { maxLength: 1 },
  );
  const labels = fc.record({ tier: fc.constantFrom("edge", "core") });
  const spec = fc.record({
    overrides: fc.uniqueArray(fc.record({ clusterName: name, clusterOverrides: patches }), {
      selector: (each) => each.clusterName,
    }),
    overrideRules: fc.array(
      fc.record({ clusterSelector: fc.record({ matchLabels: labels }), clusterOverrides: patches }),
      { maxLength: 2 },
    ),
  });
  const joined = (each) =>
    fc
      .tuple(labels, fc.constantFrom(undefined, "second"))
      .map(([labels, mark]) => cluster(each, { labels, annotations: { "fedkit.io/host": mark } }));
  const copiesByVersion = new Map();
  const rendersAsAlone = (spec, clusters) => {
    const object = objectWith(spec);
    const state = planned({ object, clusters });
    for (const {
      name,
      labels,
      object: { metadata },
    } of clusters) {
      const hostMark = metadata.annotations["fedkit.io/host"];
      const alone = renderCopy({
        type: defaultTypes.configMaps,
        object,
        cluster: name,
        clusterLabels: labels,
        hostMark,
      });
      const { version } = state.copies.get(name).rendering;
      expect([newCopyIn(state, name), copiesByVersion.get(version) ?? alone]).toEqual([alone, alone]);
      copiesByVersion.set(version, alone);
    }
  };
  fc.assert(fc.property(spec, fc.tuple(joined("a"), joined("b"), joined("c")), rendersAsAlone), {
    seed: 5,
    numRuns: 300,
  });
});

it("sees that an edit has turned retainReplicas off, even where only KubeFed's hashes are recorded", () => {
  const copy = {
    metadata: { generation: 4, labels: { "kubefed.io/managed": "true" } },
    spec: { replicas: 5 },
  };
  const actionAt = (observedGeneration) => {
    const object = {
      ...objectWith({ template: { spec: { replicas: 1 } } }, { generation: 2 }),
      status: { observedGeneration },
    };
    const { copies } = planned({ type: defaultTypes.deployments, object });
    return planStep(copies.get("a"), { cluster: "a", copy, recorded: { version: "gen:4" } }).action;
  };
  // What KubeFed has settled stays as it is at a takeover.
  expect([actionAt(1), actionAt(2)]).toEqual(["update", "keep"]);
});

describe("holders", () => {
  const clusters = [cluster("old"), cluster("new", { creationTimestamp: at(5) })];
  const named = (annotations) =>
    objectWith({}, { annotations: { "fedkit.io/holders": "old,new,unjoined", ...annotations } });

  it("include the clusters in KubeFed's status and record", () => {
    const object = { ...objectWith(), status: { clusters: [{ name: "a" }] } };
    expect(
      claimedHolders(
        object,
        ["a", "b", "c"].map((name) => cluster(name)),
        ["b"],
      ),
    ).toEqual(["a", "b"]);
  });

  it("leave out a cluster that was joined after the claim", () => {
    const stamp = holdersJoinedOf(named(), clusters);
    const stamped = named({ "fedkit.io/holders-joined": stamp });
    expect([holdersJoinedOf(named(), [clusters[0]]), stamp]).toEqual([undefined, at(5)]);
    expect([claimedHolders(named(), clusters), claimedHolders(stamped, clusters)]).toEqual([
      ["old"],
      ["old", "new"],
    ]);
    expect(claimedHolders(stamped, [cluster("new", { creationTimestamp: at(6) })])).toEqual([]);
  });
});
