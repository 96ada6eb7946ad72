import { describe, expect, it } from "vitest";
import { defaultTypes } from "../api/resources/federated-type.js";
import { causeInWorkload, needsEvents, podOwnerOf, recallPodCause, withPodCause } from "./workload-pods.js";

const at = (second) => new Date(second * 1000).toISOString().replace(".000", "");
const pod = (status, metadata = {}) => ({
  metadata: { name: "web-1", creationTimestamp: at(10), ...metadata },
  spec: { containers: [{ name: "app", image: "app:1" }] },
  status: { phase: "Pending", ...status },
});
const inState = (state, more = {}) => [{ name: "app", ready: false, state, ...more }];
const waiting = (reason, message, more) => ({
  containerStatuses: inState({ waiting: { reason, message } }, more),
});
const causeOf = (pods, events) => causeInWorkload({ pods, events }, 60_000);
const refusal = (message, second = 20) => ({ metadata: {}, message, lastTimestamp: at(second) });

it.for([
  [
    { conditions: [{ type: "PodScheduled", status: "False", reason: "Unschedulable", message: "no room" }] },
    "Unschedulable: no room",
  ],
  [
    waiting("CreateContainerConfigError", 'secret "db" not found'),
    'CreateContainerConfigError: container app: secret "db" not found',
  ],
  [
    {
      ...waiting("PodInitializing"),
      initContainerStatuses: inState({ waiting: { reason: "CrashLoopBackOff" } }),
    },
    "CrashLoopBackOff: init container app keeps exiting",
  ],
  [
    {
      phase: "Running",
      containerStatuses: inState({ running: { startedAt: at(-600) } }, { restartCount: 5 }),
    },
    "ContainersNotReady: container app is running, but is not ready",
  ],
  [{ phase: "Failed", reason: "Evicted", message: "low on memory" }, "Evicted: low on memory"],
  [waiting("ContainerCreating"), undefined],
  [{ containerStatuses: "odd", conditions: [null] }, undefined],
])("explains the pod status %j", ([status, message]) => {
  expect(causeOf([pod(status)])?.message).toBe(message && `pod web-1: ${message}`);
});

describe("a message stays the same", () => {
  const expectOne = (causes, pattern) =>
    expect([...new Set(causes.map(({ message }) => message))]).toEqual([expect.stringMatching(pattern)]);

  it("through a crash loop, and leaves out the container's log", () => {
    const terminated = { exitCode: 1, reason: "Error", message: "password" };
    const states = [
      { waiting: { reason: "CrashLoopBackOff", message: "back-off 20s" } },
      { running: { startedAt: at(50) } },
      { terminated },
      { waiting: { reason: "CrashLoopBackOff", message: "back-off 40s" } },
    ];
    const statuses = states.map((state, index) => ({
      phase: "Running",
      containerStatuses: inState(state, { restartCount: 2 + index, lastState: { terminated } }),
    }));
    expectOne(
      statuses.map((status) => causeOf([pod(status)])),
      /keeps exiting with code 1 \(Error\)$/,
    );
  });

  it("through the retries of a pull", () => {
    const statuses = [waiting("ErrImagePull", "request 17 failed"), waiting("ImagePullBackOff", "Back-off")];
    expectOne(
      statuses.map((status) => causeOf([pod(status)])),
      /can't pull image app:1/,
    );
  });

  it("through refusals of pods with new names, while a quota's usage moves", () => {
    const messages = [
      'Error creating: pods "x-1" is forbidden: exceeded quota: q, requested: cpu=2, used: cpu=1, limited: cpu=2',
      '(combined from similar events): Error creating: pods "x-2" is forbidden: exceeded quota: q, requested: cpu=2, used: cpu=2, limited: cpu=2',
    ];
    expectOne(
      messages.map((message) => causeOf([], [refusal(message)])),
      /^FailedCreate: exceeded quota: q, requested: cpu=2, limited: cpu=2$/,
    );
  });

  it("in whatever order the pods are listed", () => {
    const pods = ["a", "b"].map((name) => pod(waiting("InvalidImageName"), { name }));
    expectOne([causeOf(pods), causeOf(pods.toReversed())], /InvalidImageName/);
  });
});

it("blames no pod that is leaving or was replaced, and no refusal that a pod has followed", () => {
  const past = [pod(waiting("ErrImagePull"), { deletionTimestamp: at(30) }), pod({ phase: "Failed" })];
  expect(causeOf([...past, pod({})], [refusal("exceeded quota", 9)])).toBeUndefined();
});

it("tells a Deployment's pods from others that its selector matches", () => {
  const ownedBy = (name) =>
    pod({}, { labels: { "pod-template-hash": "5d" }, ownerReferences: [{ name, controller: true }] });
  const { owns } = podOwnerOf(defaultTypes.deployments);
  const pods = [ownedBy("web-5d"), ownedBy("web-canary-5d"), pod({})];
  expect(pods.map((each) => owns({ metadata: { name: "web" } }, each))).toEqual([true, false, false]);
});

it.for([
  ["jobs.batch", { spec: { parallelism: 2 } }, true],
  ["jobs.batch", { spec: { parallelism: 2, completions: 3 }, status: { succeeded: 2 } }, false],
  ["jobs.batch", { spec: { parallelism: 2, suspend: true } }, false],
  ["daemonsets.apps", { status: { desiredNumberScheduled: 2 } }, true],
  ["statefulsets.apps", { spec: { replicas: 1 } }, false],
  ["deployments.apps", { spec: { replicas: 2 } }, false],
])("reads the events of %s %j with one pod: %s", ([name, copy, expected]) => {
  const [plural, group] = name.split(".");
  expect(needsEvents(podOwnerOf({ target: { plural, group } }), copy, [pod({})])).toBe(expected);
});

it("recalls a stored cause for the same problem alone, even if its reason was pruned", () => {
  const health = { name: "a", ready: false, message: "0 of 1 replicas are ready" };
  const cause = causeOf([pod(waiting("ErrImagePull"))]);
  const stored = { ...withPodCause(health, cause), reason: undefined };
  expect(recallPodCause(health, stored)).toEqual(cause);
  expect(recallPodCause({ ...health, message: "It is terminating" }, stored)).toBeUndefined();
});
