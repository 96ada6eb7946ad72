import type { Mode } from "@fedkit/replica-planner";
import type { FederatedTypeConfig, SchedulingPaths } from "../api/resources/type-config.js";

/** KubeFed ignored a preference for a StatefulSet, so heeding one at a takeover would move replicas. */
const scheduledByDefault: Record<Mode, string[]> = {
  KubeFed: ["deployments.apps", "replicasets.apps"],
  Proportional: ["deployments.apps", "replicasets.apps", "statefulsets.apps"],
};

/** Where the type keeps its replicas, or `undefined` if preferences can't govern it. */
export function schedulingPathsOf(
  { metadata, spec }: FederatedTypeConfig,
  mode: Mode,
): SchedulingPaths | undefined {
  if (spec.propagation !== "Enabled" || spec.targetType.scope !== "Namespaced") return undefined;
  if (!spec.scheduling && !scheduledByDefault[mode].includes(metadata.name ?? "")) return undefined;
  return {
    replicasPath: "/spec/replicas",
    readyReplicasPath: "/status/readyReplicas",
    selectorPath: "/spec/selector",
    ...spec.scheduling,
  };
}
