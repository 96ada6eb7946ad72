import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { failureAtEdit } from "../inherited-failure.js";
import { healthOfCopy, witnessesFor } from "../rules.js";

const target = { group: "example.com", plural: "widgets", kind: "Widget" };
const widget = (status, spec = {}) => ({
  apiVersion: "example.com/v1",
  kind: "Widget",
  metadata: { generation: 2, creationTimestamp: "1970-01-01T00:00:00Z" },
  spec,
  status,
});
const stateOf = ({ problem, failed }) => (failed ? "Failed" : problem ? "InProgress" : "Current");
/** Each is written `Type=Status/Reason@generation`. */
const having = (...texts) => ({
  conditions: texts.map((text) => {
    const [, type, status, reason, generation] = /^(.+)=(\w+)(?:\/(\w+))?(?:@(\d+))?$/.exec(text);
    return { type, status, reason, observedGeneration: generation && Number(generation) };
  }),
});

describe.for(
  Object.entries({
    Current: [
      having("Ready=True", "Degraded=False", "Progressing=False"),
      having("Ready=True", "Active=False", "BackupReady=False"),
      having("Available=True", "Progressing=True/NewReplicaSetAvailable"),
      having("Progressing=True/RolloutComplete"),
      having("UpgradeAvailable=False", "NoErrors=True"),
      having("MonitoringReady=False/MonitoringDisabled"),
      having("Ready=False", "Ready=True"),
      having("Ready=True@2", "ReleaseFailed=True@1"),
      having("Ready=true@0"),
      { conditions: [{ type: "TLSError", status: "True", severity: "Info" }] },
      { phase: "Running", lastBackupState: "Failed", errors: [], error: "" },
      { phase: "Succeeded", steps: [{ phase: "Failed" }, { phase: "Succeeded" }] },
      { state: "Hibernated", health: "yellow" },
      { phase: "SomethingElse", history: [{ state: "Error" }] },
      { observedGeneration: "2" },
      { observedGeneration: "7c9f5b6d4" },
      { observedGeneration: "8575574967" },
    ],
    InProgress: [
      having("Available=False"),
      having("Ready=True", "Synced=False/ReconcileError"),
      having("Ready=True", "Degraded=True"),
      having("example.com/NotReady=True"),
      having("DatabaseReady=False"),
      having("Progressing=True"),
      having("Progressing=False/ProgressDeadlineExceeded"),
      having("Accepted=False/Pending"),
      having("Complete=True/JobFailed"),
      having("Ready=True@1", "Synced=True@2"),
      having("Accepted=False/Invalid@1"),
      { conditions: [{ type: "Ready", status: false }] },
      { phase: "Provisioning" },
      { state: "ERROR" },
      { clusterStatus: "UpdateFailed" },
      { health: "red" },
      { health: { status: "Degraded" } },
      { shards: [{ state: "NOT_READY" }] },
      { readyToUse: false },
      { ready: "1/3" },
      { error: { message: "no disk" } },
      { ancestors: [{ ancestorRef: { name: "edge" }, ...having("ResolvedRefs=False") }] },
      { observedGeneration: "1" },
      { observedGeneration: 1n },
      { lastObservedGeneration: 1 },
      "Pending",
    ],
    Failed: [
      having("Stalled=True"),
      having("Running=False", "Failed=True"),
      { phase: "Failed" },
      { ingress: [having("Admitted=False/HostAlreadyClaimed")] },
    ],
  }),
)("a status is %s", ([state, statuses]) => {
  it.for(statuses.map((status) => [status]))("in case %#", ([status]) => {
    expect(stateOf(healthOfCopy(widget(status))), String(healthOfCopy(widget(status)).problem)).toBe(state);
  });
});

it("counts replicas, unless a Ready condition or the scheduler says how many are enough", () => {
  const short = widget({ readyReplicas: 1 }, { replicas: 3 });
  const paths = { replicasPath: "/spec/replicas", readyReplicasPath: "/status/readyReplicas" };
  expect(healthOfCopy(short).problem).toBe("1 of 3 replicas are ready");
  expect(healthOfCopy(short, { target, paths }, 1)).toEqual({ replicas: 3, readyReplicas: 1 });
  expect(
    healthOfCopy(widget({ readyReplicas: 1, ...having("Ready=True") }, short.spec)).problem,
  ).toBeUndefined();
});

it("accepts what its author has suspended or scaled to zero", () => {
  expect(healthOfCopy(widget({ observedGeneration: -1 }, { suspend: true }))).toEqual({});
  expect(healthOfCopy(widget(having("Available=False"), { replicas: 0 })).problem).toBeUndefined();
});

it("doubts a failure after an edit, if nothing says which generation it is about", () => {
  expect(failureAtEdit(widget({ phase: "Failed" }), { target }, 0)).toMatchObject({ untilMs: 60_000 });
  expect(failureAtEdit(widget({ phase: "Failed", observedGeneration: 2 }), { target }, 0)).toBeUndefined();
});

describe("a missing status", () => {
  const beside = (...peers) => {
    const facts = Object.assign({}, ...peers.map(witnessesFor(target)[0].factsIn));
    return { factOf: (name) => facts[name] };
  };
  const at = (nowMs, surroundings) => healthOfCopy(widget({}), undefined, Infinity, nowMs, surroundings);

  it("is healthy after a grace, and says when that ends", () => {
    expect(at(9999, beside(widget()))).toEqual({ problem: "It has no status yet", changesAtMs: 10_000 });
    expect(at(10_000, beside(widget()))).toEqual({});
  });

  it("is timed by the judge's clock, where that saw the copy come", () => {
    expect(at(120_000, { createdAtMs: 119_000, ...beside() }).changesAtMs).toBe(129_000);
  });

  it("stays in progress if another object has one, or the table expects one", () => {
    expect(at(1e9, beside(widget({ id: 1 })))).toEqual({ problem: "It has no status yet" });
    const certificate = { ...widget(), apiVersion: "cert-manager.io/v1", kind: "Certificate" };
    expect(healthOfCopy(certificate).problem).toBe("It has no status yet");
  });

  it("costs a built-in kind no time", () => {
    expect(healthOfCopy({ ...widget(), apiVersion: "v1", kind: "ConfigMap" }, undefined, 1, 0)).toEqual({});
  });
});

it("judges whatever a member sends", () => {
  const key = fc.constantFrom(
    "conditions",
    "parents",
    "parentRefs",
    "parentRef",
    "type",
    "status",
    "phase",
    "error",
  );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.jsonValue({ maxDepth: 0 }),
      fc.array(tie("value")),
      fc.dictionary(key, tie("value")),
    ),
  }));
  const kind = fc.constantFrom({}, { apiVersion: "gateway.networking.k8s.io/v1", kind: "HTTPRoute" });
  const property = fc.property(value, value, kind, (status, spec, type) => {
    expect(healthOfCopy({ ...widget(status, spec), ...type }).problem ?? "").toBeTypeOf("string");
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
