import { onTestFinished, vi } from "vitest";
import { Line } from "../src/host/endpoints/line.js";

/** A check that `serveMetrics` answers. Its query is the cluster's name in quotes. */
export const errorRate = {
  name: "errors",
  prometheus: { endpoint: "metrics", query: '"${fedkit.cluster.name}"' },
  max: 0.01,
};

/**
 * Gives a fleet in memory the endpoint "metrics". `valueIn` takes the cluster and a signal, and gives a number, or
 * `undefined` for no data. Returns the list to which each cluster that is asked about is added.
 */
export function serveMetrics({ context: { settings } }, valueIn) {
  const asked = [];
  const others = settings.current.endpoints?.filter(({ name }) => name !== "metrics") ?? [];
  settings.set({
    ...settings.current,
    endpoints: [...others, { name: "metrics", url: "http://127.0.0.1:1" }],
  });
  const spy = vi.spyOn(Line.prototype, "call").mockImplementation(async (_namespace, { path }, signal) => {
    const cluster = JSON.parse(new URLSearchParams(path.split("?")[1]).get("query"));
    asked.push(cluster);
    const value = await valueIn(cluster, signal);
    const result = value === undefined ? [] : [{ metric: {}, value: [0, String(value)] }];
    return {
      status: 200,
      text: JSON.stringify({ status: "success", data: { resultType: "vector", result } }),
    };
  });
  onTestFinished(() => spy.mockRestore());
  return asked;
}
