// The storm is only as strict as its judge of errors.
import { ApiError, ConnectionError } from "@fedkit/kube-client";
import { expect, it } from "vitest";
import { Incidents } from "../testbed/storm/incidents.js";

const refused = (port) => `Can't reach https://127.0.0.1:${port}: connect ECONNREFUSED`;
const late = "https://127.0.0.1:3 did not answer within 3 s";
const incidents = new Incidents();
incidents.addresses.set("https://127.0.0.1:1", "a").set("https://127.0.0.1:2", "b");
await incidents.during("a", "stop", () => {});
await incidents.during("b", "fail", () => {});
const after = (ms) => new Date(Date.now() + ms).toISOString();
const optedOut = {
  msg: "copy is not current",
  status: "ManagedLabelFalse",
  type: "configmaps",
  key: "steady/object-0-0",
};

it.for([
  ["a stopped cluster's symptom", { error: refused(1) }, true],
  ["the same from another cluster", { error: refused(2) }, false],
  ["the same before the fault", { error: refused(1), time: after(-60_000) }, false],
  ["the same long after it", { error: refused(1), time: after(60_000) }, false],
  ["a proxy's refusal", { cluster: "b", error: "HTTP 500: No" }, true],
  ["a server's own failure", { cluster: "b", error: "Internal error occurred" }, false],
  ["a short deadline that passes", { msg: "leader lock can't be used", error: late }, true],
  ["a long one", { msg: "trying again", error: late }, false],
  ["a warning with no error", { msg: "KubeFedConfig has a problem" }, false],
  ["a bystander", { ...optedOut, cluster: "a" }, true],
  ["a copy that is no bystander", { ...optedOut, cluster: "b" }, false],
])("judges %s", ([, line, expected]) => {
  expect(incidents.explainsWarning({ time: after(0), ...line })).toBe(expected);
});

it("insists through an outage, but not through a refusal or a fault that only the controller meets", async () => {
  const failOnce = (error, cluster) =>
    incidents.insist((attempt) => (attempt === 1 ? Promise.reject(error) : "done"), { cluster });
  expect(await failOnce(new ConnectionError(refused(1)), "a")).toBe("done");
  await expect(failOnce(new ApiError(422, { message: "is invalid" }), "a")).rejects.toThrow("is invalid");
  await expect(failOnce(new ApiError(500, "No"), "b")).rejects.toThrow("HTTP 500");
});
