import { expect, it } from "vitest";
import { stuckPodsOf } from "./stuck-pods.js";

const set = ({
  updateStrategy = { type: "RollingUpdate" },
  observedGeneration = 3,
  kind = "StatefulSet",
} = {}) => ({
  kind,
  metadata: { generation: 3 },
  spec: { updateStrategy },
  status: { observedGeneration, currentRevision: "current", updateRevision: "wanted" },
});
const pod = (revision, status = {}, metadata = {}) => ({
  metadata: { name: "db-1", labels: { "controller-revision-hash": revision }, ...metadata },
  status: { phase: "Running", ...status },
});
const inState = (state) => ({ containerStatuses: [{ name: "db", ready: false, state }] });
const [crashing, starting] = [inState({ waiting: { reason: "CrashLoopBackOff" } }), inState({ running: {} })];
const ready = { conditions: [{ type: "Ready", status: "True" }] };
const partitioned = { type: "RollingUpdate", rollingUpdate: { partition: 2 } };

it.for([
  ["a pod of an update that was given up", true, set(), pod("failed", starting)],
  ["a broken pod that the update may cure", true, set(), pod("current", crashing)],
  ["a slow pod of the version that is being undone", true, set(), pod("current", starting), true],
  ["a slow pod of the version that ran before", false, set(), pod("current", starting)],
  ["a pod that serves", false, set(), pod("failed", ready), true],
  ["a pod that is up to date", false, set(), pod("wanted", crashing), true],
  [
    "a pod that is going",
    false,
    set(),
    pod("failed", crashing, { deletionTimestamp: "2026-01-01T00:00:00Z" }),
  ],
  ["a pod below the partition", false, set({ updateStrategy: partitioned }), pod("failed", crashing)],
  [
    "a pod that people replace",
    false,
    set({ updateStrategy: { type: "OnDelete" } }),
    pod("failed", crashing),
  ],
  ["a pod by a status that is out of date", false, set({ observedGeneration: 2 }), pod("failed", crashing)],
  ["a DaemonSet's pod", false, set({ kind: "DaemonSet" }), pod("failed", crashing)],
])("%s is stuck: %s", ([, isStuck, owner, subject, isGoingBack = false]) => {
  expect(stuckPodsOf(owner, [subject], { isGoingBack, nowMs: 0 })).toEqual(isStuck ? [subject] : []);
});
