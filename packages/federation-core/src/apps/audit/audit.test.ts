import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { withAnnotations } from "../../api/annotations.js";
import { withRevision } from "../record/history.js";
import { authorsOf, withAuthors } from "./authors.js";
import { partChanges, sealOf, sealsOf } from "./changes.js";
import { withAction, withAudit } from "./log.js";
import { linesWith, signaturesOn } from "./signatures.js";
import { weakeningsOf } from "./terms.js";

const entryOf = (id, mark, kind = "ConfigMap") => ({
  id,
  group: "",
  kind,
  digest: `${mark}`,
  content: { template: { mark } },
});
const revisionOf = (number, marks) => ({
  number,
  digest: marks.join(),
  entries: new Map(marks.flatMap((mark, at) => (mark ? [[`${at}`, entryOf(`${at}`, mark)]] : []))),
});

describe("signatures", () => {
  const app = { metadata: { uid: "one", generation: 2 } };
  const signature = { user: "alice", request: "edit", values: ["a"], message: "Tab\there,\nand a line" };
  const signed = withAnnotations(app, { signatures: linesWith(app, signature, "1") });

  it("count only on the app and the generation that they were made for", () => {
    expect([...signaturesOn(signed).values()]).toEqual([signature]);
    for (const other of [{ uid: "two" }, { generation: 3 }, { generation: 20 }])
      expect(signaturesOn({ metadata: { ...signed.metadata, ...other } }).size).toBe(0);
  });

  it("leave out a line that can't be read, and never outgrow the annotation", () => {
    const lines = [
      "one\t2\talice\tedit\t{",
      'one\t2\t\tedit\t{"values":[]}',
      'one\t2\tbob\tedit\t{"values":[]}\tmore',
    ];
    expect(signaturesOn(withAnnotations(app, { signatures: lines })).size).toBe(0);
    expect(linesWith(app, { ...signature, user: "bob\tedit" }, "1")).toBeUndefined();
    const large = { ...signature, values: ["x".repeat(100_000)] };
    expect(
      linesWith(withAnnotations(app, { signatures: linesWith(app, large, "1") }), large, "2"),
    ).toHaveLength(1);
  });

  it("seal a Secret's content by another way than the quick one", async () => {
    const changes = partChanges(undefined, { entries: new Map([["s", entryOf("s", "key", "Secret")]]) });
    const [seal] = (await sealsOf(changes)).values();
    expect([seal.length, seal === sealOf(changes[0])]).toEqual([16, false]);
  });
});

it("counts as an author whoever last changed a part that differs from the last good revision", () => {
  const edit = fc.record({
    user: fc.constantFrom("alice", "bob", undefined),
    at: fc.nat(2),
    mark: fc.nat(2),
    passes: fc.boolean(),
  });
  const property = fc.property(fc.array(edit, { maxLength: 20 }), (edits) => {
    const known = new Map();
    let [marks, good, record] = [[1, 1, 1], [1, 1, 1], undefined];
    const [revisions, lastEditors, since] = [new Map(), [], new Set()];
    function start(user) {
      const revision = known.get(marks.join()) ?? revisionOf(known.size + 1, marks);
      known.set(marks.join(), revision);
      revisions.set(revision.number, revision);
      const changes = partChanges(revisions.get(record?.rollout.revision), revision);
      const seals = new Map(changes.map((change) => [change.part, sealOf(change)]));
      const inbox = user ? [{ user, request: "edit", values: [...seals.values()], isVerified: true }] : [];
      const started = withAudit(withRevision(record, revision, { parts: 1, nowMs: 0 }), { inbox });
      record = withAuthors(record, started, seals, 0);
    }
    function pass() {
      record = { ...record, rollout: { ...record.rollout, lastGood: record.rollout.revision, pins: [{}] } };
      good = marks;
      since.clear();
    }
    start();
    pass();
    for (const { user, at, mark, passes } of edits) {
      if (marks[at] === mark) continue;
      marks = marks.with(at, mark);
      lastEditors[at] = user;
      since.add(user);
      start(user);
      const { users, isUnknown } = authorsOf(record, revisions);
      const owed = lastEditors.filter((_, index) => marks[index] !== good[index]);
      expect(users).toEqual(expect.arrayContaining(owed.filter(Boolean)));
      expect([...since]).toEqual(expect.arrayContaining(users));
      expect(isUnknown).toBe(owed.includes(undefined));
      if (passes) pass();
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

it("keeps a revision's authors and approvals when refusals flood its history", () => {
  let record = withRevision(undefined, revisionOf(1, [1]), { parts: 1, nowMs: 0 });
  for (const action of ["Made", "Approved"]) record = withAction(record, { action }, undefined, 0);
  for (let count = 0; count < 400; count++)
    record = withAction(record, { action: "Waived", refusal: "No" }, undefined, 0);
  const { actions } = record.audit;
  expect([actions.length, actions[0].action, actions[1].action]).toEqual([300, "Made", "Approved"]);
});

describe("weaker settings", () => {
  const window = { from: "09:00", to: "16:00", timeZone: "UTC" };
  const check = { name: "errors", max: 1 };
  const stage = {
    name: "production",
    clusterSelector: {},
    independentApproval: true,
    soak: "10m",
    maxConcurrency: 2,
    checks: [check],
    windows: [window, { ...window, days: ["Sat"] }],
  };
  const withStage = (change) => weakeningsOf({ stages: [stage] }, { stages: [{ ...stage, ...change }] });

  it.each([
    { independentApproval: false, approval: true },
    { clusterSelector: { matchLabels: { ring: "none" } } },
    { name: "other" },
    { soak: "9m" },
    { checks: [{ ...check, max: 2 }] },
    { checks: undefined },
    { windows: undefined },
    { windows: [{ ...window, to: "17:00" }] },
    { maxConcurrency: undefined },
    { maxUnreachable: 1 },
  ])("include %j", (change) => expect(withStage(change)).toHaveLength(1));

  it.each([
    {},
    { soak: "1h" },
    { checks: [{ name: "more" }, check] },
    { windows: [window] },
    { maxConcurrency: 1 },
    { approval: true },
  ])("don't include %j", (change) => expect(withStage(change)).toEqual([]));

  it("include another deadline, and no rollback", () => {
    expect(
      weakeningsOf({ stages: [stage] }, { stages: [stage], deadline: "1s", onFailure: "Pause" }),
    ).toHaveLength(2);
  });
});
