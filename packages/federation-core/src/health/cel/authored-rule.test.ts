import { describe, expect, it } from "vitest";
import { federateManifests } from "../../manifests/manifests.js";
import { healthOfMember } from "../readiness.js";
import { healthOfCopy } from "../rules.js";
import { mistakeInRule } from "./authored-rule.js";

const target = { group: "example.com", plural: "widgets" };
const widget = (status, more = {}) => ({ metadata: { generation: 2 }, spec: { size: 3 }, status, ...more });
const judged = (rule, copy) => healthOfCopy(copy, { target, ...rule });
const stateOf = ({ problem, failed, reason }) =>
  reason === "HealthUnknown" ? "Unknown" : failed ? "Failed" : problem ? "InProgress" : "Current";

it.for([
  [{ inProgress: "true", failed: "true", current: "true" }, "InProgress"],
  [{ inProgress: "false", failed: "true", current: "true" }, "Failed"],
  [{ inProgress: "false", failed: "false", current: "true" }, "Current"],
  [{ current: "false" }, "InProgress"],
  [{ failed: "status.absent", current: "true" }, "Unknown"],
  [{ current: "status.phase" }, "Unknown"],
  [{ current: "1 / (spec.size - 3) == 1" }, "Unknown"],
  [{ current: "status.phase ==" }, "Unknown"],
  [{ failed: "false" }, "Unknown"],
])("takes the expressions in Flux's order, and an error for unknown: %j", ([rule, state]) => {
  expect(stateOf(judged(rule, widget({ phase: "Failed" })))).toBe(state);
});

it("asks no expression about a status of another generation, or a copy that is terminating", () => {
  const deleted = widget({}, { metadata: { deletionTimestamp: "2026-01-01T00:00:00Z" } });
  for (const copy of [widget({ observedGeneration: 1 }), deleted])
    expect(stateOf(judged({ failed: "true", current: "true" }, copy))).toBe("InProgress");
});

it("waits for a status only if the rule reads it", () => {
  expect(judged({ current: "status.ready" }, widget()).problem).toBe("It has no status yet");
  expect(judged({ current: "spec.size == 3" }, widget())).toEqual({});
});

it.for([
  "status.conditions.filter(e, e.type == 'Ready').all(e, e.status == 'True')",
  "status.conditions.exists(e, e.observedGeneration == metadata.generation)",
  "status.conditions.map(e, e.type).join(',') == 'Ready,Synced'",
  "status.?absent.orValue([]).size() == 0 && status.?phase.orValue('') == 'Up'",
  "has(status.conditions[0].type) && !has(status.conditions[1].reason) && !has(status.absent)",
  "status.bytes == 9223372036854775807 && status.bytes - 1 > spec.size",
  "spec.size + 1 == 4 && spec.size / 2 == 1 && -spec.size < 0 && (1 + 2) * 3 == 9",
  "status.load > 0.25 && status.load < 1",
  "status.phase in ['Up', 'Idle'] ? status['phase'].startsWith('U') : false",
  "status.phase.matches('(?i)^up$') && matches(status.phase, r'\\w+')",
  "status.constructor == 'x' && {'a': (1)}.a == 1 && status.nothing == null",
  "cel.bind(c, status.conditions[0], c.type == 'Ready') // a comment",
  "timestamp('2026-01-01T00:00:00Z') + duration('1h') > timestamp('2026-01-01T00:30:00Z')",
  "status.absent == 1 || int('12') == 12",
  "'''two\nlines'''.size() == 9 && ('a') + \"b\" == 'ab'",
])("finds %s true", (current) => {
  const conditions = ["Ready", "Synced"].map((type) => ({ type, status: "True", observedGeneration: 2 }));
  const status = {
    conditions,
    phase: "Up",
    bytes: 2n ** 63n - 1n,
    load: 0.5,
    constructor: "x",
    nothing: null,
  };
  expect(judged({ current }, widget(status))).toEqual({});
});

it.for([
  ["status.phase = 'Up'", "line 1, column 14"],
  ["status.ready &&\n  (status.phase == 'Up'", "line 2, column 24"],
  ["status.ready &&\n  nonsense(status)", /line 2, column 3: .*nonsense/],
  ["status.phase.matches('(')", /line 1, column \d+: .*missing closing/],
  ["kind.matches('(?i)[b-𞥂]')", "only ranges of ASCII"],
  ["1 + 1", "not a bool"],
  ["(".repeat(2000) + "true" + ")".repeat(2000), "does not compile"],
])("refuses case %# with its position", ([current, position]) => {
  expect(mistakeInRule({ current })).toMatch(/^health.current does not compile at/);
  expect(mistakeInRule({ current })).toMatch(position);
});

describe("a rule's cost", () => {
  const status = { items: Array.from({ length: 1000 }, (_, index) => index), text: "a".repeat(500_000) };
  const doubled = (seed, twice, use) =>
    `cel.bind(v, ${seed}, ${`cel.bind(v, ${twice}, `.repeat(40)}${use}${")".repeat(41)}`;

  it.for([
    "status.items.all(a, status.items.all(b, status.items.all(c, true)))",
    "status.items.exists(a, status.items.exists(b, status.items.exists(c, c.absent))) || true",
    doubled("'ab'", "v + v", "v.size() > 0"),
    doubled("[1]", "v + v", "v.size() > 0"),
    doubled("[1]", "[v, v]", "v == v"),
    doubled("[1]", "[optional.of(v), optional.of(v)]", "v == v"),
    "status.items.map(a, 'x').join(status.text) != ''",
    "status.text.lastIndexOf(status.text.substring(250000) + 'b') < 0",
    "status.text.matches('(a{1,100}){1,10}b')",
    `duration('${"1".repeat(3000)}') > duration('1s')`,
  ])("is limited in case %#", (current) => {
    expect(judged({ current }, widget(status)).problem).toMatch("costs too much");
  });

  it("lets a pattern take only linear time", () => {
    const copy = widget({ text: `${"a".repeat(200)}!` });
    expect(judged({ current: "!status.text.matches('^(a+)+$')" }, copy)).toEqual({});
  });

  it("leaves room for a look at each of many items", () => {
    expect(judged({ current: "status.items.all(a, a >= 0 && a < 1000)" }, widget(status))).toEqual({});
  });
});

it("keeps a Secret's values out of its errors", () => {
  const secret = { kind: "Secret", metadata: {}, data: { password: "aHVudGVyMg==" } };
  const rules = { target: { group: "", plural: "secrets" }, current: "metadata[data.password] == 1" };
  expect(healthOfCopy(secret, rules).problem).toBe(
    "Its health is unknown, since health.current gave an error",
  );
});

describe("in a policy", () => {
  const manifests = ["one", "other"].map((name) => ({
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: { name },
  }));
  const federated = (health) =>
    federateManifests(manifests, { policy: { rules: [{ match: { name: "one" }, health }] } });

  it("replaces the type's whole rule, for the objects that it matches and no others", () => {
    const rules = { target, failed: "true", current: "false" };
    const isReady = (object) => healthOfMember({ name: "a" }, widget({}), { object, rules }).ready;
    expect(federated({ current: "true" }).objects.map(isReady)).toEqual([true, false]);
  });

  it("is refused if it does not compile", () => {
    expect(() => federated({ current: "true", failed: "a b" })).toThrow(
      /Rule 1: health.failed does not compile at line 1, column 3/,
    );
  });
});
