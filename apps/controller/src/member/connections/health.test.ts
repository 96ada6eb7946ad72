import { isClusterReady } from "@fedkit/federation-core/api";
import { expect, it } from "vitest";
import { memoryFleet, settingsOf } from "../../../test/memory-fleet.js";
import { Watch } from "../../runtime/watch.js";
import { monitorHealth } from "./health.js";

it.each([
  [{ state: "unreachable", cause: "refused" }, false],
  [{ state: "unreachable", cause: "slow", mayPass: true }, true],
])("believes a first probe at once, unless it timed out: %j", async (probe, isReady) => {
  const { tasks, context, clock } = await memoryFleet();
  const ref = context.federation.systemRef("c");
  context.federation.clusters.put({
    metadata: ref,
    status: { conditions: [{ type: "Ready", status: "True" }] },
  });
  const clusters = new Watch(tasks, context, context.federation.clusters);
  await clusters.listed();
  monitorHealth({ tasks, context, clusters, name: "c" }, { probe: async () => probe });
  await clock.settle();
  expect(isClusterReady(clusters.get(ref))).toBe(isReady);
});

it("needs three failed probes in a row, even if the period changes between them", async () => {
  const { tasks, context, clock } = await memoryFleet();
  const ref = context.federation.systemRef("c");
  context.federation.clusters.put({ metadata: ref });
  const clusters = new Watch(tasks, context, context.federation.clusters);
  await clusters.listed();
  let probe = { state: "ready" };
  monitorHealth({ tasks, context, clusters, name: "c" }, { probe: async () => probe });
  const isReadyAfter = async (durationMs) => (
    await clock.advance(durationMs),
    isClusterReady(clusters.get(ref))
  );
  expect(await isReadyAfter(0)).toBe(true);

  probe = { state: "unhealthy" };
  expect(await isReadyAfter(10_000)).toBe(true);
  context.settings.set(settingsOf({ clusterHealthCheck: { period: "5s" } }));
  expect([await isReadyAfter(4999), await isReadyAfter(1)]).toEqual([true, false]);
});

it("writes a credential's status once, even to a CRD that prunes it", async () => {
  const { tasks, context, clock } = await memoryFleet();
  let cluster = { metadata: { name: "c" } };
  const written = [];
  async function replace({ status: { credential, ...status }, ...rest }) {
    written.push(credential.expiresAt);
    return { ...rest, status };
  }
  const clusters = { get: () => cluster, remember: (stored) => (cluster = stored), resource: { replace } };
  const connection = { probe: async () => ({ state: "ready" }) };
  connection.credentialStatus = { kind: "RenewedToken", expiresAt: "2030-01-01T00:00:00Z" };
  monitorHealth({ tasks, context, clusters, name: "c" }, connection);
  await clock.advance(60_000);
  connection.credentialStatus = { kind: "RenewedToken", expiresAt: "2030-01-02T00:00:00Z" };
  await clock.advance(60_000);
  expect(written).toEqual(["2030-01-01T00:00:00Z", "2030-01-02T00:00:00Z"]);
});
