import { describe, expect, it } from "vitest";
import { planMerge } from "./merge.js";
import { findObstacles, refusedFields } from "./obstacles.js";

const manager = (name, operation, fields) => ({ manager: name, operation, fieldsV1: { "f:spec": fields } });
const copyOf = (spec, ours, theirs?, ownedKeys?) => ({
  metadata: {
    ...(ownedKeys && { annotations: { "fedkit.io/owned-keys": JSON.stringify(ownedKeys) } }),
    managedFields: [
      manager("fedkit", "Apply", ours),
      ...(theirs ? [manager("someone", "Update", theirs)] : []),
    ],
  },
  spec,
});
const merge = (spec, copy?, options?) => planMerge({ metadata: {}, spec }, copy, options);
const listed = ({ applied }) => JSON.parse(applied.metadata.annotations?.["fedkit.io/owned-keys"] ?? "null");
const item = (keys, ...fields) => ({
  [`k:${JSON.stringify(keys)}`]: Object.fromEntries([
    [".", {}],
    ...[...Object.keys(keys), ...fields].map((key) => [`f:${key}`, {}]),
  ]),
});

describe("an atomic map", () => {
  const whole = { "f:selector": {} };

  it("has its keys listed when it is made, unless it is a workload's own selector", () => {
    expect(listed(merge({ selector: { matchLabels: { b: "1", a: "1" } } }))).toEqual({
      "spec.selector": ["matchLabels"],
      "spec.selector.matchLabels": ["a", "b"],
    });
    expect(listed(merge({ selector: { a: "1" }, template: {} }))).toBeNull();
  });

  it("that only we wrote is sent as it is, and is not listed afterwards", () => {
    const merged = merge({ selector: { a: "1" } }, copyOf({ selector: { a: "1", b: "1" } }, whole));
    expect([merged.applied, merged.expected.spec]).toEqual([
      { metadata: {}, spec: { selector: { a: "1" } } },
      { selector: { a: "1" } },
    ]);
  });

  it("keeps a member's key, and loses one that we sent", () => {
    const copy = copyOf({ selector: { a: "2", b: "1", hash: "1" } }, {}, whole, {
      "spec.selector": ["a", "b"],
    });
    const merged = merge({ selector: { a: "1" } }, copy);
    expect([merged.applied.spec, listed(merged)]).toEqual([
      { selector: { a: "1", hash: "1" } },
      { "spec.selector": ["a"] },
    ]);
  });

  it("keeps a member's key at any depth, with nothing listed", () => {
    const present = { matchLabels: { a: "1", hash: "1" }, matchExpressions: [{ key: "k" }] };
    expect(
      merge({ selector: { matchLabels: { a: "1" } } }, copyOf({ selector: present }, {}, whole)).applied.spec,
    ).toEqual({ selector: present });
  });

  it("goes whole when the template drops it", () => {
    const copy = copyOf({ selector: { a: "1", hash: "1" } }, whole, whole, { "spec.selector": ["a"] });
    const { expected, removesMore } = merge({}, copy);
    expect([expected.spec, removesMore]).toEqual([{}, true]);
  });
});

describe("an item that the template lacks", () => {
  const [ours, theirs] = [
    { name: "A", value: "1" },
    { name: "B", value: "1" },
  ];
  const envAfter = (found, isRepair) =>
    merge({ env: [ours] }, copyOf({ env: [found] }, {}, { "f:env": item({ name: "B" }, "value") }), {
      isRepair,
    }).expected.spec.env;

  it("goes if it is ours with another key", () => expect(envAfter(theirs, true)).toEqual([ours]));
  it("stays if ours is new", () => expect(envAfter(theirs, false)).toEqual([theirs, ours]));
  it("stays if it is unlike ours", () => expect(envAfter({ name: "B", value: "2" }, true)).toHaveLength(2));

  it("is told from ours by a key that the server defaults", () => {
    const [tcp, udp] = ["TCP", "UDP"].map((protocol) => ({ port: 53, protocol }));
    const copy = copyOf({ ports: [udp, tcp] }, { "f:ports": item(tcp) }, { "f:ports": item(udp) });
    expect(merge({ ports: [{ port: 53 }] }, copy).expected.spec.ports).toEqual([udp, { port: 53 }]);
  });
});

describe("obstacles", () => {
  const probe = { exec: {}, timeoutSeconds: 9 };
  const theirs = {
    "f:paused": {},
    "f:probe": { "f:exec": {}, "f:timeoutSeconds": {} },
    "f:size": { "f:limit": {} },
  };
  const copy = copyOf(
    { probe, paused: true, size: { request: 1, limit: 1 } },
    { "f:size": { "f:request": {} } },
    theirs,
  );
  const { leftovers } = merge({ probe: { httpGet: {} }, size: { request: 2 } }, copy);
  const namesOf = (found) => found?.map(({ name }) => name);

  it("are the fewest leftovers that have to go", async () => {
    const refused = refusedFields({ causes: [{ field: "spec.probe.httpGet" }] });
    const trial = async (without) => (namesOf(without).includes("spec.probe.exec") ? undefined : refused);
    expect(namesOf(await findObstacles(leftovers, refused, trial))).toEqual(["spec.probe.exec"]);
  });

  it("are found beside one that can't go", async () => {
    const trial = async (without) =>
      namesOf(without).join() === "spec.probe.exec" ? undefined : ["spec.other"];
    expect(
      namesOf(await findObstacles(leftovers, refusedFields({ causes: [{ field: "<nil>" }] }), trial)),
    ).toEqual(["spec.probe.exec"]);
  });

  it("do not include a member's limit on a number of ours", async () => {
    expect(await findObstacles(leftovers, ["spec.size.request"], async () => undefined)).toBeUndefined();
  });

  it("cost one trial if the fault is the template's own", async () => {
    let trials = 0;
    const trial = async () => (trials++, ["spec.probe.httpGet"]);
    expect([await findObstacles(leftovers, ["spec.probe.httpGet"], trial), trials]).toEqual([undefined, 1]);
  });
});
