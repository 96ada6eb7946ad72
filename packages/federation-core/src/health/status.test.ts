import fc from "fast-check";
import { expect, it } from "vitest";
import { isClusterReady } from "../api/resources/cluster.js";
import { planClusterStatus } from "./cluster-health.js";
import { planStatus } from "./status.js";

const minute = 60_000;

it("says nothing new about the same entries, in any order, at any time", () => {
  const entry = fc.record({ name: fc.string(), status: fc.constantFrom(undefined, "UpdateFailed") });
  const property = fc.property(fc.uniqueArray(entry, { selector: ({ name }) => name }), (clusters) => {
    const previous = planStatus({ generation: 1, clusters, wrote: true, nowMs: 0 });
    expect(
      planStatus({ previous, generation: 1, clusters: clusters.toReversed(), wrote: false, nowMs: minute }),
    ).toEqual(previous);
  });
  fc.assert(property, { seed: 1 });
});

it("moves lastUpdateTime on a write, and lastTransitionTime on a new reason", () => {
  const base = { generation: 1, clusters: [{ name: "a" }], wrote: false };
  const previous = planStatus({ ...base, nowMs: 0 });
  const next = (change) => planStatus({ ...base, previous, nowMs: minute, ...change }).conditions[0];
  expect(next({ wrote: true })).toMatchObject({
    status: "True",
    lastTransitionTime: "1970-01-01T00:00:00Z",
    lastUpdateTime: "1970-01-01T00:01:00Z",
  });
  expect(next({ clusters: [{ name: "a", status: "UpdateFailed" }] })).toMatchObject({
    status: "False",
    reason: "CheckClusters",
    lastTransitionTime: "1970-01-01T00:01:00Z",
  });
});

const thresholds = { failureThreshold: 3, successThreshold: 2 };
const up = { state: "ready", kubernetesVersion: "v1.34.3" };
const down = { state: "unreachable", cause: "refused" };
const probe = (previous, result, streak) =>
  planClusterStatus({ previous, probe: result, streak, ...thresholds, nowMs: streak * minute });

it("flips a cluster only after enough contrary probes, and keeps its version", () => {
  const healthy = probe(undefined, up, 1);
  expect([probe(healthy, up, 9), probe(healthy, down, 2)]).toEqual([undefined, undefined]);
  const offline = probe(healthy, down, 3);
  expect(offline).toMatchObject({
    kubernetesVersion: "v1.34.3",
    conditions: [
      { type: "Ready", status: "False" },
      { type: "Offline", status: "True" },
    ],
  });
  expect(probe(offline, up, 1)).toBeUndefined();
  expect(isClusterReady({ status: probe(offline, up, 2) })).toBe(true);
});

it("keeps the time of a failure when only its cause changes", () => {
  const offline = probe(undefined, down, 1);
  expect(probe(offline, { state: "unhealthy" }, 5).conditions[0]).toMatchObject({
    reason: "ClusterNotReady",
    lastTransitionTime: "1970-01-01T00:01:00Z",
  });
});

it("counts an agent's first arrival from the join, and a later one from its own time", () => {
  const [joinedAt, now] = ["1970-01-01T00:00:30Z", "1970-01-01T00:09:00Z"];
  const readySince = (previous: ReturnType<typeof probe>, hasAgent: boolean) =>
    planClusterStatus({
      previous,
      probe: up,
      streak: 9,
      ...thresholds,
      nowMs: 9 * minute,
      joinedAt,
      hasAgent,
    })?.conditions[0]?.lastTransitionTime;
  const [awaited, lost] = [probe(undefined, down, 1), probe(probe(undefined, up, 1), down, 3)];
  expect([readySince(awaited, true), readySince(lost, true), readySince(awaited, false)]).toEqual([
    joinedAt,
    now,
    now,
  ]);
});
