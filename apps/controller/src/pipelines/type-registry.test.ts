import { defaultTypes, typeConfigFor } from "@fedkit/federation-core/api";
import { ApiError } from "@fedkit/kube-client";
import { expect, it } from "vitest";
import { memoryFleet, settingsOf } from "../../test/memory-fleet.js";
import { TypeRegistry } from "./type-registry.js";

async function withTypes(intercept) {
  const fleet = await memoryFleet();
  const { tasks, context, members, clock, host } = fleet;
  const { typeConfigs } = context.federation;
  host.request = async () => ({});
  host.intercept = intercept;
  for (const type of [defaultTypes.namespaces, defaultTypes.deployments]) {
    const { spec } = typeConfigFor(type);
    typeConfigs.put({
      metadata: context.federation.systemRef(type.name),
      spec: { ...spec, statusCollection: "Enabled" },
    });
  }
  await new TypeRegistry(tasks, context, members).start();
  await clock.settle();
  return {
    ...fleet,
    states: () => [...typeConfigs.objects.values()].map(({ status }) => status.propagationController),
  };
}

const refusing = (plural, code) => (request) => {
  if (request === `list ${plural}`) throw new ApiError(code, "No");
};

it.each([
  ["nothing", undefined, ["Running", "Running"], true],
  ["one type", refusing("federateddeployments", 403), ["Running", "NotRunning"], false],
  ["a type that it lacks", refusing("federateddeployments", 404), ["Running", "NotRunning"], true],
  ["the version records", refusing("propagatedversions", 403), ["NotRunning", "NotRunning"], false],
  ["the preferences", refusing("replicaschedulingpreferences", 403), ["Running", "Running"], false],
])("tells the truth when the host refuses %s", async (_, intercept, states, isReady) => {
  const fleet = await withTypes(intercept);
  expect([fleet.states(), fleet.context.hostReads.problem === undefined]).toEqual([states, isReady]);
});

it.each([
  [{ featureGates: [{ name: "RawResourceStatusCollection", configuration: "Enabled" }] }],
  [{ featureGates: [{ name: "SchedulerPreferences", configuration: "Disabled" }] }],
  [{ scheduler: { mode: "Proportional" } }],
  [{ syncController: { maxConcurrentReconciles: 3, adoptResources: "Disabled" } }],
])("lists nothing again for %j", async (spec) => {
  const { context, clock, host, servers } = await withTypes();
  const all = [host, servers.a, servers.b];
  for (const server of all) server.takeWrites();
  context.settings.set(settingsOf(spec));
  await clock.advance(5000);
  expect(all.flatMap(({ requests }) => requests).filter((request) => /^(list|watch)/.test(request))).toEqual(
    [],
  );
});
