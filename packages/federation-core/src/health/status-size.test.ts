import { expect, it } from "vitest";
import { fitStatus } from "./status-size.js";

const text = (kilobytes) => "x".repeat(kilobytes * 1000);
const object = { metadata: {}, spec: { template: { data: text(1000) } } };
const statusAt = (lastUpdateTime) => ({
  conditions: [{ type: "Propagation", status: "True", lastUpdateTime }],
  clusters: [100, 400, 200].map((size) => ({ name: `c${size}`, remoteStatus: { text: text(size) } })),
});

it("leaves out the largest remoteStatus, and no more than it must", () => {
  expect(fitStatus({ ...object, spec: {} }, statusAt("1"))).toEqual(statusAt("1"));
  const { clusters } = fitStatus(object, statusAt("1"));
  expect(clusters.map(({ remoteStatus }) => remoteStatus !== undefined)).toEqual([true, false, true]);
  expect(clusters[1].message).toMatch(/too large/);
});

it("gives no reason to write again", () => {
  const stored = fitStatus(object, statusAt("1"));
  expect(fitStatus({ ...object, status: stored }, statusAt("2"), stored)).toBe(stored);
});

it("shortens messages where there is nothing else to leave out", () => {
  const clusters = Array.from({ length: 600 }, (_, index) => ({ name: `c${index}`, message: text(1) }));
  expect(JSON.stringify({ ...object, status: fitStatus(object, { clusters }) }).length).toBeLessThan(1.2e6);
});
