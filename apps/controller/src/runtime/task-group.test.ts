import { once } from "node:events";
import { expect, it } from "vitest";
import { Supervisor } from "./supervisor.js";
import { TaskGroup } from "./task-group.js";

const never = new AbortController().signal;

it("stops every task when one fails, and rejects with that failure", async () => {
  let stopped = false;
  const running = TaskGroup.run(never, (tasks) => {
    tasks.child().spawn((signal) => once(signal, "abort").then(() => (stopped = true)));
    tasks.spawn(() => Promise.reject(new Error("bug")));
  });
  await expect(running).rejects.toThrow("bug");
  expect(stopped).toBe(true);
});

it("restarts what a supervisor holds only when its inputs change", async () => {
  const history = [];
  await TaskGroup.run(never, (root) => {
    const supervisor = new Supervisor(root);
    for (const inputs of [{ n: 1 }, { n: 1 }, { n: 2 }, undefined]) {
      supervisor.ensure(inputs, (tasks, { n }) => {
        history.push(`start ${n}`);
        tasks.onStop(() => history.push(`stop ${n}`));
      });
    }
  });
  expect(history).toEqual(["start 1", "stop 1", "start 2", "stop 2"]);
});
