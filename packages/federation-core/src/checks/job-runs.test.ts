import fc from "fast-check";
import { expect, it } from "vitest";
import { checks } from "../api/gates/check.js";
import { validate } from "../api/schema.js";
import { checkJobsOf } from "../manifests/check-jobs.js";
import { checkPermitFor } from "../view/check-permit.js";
import { readSettings } from "../api/resources/settings.js";
import { checkJobFor, isCheckJob, spentJobs, stateOfJob, wasInterrupted } from "./job-runs.js";

const specWith = (more, pod) => ({
  template: { spec: { containers: [{ image: "curl" }], ...pod } },
  ...more,
});
const orderOf = (name, spec = specWith()) => ({
  app: { metadata: { namespace: "shop", name, uid: "1" } },
  stage: "canary",
  check: { name: "smoke", job: { spec } },
  cluster: { name: "a" },
});

it("gives every app a Job name that Kubernetes takes, and that no renamed copy passes for", () => {
  const names = fc.stringMatching(/^[a-z0-9]{1,70}([-.][a-z0-9]{1,30}){0,3}$/);
  fc.assert(
    fc.property(names, (name) => {
      const job = checkJobFor(orderOf(name), "0a1b2c");
      expect(job.metadata.name).toMatch(/^[a-z0-9][-a-z0-9]{0,61}[a-z0-9]$/);
      const copy = { metadata: { ...job.metadata, name: `${job.metadata.name}-copy` } };
      expect([isCheckJob(job), isCheckJob(copy)]).toEqual([true, false]);
    }),
    { seed: 1 },
  );
});

it("keeps the author's limits, and takes null for none", () => {
  const given = specWith({ backoffLimit: 2, activeDeadlineSeconds: null }, { restartPolicy: "OnFailure" });
  expect(checkJobFor(orderOf("shop", given), "0").spec).toMatchObject({
    backoffLimit: 2,
    activeDeadlineSeconds: 300,
    template: { spec: { restartPolicy: "OnFailure" } },
  });
});

function failedJob({ reason = "BackoffLimitExceeded", at = "10:00:07", nonce = "0", pod } = {}) {
  const job = checkJobFor(orderOf("shop", specWith({}, pod)), nonce);
  const time = `2026-01-01T${at}Z`;
  const conditions = [{ type: "Failed", status: "True", reason, lastTransitionTime: time }];
  const status = { startTime: "2026-01-01T10:00:00Z", conditions };
  return { ...job, metadata: { ...job.metadata, creationTimestamp: time }, status };
}

it.each([
  ["BackoffLimitExceeded", "10:04:59", "Failed"],
  ["BackoffLimitExceeded", "10:05:00", "Overdue"],
  ["DeadlineExceeded", "10:04:59", "Overdue"],
])("takes a Job that ends with %s at %s, with a deadline at 10:05, for %s", (reason, at, state) => {
  expect(stateOfJob(failedJob({ reason, at }))).toBe(state);
});

it("takes a Job for interrupted unless one of its pods has failed by itself", () => {
  const failed = { metadata: {}, status: { phase: "Failed" } };
  const deleted = { ...failed, metadata: { deletionTimestamp: "2026-01-01T10:00:06Z" } };
  const conditions = [{ type: "DisruptionTarget", status: "True" }];
  const evicted = { metadata: {}, status: { phase: "Failed", conditions } };
  expect(
    [[], [deleted], [evicted], [failed], [evicted, failed]].map((pods) => wasInterrupted(failedJob(), pods)),
  ).toEqual([true, true, true, false, false]);
  expect(wasInterrupted(failedJob({ pod: { restartPolicy: "OnFailure" } }), [])).toBe(false);
});

it("keeps the Job that last found the release bad, and not an interrupted one after it", () => {
  const [earlier, later] = [failedJob(), failedJob({ nonce: "1", at: "10:01:00" })];
  const spentIf = (isBad) => spentJobs([earlier, later], { name: later.metadata.name, isBad });
  expect([spentIf(true), spentIf(false)]).toEqual([[earlier], [later]]);
});

it.each([
  [{ containers: [{ image: "curl" }] }, "job.spec.template.spec.containers: must list"],
  [specWith({}, { containers: [{ name: "test" }] }), "each with an image"],
  [specWith({}, { restartPolicy: "Always" }), "must be Never or OnFailure"],
  [specWith({ completions: 0 }), "completions: must be a whole number above 0"],
  [specWith({ activeDeadlineSeconds: "5m" }), "activeDeadlineSeconds: must be a whole number"],
  [specWith({ ttlSecondsAfterFinished: 0 }), "must be at least 60"],
  [specWith({ suspend: true }), "suspend: can't be set"],
])("refuses the spec %j", (spec, words) => {
  expect(() => validate(checks, [{ name: "smoke", job: { spec } }], "The check")).toThrow(words);
});

it("checks a Job's fields as those of a manifest", () => {
  const spec = specWith({}, { containers: [{ image: "curl", args: "-f", comand: [] }] });
  const stages = [{ checks: [{ name: "smoke", job: { spec } }] }];
  expect(
    checkJobsOf({ kind: "FleetApp", metadata: { name: "shop" }, spec: { rollout: { stages } } }),
  ).toEqual({
    problems: [expect.stringContaining("In Job smoke, spec.template.spec.containers[0].args must be a list")],
    warnings: [expect.stringContaining("comand is not a field")],
  });
});

it("runs a Job only where the app's namespace is federated", () => {
  const permitWith = (namespace, annotations) =>
    checkPermitFor(
      {
        settings: readSettings({ spec: { scope: "Cluster" } }).settings,
        clusters: [{ name: "a", object: { metadata: { annotations } } }],
        namespace: () => namespace,
        app: () => undefined,
      },
      orderOf("shop").app,
      "a",
    );
  const placedIn = (name) => ({ metadata: {}, spec: { placement: { clusters: [{ name }] } } });
  expect([
    permitWith(placedIn("a")),
    permitWith(placedIn("b")),
    permitWith(undefined),
    permitWith(placedIn("a"), { "fedkit.io/suspended": "true" }),
  ]).toEqual([
    { writer: undefined },
    { refusal: 'Namespace "shop" may not use the cluster' },
    { refusal: 'Namespace "shop" has no FederatedNamespace' },
    { refusal: "The cluster is suspended" },
  ]);
});
