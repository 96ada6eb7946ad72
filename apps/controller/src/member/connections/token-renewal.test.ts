import { ApiError } from "@fedkit/kube-client";
import { expect, it } from "vitest";
import { memoryFleet } from "../../../test/memory-fleet.js";
import { renewTokens } from "./token-renewal.js";

const hour = 3_600_000;

/** A member that issues tokens for four hours, by a clock that is `skewMs` ahead of ours. */
async function renewing(skewMs = 0) {
  const { tasks, context, clock, logs } = await memoryFleet();
  const trueDate = clock.date;
  const setOff = (byMs) => (clock.date = () => trueDate() + byMs);
  function issue() {
    const iat = Math.floor((trueDate() + skewMs) / 1000);
    const token = `e30.${Buffer.from(JSON.stringify({ iat, exp: iat + 4 * 3600 })).toString("base64url")}.x`;
    return { kind: "Token", token, ttlMs: 4 * hour };
  }
  const member = {
    renewals: 0,
    credential: issue(),
    async renewToken() {
      if (member.refusal) throw member.refusal;
      member.renewals++;
      return (member.credential = issue()).token;
    },
  };
  renewTokens({ tasks, context }, member);
  return { member, clock, logs, setOff };
}

it.each([
  [0, 2],
  [-24 * hour, 3],
  [24 * hour, 3],
])("renews once an hour, with a member's clock that differs by %d ms", async (skewMs, renewals) => {
  const { member, clock } = await renewing(skewMs);
  await clock.advance(2.5 * hour);
  expect(member.renewals).toBe(renewals);
});

it.each([[[48, 0]], [[-48, 0]], [[-48, -96]], [[0.5, -0.4, 0.3]], [[-0.4, -0.8, -1.2, -1.6]]])(
  "goes on renewing, with no storm, while our date is off by %j hours",
  async (offsets) => {
    const { member, clock, setOff } = await renewing();
    for (const hours of offsets) {
      await clock.advance(0.5 * hour);
      setOff(hours * hour);
      const before = member.renewals;
      await clock.advance(1.01 * hour);
      expect([1, 2]).toContain(member.renewals - before);
    }
  },
);

it("keeps trying, and says once why it can't", async () => {
  const { member, clock, logs } = await renewing();
  member.refusal = new ApiError(403, { message: "forbidden" });
  await clock.advance(1.1 * hour);
  expect([member.renewalProblem, logs.filter(({ level }) => level === 40).length]).toEqual(["forbidden", 1]);
  member.refusal = undefined;
  await clock.advance(10_000);
  expect([member.renewalProblem, member.renewals]).toEqual([undefined, 1]);
});
