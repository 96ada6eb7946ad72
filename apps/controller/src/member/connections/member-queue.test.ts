import { expect, it } from "vitest";
import { memoryFleet } from "../../../test/memory-fleet.js";
import { MemberQueue } from "./member-queue.js";

it.each([
  [3, 16],
  [50, 8],
  [1000, 4],
])("lets each of %i members have %i requests in flight", async (fleetSize, expected) => {
  const { tasks, context, clock } = await memoryFleet();
  let started = 0;
  const handle = () => new Promise((resolve) => (started++, tasks.onStop(resolve)));
  const enqueue = new MemberQueue(tasks, context, "c", () => fleetSize).open(tasks, "type", handle);
  for (let index = 0; index < 20; index++) enqueue(`key-${index}`, "normal");
  await clock.settle();
  expect(started).toBe(expected);
});

it("starts caches one after another, and waits 2 s at most for one that hangs", async () => {
  const { tasks, context, clock } = await memoryFleet();
  const queue = new MemberQueue(tasks, context, "c", () => 1);
  const startedAt = [];
  for (const opened of [Promise.resolve(), new Promise(() => {}), Promise.resolve()])
    queue.turnToOpen(() => opened).then(() => startedAt.push(clock.now() - 5000));
  await clock.advance(10_000);
  expect(startedAt).toEqual([0, 0, 2000]);
});
