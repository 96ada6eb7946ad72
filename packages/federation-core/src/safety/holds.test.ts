import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { desiredStateOf } from "../../test/one-object.js";
import { withAnnotations } from "../api/annotations.js";
import { defaultTypes, federatedTypeFor } from "../api/resources/federated-type.js";
import { readSettings } from "../api/resources/settings.js";
import { builtInTypeOf } from "../manifests/built-in-kinds.js";
import { wentWithNamespace } from "./causes.js";
import { guardAnnotations, holdsIn } from "./holds.js";
import { planStep } from "./step.js";

const typeOf = (apiVersion, kind) => federatedTypeFor(builtInTypeOf(apiVersion, kind));
const claims = typeOf("v1", "PersistentVolumeClaim");
const statefulSets = typeOf("apps/v1", "StatefulSet");
const env = (value) => ({ clusterSelector: { matchLabels: { env: value } } });
const tier = (value) => ({ clusterSelector: { matchLabels: { tier: value } } });
const on = (...names) => ({ clusters: names.map((name) => ({ name })) });
const copy = { metadata: { uid: "copy", labels: { "kubefed.io/managed": "true" } } };
const owning = (claims) => ({ claims, owners: [] });
const off = { deletionGuard: { enabled: false } };

/** One object in the clusters a and b. Nothing is remembered between plans but what the claim stores on the object. */
class Stored {
  labels = { a: { env: "prod", tier: "core" }, b: { env: "prod", tier: "edge" } };
  holders = [];

  constructor({
    type = defaultTypes.configMaps,
    placement = env("prod"),
    inside = env("prod"),
    ...config
  } = {}) {
    const name = type === defaultTypes.namespaces ? "shop" : "web";
    const metadata = { namespace: "shop", name, uid: "1", finalizers: ["kubefed.io/sync-controller"] };
    this.type = type;
    this.object = { metadata: { ...metadata, annotations: {} }, spec: { placement } };
    this.namespace = { metadata: {}, spec: { placement: inside } };
    this.configure(config);
    this.claim();
  }

  configure(spec) {
    this.settings = readSettings({ spec: { scope: "Cluster", ...spec } }).settings;
  }

  plan() {
    const clusters = Object.entries(this.labels).map(([name, labels]) => ({
      name,
      labels,
      object: { metadata: {} },
    }));
    return desiredStateOf({ ...this, clusters, systemNamespace: "system" });
  }

  /** As the controller does. Returns the clusters whose copies it deletes. */
  claim() {
    const { copies, guard } = this.plan();
    const deleted = [...copies].flatMap(([name, goal]) =>
      planStep(goal, { cluster: name, copy, claims: owning([]) }).action === "delete" ? name : [],
    );
    this.holders = [...copies.keys()].filter((name) => !deleted.includes(name));
    this.object.metadata = withAnnotations(this.object, guardAnnotations(guard, this.holders)).metadata;
    return deleted;
  }

  /** By cluster, the cause of each hold, or "goes". */
  removals() {
    const leaving = [...this.plan().copies].filter(([, { goal }]) => goal === "absent");
    return Object.fromEntries(
      leaving.map(([name, goal]) => [
        name,
        planStep(goal, { cluster: name, copy, claims: owning([]) }).hold?.cause ?? "goes",
      ]),
    );
  }

  approve(cluster) {
    const { annotations } = this.object.metadata;
    const ids = [annotations["fedkit.io/approved-removals"], this.plan().copies.get(cluster).hold.id];
    annotations["fedkit.io/approved-removals"] = ids.filter(Boolean).join(",");
  }
}

const relabel = (stored) => (stored.labels.b.env = "prdo");
const place = (placement) => (stored) => (stored.object.spec.placement = placement);
const moveNamespace = (placement) => (stored) => (stored.namespace.spec.placement = placement);
const markDeleted = ({ metadata }) => (metadata.deletionTimestamp = "now");
const remove = (stored) => markDeleted(stored.object);
const schedule = (stored) => {
  stored.object.metadata.annotations["fedkit.io/split"] = "{}";
  stored.object.spec.placement = on("a");
};
const both = (cause) => ({ a: cause, b: cause });
const together =
  (...changes) =>
  (stored) =>
    changes.forEach((change) => change(stored));

describe("with the guard on", () => {
  it.each([
    ["a relabelled cluster", relabel, { b: "ClusterRelabelled" }],
    [
      "a label and an edit of the template",
      together(relabel, ({ object }) => (object.spec.template = {})),
      { b: "ClusterRelabelled" },
    ],
    [
      "a label and an edit of the selector",
      together(relabel, place(tier("core"))),
      { b: "ClusterRelabelled" },
    ],
    ["a narrower FederatedNamespace", moveNamespace(tier("core")), { b: "NamespaceMoved" }],
    ["a FederatedNamespace that names others", moveNamespace(on("a")), { b: "NamespaceMoved" }],
    [
      "a terminating FederatedNamespace",
      (stored) => markDeleted(stored.namespace),
      both("NamespaceNotFederated"),
    ],
    [
      "a FederatedNamespace that was seen to go",
      (stored) => (stored.namespace = "deleted"),
      both("NamespaceNotFederated"),
    ],
    [
      "a FederatedNamespace that went unseen",
      (stored) => (stored.namespace = "missing"),
      both("NamespaceNotFederated"),
    ],
    [
      "a deleted namespace",
      together(remove, (stored) => (stored.isNamespaceDeleted = true)),
      both("NamespaceDeleted"),
    ],
    [
      "a release that Helm has put on the host",
      together(remove, (stored) => (stored.isReleaseOnHost = true)),
      both("PostRendererLeftOut"),
    ],
    [
      "an app that was deleted while it was suspended",
      together(remove, (stored) => (stored.app = { problem: {}, isMissing: true, wasSuspended: true })),
      both("AppSuspended"),
    ],
    ["a deleted CRD", together(remove, (stored) => (stored.isCrdDeleted = true)), both("CrdDeleted")],
    ["a selector that matches nothing", place(env("prdo")), both("PlacedNowhere")],
    ["a misspelt name", place(on("aa")), both("PlacedNowhere")],
    ["a lost placement", place(undefined), both("PlacedNowhere")],
    [
      "a scheduler that follows the namespace",
      together(moveNamespace(on("a")), schedule),
      { b: "NamespaceMoved" },
    ],
    ["a narrower selector", place(tier("core")), { b: "goes" }],
    ["a shorter list", place(on("a")), { b: "goes" }],
    [
      "an edit of both the object and its namespace",
      together(moveNamespace(on("a")), place(on("a"))),
      { b: "goes" },
    ],
    ["a deletion", remove, both("goes")],
    ["a move by the scheduler", schedule, { b: "goes" }],
  ])("judges %s the same before and after it is stored", (_, accident, expected) => {
    const stored = new Stored();
    accident(stored);
    expect(stored.removals()).toEqual(expected);
    // As if no member had answered yet.
    stored.object.metadata = withAnnotations(
      stored.object,
      guardAnnotations(stored.plan().guard, stored.holders),
    ).metadata;
    expect(stored.removals()).toEqual(expected);
  });

  it.each([
    ["PlacementEdited", place(on("a")), { b: "PlacementEdited" }],
    ["Rescheduled", schedule, { b: "Rescheduled" }],
    ["Deleted", remove, both("Deleted")],
  ])("holds a kind that has data even if it is %s", (_, change, expected) => {
    const types = [
      defaultTypes.namespaces,
      claims,
      statefulSets,
      typeOf("v1", "PersistentVolume"),
      typeOf("apiextensions.k8s.io/v1", "CustomResourceDefinition"),
    ];
    for (const type of types) {
      const stored = new Stored({ type });
      change(stored);
      expect(stored.removals(), type.name).toEqual(expected);
    }
  });

  it.each([
    [["statefulset"], "Deleted"],
    [["StatefulSet.apps"], "Deleted"],
    [["statefulsets.apps"], "Deleted"],
    [["StatefulSet.apps.kruise.io"], "goes"],
    [[], "goes"],
  ])("takes the kinds %j in place of its own", (kinds, verdict) => {
    const stored = new Stored({ type: statefulSets, deletionGuard: { kinds } });
    remove(stored);
    expect(stored.removals()).toEqual(both(verdict));
  });

  it.each([defaultTypes.namespaces, typeOf("apiextensions.k8s.io/v1", "CustomResourceDefinition")])(
    "guards $name whatever the kinds are",
    (type) => {
      const stored = new Stored({ type, deletionGuard: { kinds: ["ConfigMap"] } });
      place(on("a"))(stored);
      expect(stored.removals()).toEqual({ b: "PlacementEdited" });
    },
  );

  it("lists no hold for a copy that has gone, while status still names its cluster", () => {
    const stored = new Stored();
    relabel(stored);
    stored.object.status = { clusters: [{ name: "a" }, { name: "b" }] };
    const heldWith = (holders) => {
      stored.object.metadata.annotations["fedkit.io/holders"] = holders;
      return holdsIn(stored.object, stored.plan().copies).map(({ cluster }) => cluster);
    };
    expect([heldWith("a,b"), heldWith("a")]).toEqual([["b"], []]);
  });

  it("does not hold an orphaning", () => {
    const stored = new Stored({ type: claims });
    remove(stored);
    stored.object.metadata.annotations["kubefed.io/orphan"] = "true";
    expect(planStep(stored.plan().copies.get("a"), { cluster: "a", copy })).toEqual({ action: "unlabel" });
  });

  it.each([undefined, "{", '[{"own":{"matchLabels":{"a b":"c"}},"namespace":{}}]'])(
    "blames a label where the record is %s",
    (record) => {
      const stored = new Stored();
      stored.object.metadata.annotations["fedkit.io/selected-by"] = record;
      place(tier("core"))(stored);
      expect(stored.removals()).toEqual({ b: "ClusterRelabelled" });
    },
  );

  it("keeps a hold when a label makes the mistyped selector match, or the guard is turned off", () => {
    const stored = new Stored({ inside: on("a", "b") });
    place(tier("new"))(stored);
    stored.claim();
    stored.labels.a.tier = "new";
    expect(stored.claim()).toEqual([]);
    stored.configure(off);
    expect(stored.claim()).toEqual([]);
    stored.approve("b");
    expect([stored.claim(), stored.claim()]).toEqual([["b"], []]);
    expect(Object.values(stored.object.metadata.annotations).filter(Boolean)).toEqual([]);
  });

  it.each([
    ["another label", (stored) => (stored.labels.b.rack = "7"), ["b"]],
    ["an edit of the template", ({ object }) => (object.spec.template = {}), ["b"]],
    ["another typo", (stored) => (stored.labels.b.env = "pord"), []],
    ["a restore of the object", ({ object }) => (object.metadata.uid = "2"), []],
  ])("judges an approval that is followed by %s", (_, change, deleted) => {
    const stored = new Stored();
    relabel(stored);
    stored.approve("b");
    change(stored);
    expect(stored.claim()).toEqual(deleted);
  });

  it("holds the finished run of a Job that has deleted itself", () => {
    const stored = new Stored({ type: defaultTypes.jobs });
    relabel(stored);
    const stepWith = (run) => planStep(stored.plan().copies.get("b"), { cluster: "b", copy: undefined, run });
    expect([stepWith({ uid: "1" }).status, stepWith(undefined)]).toEqual(["RemovalHeld", { action: "none" }]);
  });

  it("deletes no copy without an approval, and every copy that has one", () => {
    const cluster = fc.constantFrom("a", "b");
    const selector = fc.constantFrom(env("prod"), env("prdo"), tier("core"), on("a"), on(), on("a", "b"));
    const steps = fc.array(
      fc.oneof(
        fc.record({ cluster, env: fc.constantFrom("prod", "prdo", "test") }),
        fc.record({ placement: selector }),
        fc.record({ inside: selector }),
        fc.record({ cluster, approves: fc.constant(true) }),
        fc.constant({}),
      ),
      { maxLength: 30, size: "max" },
    );
    const run = (isGuardedKind, steps) => {
      const stored = new Stored({ type: isGuardedKind ? statefulSets : defaultTypes.configMaps });
      for (const { cluster, env: value, placement, inside, approves } of steps) {
        if (value) stored.labels[cluster].env = value;
        // Of an ordinary kind, only an edit that places it nowhere is an accident.
        else if (placement)
          place(isGuardedKind || placement.clusters?.length === 2 ? placement : env("nowhere"))(stored);
        else if (inside) moveNamespace(inside)(stored);
        else if (approves && stored.removals()[cluster]) {
          stored.approve(cluster);
          expect(stored.claim()).toEqual([cluster]);
        } else expect(stored.claim()).toEqual([]);
      }
    };
    fc.assert(fc.property(fc.boolean(), steps, run), { seed: 12, numRuns: 1500 });
  });
});

describe("with the guard off", () => {
  const databases = federatedTypeFor({
    group: "example.com",
    kind: "Database",
    plural: "databases",
    namespaced: true,
  });
  const ownedBy = (uid) => owning([{ metadata: { ownerReferences: [{ uid }] } }]);
  const crds = typeOf("apiextensions.k8s.io/v1", "CustomResourceDefinition");
  const definedWith = (apiVersion) => ({
    copy: { ...copy, spec: { group: "example.com", names: { kind: "Database" } } },
    claims: owning([{ metadata: { ownerReferences: [{ apiVersion, kind: "Database" }] } }]),
  });
  const stepIn = (stored, observed) => {
    const { action, status } = planStep(stored.plan().copies.get("b"), { cluster: "b", copy, ...observed });
    return status ?? action;
  };

  it.each([
    ["a claim", claims, {}, "RemovalHeld"],
    [
      "a Namespace with a claim",
      defaultTypes.namespaces,
      { claims: owning([{ metadata: {} }]) },
      "RemovalHeld",
    ],
    ["a Namespace whose claims are unknown", defaultTypes.namespaces, { claims: "unknown" }, "RemovalHeld"],
    ["a Namespace with none", defaultTypes.namespaces, { claims: owning([]) }, "delete"],
    [
      "a bound volume",
      typeOf("v1", "PersistentVolume"),
      { copy: { ...copy, spec: { claimRef: {} } } },
      "RemovalHeld",
    ],
    ["a free volume", typeOf("v1", "PersistentVolume"), {}, "delete"],
    ["a StatefulSet that owns a claim", statefulSets, { claims: ownedBy("copy") }, "RemovalHeld"],
    ["a StatefulSet that owns none", statefulSets, { claims: ownedBy("other") }, "delete"],
    ["a custom object that owns a claim", databases, { claims: ownedBy("copy") }, "RemovalHeld"],
    ["the CRD of a claim's owner", crds, definedWith("example.com/v1"), "RemovalHeld"],
    ["another CRD", crds, definedWith("example.org/v1"), "delete"],
    ["a Deployment", defaultTypes.deployments, {}, "delete"],
  ])("judges a relabelled cluster that has %s", (_, type, observed, expected) => {
    const stored = new Stored({ type, ...off });
    relabel(stored);
    expect(stepIn(stored, observed)).toBe(expected);
  });

  it("holds a claim whose namespace no longer matches, and not one that someone has moved or deleted", () => {
    const changes = [relabel, moveNamespace(tier("core")), place(env("prdo")), remove];
    const steps = changes.map((change) => {
      const stored = new Stored({ type: claims, placement: on("a", "b"), ...off });
      change(stored);
      return stepIn(stored);
    });
    expect(steps).toEqual(["RemovalHeld", "delete", "delete", "delete"]);
  });

  it("stores nothing on an object that can't cost a volume", () => {
    expect(Object.values(new Stored(off).object.metadata.annotations).filter(Boolean)).toEqual([]);
  });
});

it("blames the namespace only if it was deleted no later than the object", () => {
  const deletedAt = (second) => ({ metadata: { deletionTimestamp: `2030-01-01T00:00:0${second}Z` } });
  const namespaces = [deletedAt(4), deletedAt(5), deletedAt(6), { metadata: {} }, undefined];
  expect(namespaces.map((each) => wentWithNamespace(deletedAt(5), each))).toEqual([
    true,
    true,
    false,
    false,
    false,
  ]);
});
