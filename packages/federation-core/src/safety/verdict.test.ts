import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { desiredStateOf } from "../../test/one-object.js";
import { formatAnnotations } from "../api/annotations.js";
import { defaultTypes, federatedTypeFor } from "../api/resources/federated-type.js";
import { readSettings } from "../api/resources/settings.js";
import { builtInTypeOf } from "../manifests/built-in-kinds.js";
import { guardAnnotations } from "./holds.js";
import { planStep } from "./step.js";
import { reportedTakeover } from "./takeover.js";

const { configMaps, namespaces, secrets } = defaultTypes;
const statefulSets = federatedTypeFor(builtInTypeOf("apps/v1", "StatefulSet"));
const databases = federatedTypeFor({
  group: "example.com",
  version: "v1",
  kind: "Database",
  plural: "databases",
  namespaced: true,
});
const everywhere = { clusterSelector: {} };
const managed = { "kubefed.io/managed": "true" };
const noClaims = { claims: [], owners: [] };
const deleted = { deletionTimestamp: "now" };

function stateOf({ type = configMaps, template = {}, metadata = {}, notes = {}, config = {} }) {
  const own = { namespace: "shop", name: "shop", uid: "1", creationTimestamp: "2030", annotations: notes };
  return desiredStateOf({
    type,
    object: {
      metadata: { ...own, finalizers: ["kubefed.io/sync-controller"], ...metadata },
      spec: { placement: everywhere, template },
    },
    clusters: [{ name: "a", object: { metadata: {} } }],
    holders: ["a"],
    namespace: { metadata: {}, spec: { placement: everywhere } },
    settings: readSettings({ spec: { scope: "Cluster", ...config } }).settings,
    systemNamespace: "system",
  });
}

const inMember = (metadata = {}, body = {}) => ({
  metadata: { namespace: "shop", name: "shop", uid: "copy", ...metadata },
  ...body,
});
const ours = (origin?) =>
  inMember({ labels: managed, annotations: origin && { "fedkit.io/origin": origin } });
const stepFor = (input, observed) => planStep(stateOf(input).copies.get("a"), { cluster: "a", ...observed });
const wordFor = ({ action, status, about }) => status ?? about ?? action;
const ownedBy = (uid, owner) => ({ metadata: { uid, ownerReferences: [{ uid: owner }] } });

describe("a deletion", () => {
  const secret = { kind: "Secret", metadata: { namespace: "shop", name: "login" } };
  const managedSecret = { ...secret, metadata: { ...secret.metadata, labels: managed } };
  const fate = (word) => new Map([["Secret shop/login", word]]);

  it.each([
    ["a stateless copy", configMaps, { copy: ours(), claims: noClaims }, "delete"],
    ["a copy whose claims have not been read", configMaps, { copy: ours() }, "claims"],
    ["an adopted copy", configMaps, { copy: ours("Adopted") }, "RemovalHeld"],
    ["a copy with a garbled origin", configMaps, { copy: ours("adpoted") }, "RemovalHeld"],
    [
      "the owner of a claim",
      configMaps,
      { copy: ours(), claims: { claims: [ownedBy("c", "copy")], owners: [] } },
      "RemovalHeld",
    ],
    [
      "the owner of a claim's owner",
      databases,
      { copy: ours(), claims: { claims: [ownedBy("c", "set")], owners: [ownedBy("set", "copy")] } },
      "RemovalHeld",
    ],
    [
      "a copy beside owners that own each other",
      databases,
      {
        copy: ours(),
        claims: { claims: [ownedBy("c", "x")], owners: [ownedBy("x", "y"), ownedBy("y", "x")] },
      },
      "delete",
    ],
    [
      "a custom object whose claims are hidden",
      databases,
      { copy: ours(), claims: "unknown" },
      "RemovalHeld",
    ],
    ["a ConfigMap whose claims are hidden", configMaps, { copy: ours(), claims: "unknown" }, "delete"],
    ["an adopted Namespace", namespaces, { copy: ours("Adopted") }, "unlabel"],
    ["a Namespace of unknown origin", namespaces, { copy: ours(), contents: [] }, "RemovalHeld"],
    [
      "an empty Namespace",
      namespaces,
      { copy: ours("Created"), contents: [{ kind: "Lease", metadata: {} }] },
      "delete",
    ],
    [
      "a Namespace with a hand-made Secret",
      namespaces,
      { copy: ours("Created"), contents: [secret] },
      "RemovalHeld",
    ],
    [
      "a Namespace with a copy that stays",
      namespaces,
      { copy: ours("Created"), contents: [managedSecret] },
      "RemovalHeld",
    ],
    [
      "a Namespace with a copy that is going",
      namespaces,
      { copy: ours("Created"), fates: fate("going") },
      "WaitingForRemoval",
    ],
    [
      "a Namespace whose contents are hidden",
      namespaces,
      { copy: ours("Created"), contents: "unknown" },
      "RemovalHeld",
    ],
  ])("of %s", (_, type, observed, expected) => {
    expect(wordFor(stepFor({ type, metadata: deleted }, observed))).toBe(expected);
  });

  it("that is approved still spares an adopted Namespace, and one with a suspended copy", () => {
    const input = { type: namespaces, metadata: deleted };
    const notes = { "fedkit.io/approved-removals": stateOf(input).copies.get("a").hold.id };
    const observations = [
      { copy: ours() },
      { copy: ours("Adopted") },
      { copy: ours("Created"), fates: fate("suspended") },
    ];
    expect(observations.map((each) => wordFor(stepFor({ ...input, notes }, each)))).toEqual([
      "delete",
      "unlabel",
      "Suspended",
    ]);
  });

  it("with the guard off asks nothing about the origin", () => {
    const input = { type: namespaces, metadata: deleted, config: { deletionGuard: { enabled: false } } };
    expect(stepFor(input, { copy: ours("Adopted") }).action).toBe("delete");
  });
});

describe("a recreation", () => {
  const recreating = { template: { spec: { size: 2 } }, notes: { "fedkit.io/recreate": "true" } };
  const ownsClaim = { claims: [ownedBy("c", "copy")], owners: [] };
  const retaining = { ...ours(), spec: { persistentVolumeClaimRetentionPolicy: { whenDeleted: "Delete" } } };

  it.each([
    ["a stateless copy", {}, { copy: ours(), claims: noClaims }, "recreate"],
    ["an adopted copy", {}, { copy: ours("Adopted") }, "RemovalHeld"],
    ["the owner of a claim", { type: databases }, { copy: ours(), claims: ownsClaim }, "RemovalHeld"],
    [
      "a listed kind",
      { type: databases, config: { deletionGuard: { kinds: ["Database"] } } },
      { copy: ours() },
      "RemovalHeld",
    ],
    [
      "a StatefulSet, whose claims stay",
      { type: statefulSets },
      { copy: retaining, claims: ownsClaim },
      "recreate",
    ],
  ])("of %s", (_, input, observed, expected) => {
    expect(wordFor(stepFor({ ...recreating, ...input }, { ...observed, isUpdateInvalid: true }))).toBe(
      expected,
    );
  });

  it("is approved for one template only", () => {
    const observed = { copy: ours("Adopted"), isUpdateInvalid: true };
    const { id } = stepFor(recreating, observed).hold;
    const approved = { ...recreating, notes: { ...recreating.notes, "fedkit.io/approved-removals": id } };
    const edited = { ...approved, template: { spec: { size: 3 } } };
    expect([approved, edited].map((input) => wordFor(stepFor(input, observed)))).toEqual([
      "recreate",
      "RemovalHeld",
    ]);
    const kept = (input) =>
      formatAnnotations(guardAnnotations(stateOf(input).guard, ["a"]))["fedkit.io/approved-removals"];
    expect([kept(approved), kept(edited)]).toEqual([id, undefined]);
  });
});

describe("a takeover", () => {
  /** As a member with no defaults would answer. */
  function decide(input, copy, more = {}) {
    const step = stepFor(input, { copy, ...more });
    if (step.about !== "trial") return step;
    return stepFor(input, {
      copy,
      ...more,
      trial: { before: { kind: step.write.desired.kind, ...copy }, after: step.write.desired },
    });
  }
  const originIn = ({ desired }) => desired.metadata.annotations?.["fedkit.io/origin"];
  const [red, blue] = ["red", "blue"].map((color) => ({ data: { color } }));

  it("happens exactly if no value would change", () => {
    const map = fc.dictionary(fc.constantFrom("a", "b", "c"), fc.constantFrom("1", "2"), {
      noNullPrototype: true,
    });
    const content = fc.record({ data: map, labels: map }, { noNullPrototype: true });
    const pair = fc.oneof(
      fc.tuple(content, content),
      content.map((each) => [each, each]),
    );
    const sorted = ({ data, labels }) =>
      JSON.stringify([data, labels].map((each) => Object.entries(each).sort()));
    fc.assert(
      fc.property(pair, ([theirs, wanted]) => {
        const template = { metadata: { labels: wanted.labels }, data: wanted.data };
        const step = decide({ template }, inMember({ labels: theirs.labels }, { data: theirs.data }));
        expect(wordFor(step)).toBe(sorted(theirs) === sorted(wanted) ? "update" : "AlreadyExists");
      }),
      { seed: 25, numRuns: 500 },
    );
  });

  it("names the difference, and quotes no value of a Secret", () => {
    expect(decide({ template: blue }, inMember({}, red)).message).toContain(
      'change data.color from "red" to "blue"',
    );
    const { message } = decide({ type: secrets, template: blue }, inMember({ labels: { team: "db" } }, red));
    expect(message).toMatch(/would change data\.color, remove metadata\.labels\.team\. .*--adopt/);
    expect(message).not.toMatch(/red|blue/);
  });

  it("goes ahead for an agreement to it, and for no other", () => {
    const { takeover, message } = decide({ template: blue }, inMember({}, red));
    const status = { clusters: [{ name: "a", status: "AlreadyExists", message }] };
    expect(reportedTakeover({ metadata: {}, status }, "a")).toEqual(takeover);
    const agreeing = (word, uid = "copy") =>
      wordFor(decide({ template: blue, notes: { "fedkit.io/adopt": word } }, inMember({ uid }, red)));
    expect(["true", "b, a", takeover.id].map((word) => agreeing(word))).toEqual([
      "update",
      "update",
      "update",
    ]);
    expect([agreeing("false"), agreeing("b"), agreeing(takeover.id, "another")]).toEqual(
      Array(3).fill("AlreadyExists"),
    );
  });

  it("is marked on the copy, and the mark outlasts updates", () => {
    expect(originIn(decide({ template: red }, inMember({}, red)))).toBe("Adopted");
    for (const strategy of ["Replace", "ServerSideApply"])
      expect(
        originIn(
          decide({ template: blue, notes: { "fedkit.io/update-strategy": strategy } }, ours("Adopted")),
        ),
      ).toBe("Adopted");
    expect([namespaces, configMaps].map((type) => originIn(decide({ type }, undefined)))).toEqual([
      "Created",
      undefined,
    ]);
  });

  it("is none for a namespace's default service account, unless someone has added to it", () => {
    const input = {
      type: defaultTypes.serviceAccounts,
      metadata: { name: "default" },
      template: { automountServiceAccountToken: false },
    };
    const accounts = [{}, { automountServiceAccountToken: true }].map((body) =>
      inMember({ name: "default" }, body),
    );
    expect(accounts.map((account) => wordFor(decide(input, account)))).toEqual(["update", "AlreadyExists"]);
  });

  it("is none for our own copy that has lost its label", () => {
    const repair = (creationTimestamp) =>
      decide({ template: blue }, inMember({ creationTimestamp }, red), { knownUid: "copy" });
    expect([repair("2031").action, originIn(repair("2031")), originIn(repair("2029"))]).toEqual([
      "update",
      undefined,
      "Adopted",
    ]);
  });
});
