import { expect, it, onTestFinished, vi } from "vitest";
import { timeSlice } from "./time-slice.js";

it("lets the event loop turn once work has run for 10 ms, and not before", async () => {
  let now = 0;
  const clock = vi.spyOn(performance, "now").mockImplementation(() => now);
  onTestFinished(() => clock.mockRestore());
  let turnedAt;
  setImmediate(() => (turnedAt = now));
  for (; now < 15; now++) await timeSlice();
  expect(turnedAt).toBe(10);
});

it("admits a slice of the waiting work in each turn, the urgent first", async () => {
  await new Promise(setImmediate);
  let now = 1000;
  const clock = vi.spyOn(performance, "now").mockImplementation(() => now);
  onTestFinished(() => clock.mockRestore());
  await timeSlice();
  now += 10;
  const history = [];
  const work = async (priority) => {
    await timeSlice(priority);
    history.push(priority);
    now += 5;
  };
  const all = Promise.all(["normal", "normal", "normal", "urgent"].map(work));
  setImmediate(() => history.push("turn"));
  await all;
  expect(history).toEqual(["urgent", "normal", "turn", "normal", "normal"]);
});
