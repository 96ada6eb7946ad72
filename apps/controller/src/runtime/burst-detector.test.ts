import { expect, it } from "vitest";
import { BurstDetector } from "./burst-detector.js";

it("is on during a burst, and neither during a steady trickle nor after the burst", () => {
  let now = 0;
  const burst = new BurstDetector({ now: () => now });
  const isOnAfter = (steps, apartMs) => {
    for (let step = 0; step < steps; step++) {
      now += apartMs;
      burst.noteStep();
    }
    return burst.isOn;
  };
  expect([isOnAfter(4, 0), isOnAfter(500, 50), isOnAfter(50, 2), isOnAfter(1, 500)]).toEqual([
    false,
    false,
    true,
    false,
  ]);
});
