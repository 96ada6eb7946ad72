import { retryRollout, startRollout } from "@fedkit/rollout-planner";
import fc from "fast-check";
import { expect, it } from "vitest";
import { holdsOfRecord, withHolds, withMembers } from "./fleet-events.js";
import { bodyOf } from "./notice.js";
import { emptyOutbox, overflowOf, withRelease } from "./outbox.js";

const key = "shop/shop";
const app = { metadata: { namespace: "shop", name: "shop" }, spec: { notify: [{ endpoint: "chat" }] } };
const halt = { reason: "Failed", action: "Rollback", cluster: "a", stage: "canary" };

it("tells each rollout's events once and in order, however many of its states go unseen", () => {
  const rollouts = fc.array(
    fc.record({ isRetry: fc.boolean(), fails: fc.boolean(), looks: fc.array(fc.nat(2), { minLength: 2 }) }),
  );
  fc.assert(
    fc.property(rollouts, (steps) => {
      const look = (outbox, rollout) =>
        withRelease(outbox, { key, app, record: { createdAtMs: 1, rollout }, nowMs: 0 });
      let rollout = { ...startRollout(undefined, 1), isFinished: true };
      let outbox = look(emptyOutbox, rollout);
      for (const { isRetry, fails, looks } of steps) {
        const started = isRetry ? retryRollout(rollout) : startRollout(rollout, rollout.revision + 1);
        const states = fails ? [started, { ...started, halt }] : [started];
        rollout = { ...states.at(-1), isFinished: true };
        const seen = [...states.flatMap((state, index) => Array(looks[index]).fill(state)), rollout];
        for (const state of seen) outbox = look(JSON.parse(JSON.stringify(outbox)), state);
        expect(look(outbox, rollout)).toBe(outbox);
      }
      const notices = outbox.waiting.map(({ notice }) => notice);
      expect(notices.map(({ phase }) => phase)).toEqual(
        steps.flatMap(({ fails }) => ["Progressing", ...(fails ? ["Failed", "RolledBack"] : ["Complete"])]),
      );
      expect(new Set(notices.map(({ id }) => id)).size).toBe(notices.length);
    }),
    { seed: 1 },
  );
});

it("makes room at the cost of the namespace that has the most", () => {
  const waiting = [
    { owner: "" },
    { owner: "blog/blog" },
    ...Array.from({ length: 1000 }, (_, index) => ({ owner: `shop/app-${index}` })),
  ];
  expect(overflowOf({ waiting })).toEqual([{ owner: "shop/app-0" }, { owner: "shop/app-1" }]);
});

it("tells of a member that was lost and came back unseen, and not of one that was never ready", () => {
  const member = (name, status, lastTransitionTime) => ({
    name,
    object: {
      metadata: { uid: name },
      status: { conditions: [{ type: "Ready", status, lastTransitionTime }] },
    },
  });
  const look = (outbox, ...clusters) =>
    withMembers(outbox, { clusters, apps: new Map(), settings: { notify: app.spec.notify }, nowMs: 0 });
  const first = look(emptyOutbox, member("a", "True", "2030-01-01T00:00:00Z"));
  const { waiting } = look(first, member("a", "True", "2030-01-01T00:05:00Z"), member("b", "False"));
  expect(waiting.map(({ notice }) => notice.message)).toEqual([
    "The member a was not ready for a while, and is back.",
  ]);
});

it("tells no app of a hold that a team's object in another namespace has", () => {
  const record = {
    metadata: { labels: { "fedkit.io/app": "shop" }, annotations: { "fedkit.io/app-namespace": "shop" } },
    spec: {
      object: { namespace: "blog", name: "db", uid: "1", target: { kind: "StatefulSet" } },
      removals: [{ cluster: "a", id: "a:1", cause: "Deleted" }],
    },
  };
  const holds = [holdsOfRecord(record, undefined)];
  const outbox = { ...withRelease(emptyOutbox, { key, app, nowMs: 0 }), holds: [] };
  const told = (teams) => {
    const input = { holds, isComplete: true, settings: { teams } };
    const { seenAtMs } = withHolds(outbox, { ...input, seenAtMs: new Map(), nowMs: 0 });
    return withHolds(outbox, { ...input, seenAtMs, nowMs: 5000 }).outbox.waiting.length;
  };
  expect([told([]), told([{ namespace: "blog" }])]).toEqual([1, 0]);
});

it("lets no text become a mention or a link in a chat", () => {
  const notice = { message: "<!channel> @all [a](b) `c` example.com is bad.", command: "fedkit status" };
  const body = JSON.parse(bodyOf(notice, "fleet"));
  const [message, command] = [
    "??channel? ?all ?a?(b) ?c? example.com is bad.",
    "fedkit status --kubefed-namespace fleet",
  ];
  expect(body).toMatchObject({
    text: `${message.replace("example.com", "`example.com`")}\n\`${command}\``,
    blocks: [message, command].map((text) => ({ text: { type: "plain_text", text } })),
    type: "message",
    attachments: [{ content: { body: [message, command].map((text) => ({ inlines: [{ text }] })) } }],
  });
});
