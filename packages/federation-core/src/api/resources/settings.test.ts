import { expect, it } from "vitest";
import { parseDuration } from "../duration.js";
import { defaultTypes, resolveTypeConfig, typeConfigFor } from "./federated-type.js";
import { readSettings } from "./settings.js";

it("reads an empty config as KubeFed's behaviour, with automatic concurrency", () => {
  expect(
    readSettings({ spec: { scope: "Cluster", syncController: { maxConcurrentReconciles: 1 } } }),
  ).toMatchObject({
    warnings: [],
    settings: {
      adoptResources: true,
      templateAnnotations: "Drop",
      memberConcurrency: 16,
      health: { periodMs: 10_000 },
      scheduler: { mode: "KubeFed", unavailableDelayMs: 60_000 },
    },
  });
});

it("passes over a wrong value with a warning, and keeps its neighbours", () => {
  const { settings, warnings } = readSettings({
    spec: { scope: "Cluster", clusterHealthCheck: { period: "soon", timeout: "1s" } },
  });
  expect(settings.health).toMatchObject({ periodMs: 10_000, timeoutMs: 1000 });
  expect(warnings).toEqual([expect.stringContaining("spec.clusterHealthCheck.period")]);
});

it("refuses to guess the scope", () => {
  expect(() => readSettings({ spec: { scope: "" } })).toThrow("spec.scope");
});

it.for([
  ["1m30s", 90_000],
  ["1.5h", 5_400_000],
  ["250ms", 250],
  ["10", undefined],
  ["-1s", undefined],
])("reads the duration %s", ([text, ms]) => {
  expect(parseDuration(text)).toBe(ms);
});

it.for(Object.values(defaultTypes))("resolves the type config of $name to the same type", (type) => {
  expect(resolveTypeConfig(typeConfigFor(type))).toEqual(type);
});
