// A StatefulSet replaces no pod while one is not ready, even if that pod is the very one that the update would cure.
import type { KubeObject } from "@fedkit/kube-client/offline";
import { conditionIf, countAt, textAt } from "../api/fields.js";
import { causeInPod } from "./kinds/pod-cause.js";

const ordinalOf = ({ metadata: { name = "" } }: KubeObject) => Number(name.slice(name.lastIndexOf("-") + 1));

/**
 * Those of a StatefulSet's own pods that keep it from its update. Each serves nothing, is to be replaced anyway, and
 * leaves its claims behind. A pod of the version that ran before gets its time to start, unless that version is being undone.
 */
export function stuckPodsOf<Pod extends KubeObject>(
  set: KubeObject,
  pods: readonly Pod[],
  { isGoingBack, nowMs }: { isGoingBack: boolean; nowMs: number },
): Pod[] {
  const isUpdating =
    set.kind === "StatefulSet" &&
    textAt(set, "spec", "updateStrategy", "type") === "RollingUpdate" &&
    countAt(set, "/status/observedGeneration") === set.metadata.generation;
  if (!isUpdating) return [];
  const first =
    countAt(set, "/spec/ordinals/start") + countAt(set, "/spec/updateStrategy/rollingUpdate/partition");
  return pods.filter((pod) => {
    const revision = pod.metadata.labels?.["controller-revision-hash"];
    const isOutdated = revision !== textAt(set, "status", "updateRevision") && ordinalOf(pod) >= first;
    if (!isOutdated || pod.metadata.deletionTimestamp || conditionIf(pod, "Ready")) return false;
    const { reason = "ContainersNotReady" } = causeInPod(pod, nowMs) ?? {};
    return (
      isGoingBack || revision !== textAt(set, "status", "currentRevision") || reason !== "ContainersNotReady"
    );
  });
}
