import fc from "fast-check";
import { expect, it } from "vitest";
import { judgeApplication } from "./admission.js";

const invited = (invitation = {}, agent = undefined) => ({
  name: "fedkit-agent-shop",
  gatewayUrl: "https://gateway.test",
  host: { name: "host", id: "1", memberId: "h" },
  invitation: { digest: "i", expiresAt: "2030-01-01T00:00:00Z", ...invitation },
  agent,
});
const first = { keyDigest: "k", memberId: "m", invitationDigest: "i", provenKeyDigest: undefined };
const judge = (application, record, { memberIds = {}, nowMs = 0 } = {}) =>
  judgeApplication(
    { ...first, ...application },
    { cluster: "shop", record, memberIds: new Map(Object.entries(memberIds)), nowMs },
  );
const admitted = judge({}, invited()).record;

it("admits the first agent, and again if it missed the answer", () => {
  expect(admitted).toMatchObject({ invitation: { isUsed: true }, agent: { keyDigest: "k", memberId: "m" } });
  expect(judge({}, admitted)).toEqual({ record: admitted });
});

it.each([
  ["a second key", { keyDigest: "other" }, admitted, {}, /Another agent has used/],
  ["an old invitation", { invitationDigest: "old" }, invited(), {}, /was replaced/],
  ["a cluster that has left", {}, undefined, {}, /has left the fleet/],
  ["a late agent", {}, invited(), { nowMs: Date.parse("2030-01-01T00:00:00Z") }, /expired at 2030/],
  ["another cluster than the direct one", {}, invited(), { memberIds: { shop: "x" } }, /not the cluster/],
  [
    "another cluster than the last agent's",
    { memberId: "x" },
    invited({}, admitted.agent),
    {},
    /not the cluster/,
  ],
  ["a member under another name", {}, invited(), { memberIds: { east: "m" } }, /already joined as "east"/],
  ["the host", { memberId: "h" }, invited(), {}, /is the host/],
  ["a renewal without a certificate", { invitationDigest: undefined }, admitted, {}, /does not know/],
  [
    "a renewal with another cluster's certificate",
    { invitationDigest: undefined, provenKeyDigest: "east" },
    admitted,
    {},
    /does not know/,
  ],
])("refuses %s", (_, application, record, situation, refusal) => {
  expect(judge(application, record, situation).refusal).toMatch(refusal);
});

it("admits a rebuilt cluster when the invitation says so", () => {
  const record = invited({ admitsAnyCluster: true }, admitted.agent);
  expect(judge({ keyDigest: "new", memberId: "x" }, record).record.agent).toEqual({
    keyDigest: "new",
    memberId: "x",
  });
});

it("admits the host if it is that member already", () => {
  expect(judge({ memberId: "h" }, invited(), { memberIds: { shop: "h" } }).record.agent.memberId).toBe("h");
});

it("never certifies two keys for one invitation", () => {
  const key = fc.constantFrom("k1", "k2", "k3");
  const application = fc.record({
    keyDigest: key,
    memberId: fc.constantFrom("m1", "m2"),
    invitationDigest: fc.constantFrom("i", "other", undefined),
    provenKeyDigest: fc.option(key, { nil: undefined }),
  });
  fc.assert(
    fc.property(fc.array(application), fc.boolean(), (applications, admitsAnyCluster) => {
      let record = invited({ admitsAnyCluster });
      const certified = new Set();
      for (const each of applications) {
        const verdict = judge(each, record);
        if (verdict.record) certified.add(each.keyDigest);
        record = verdict.record ?? record;
      }
      expect(certified.size).toBeLessThanOrEqual(1);
    }),
    { seed: 1, numRuns: 500 },
  );
});
