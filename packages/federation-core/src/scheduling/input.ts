import type { FleetApp } from "../api/resources/app.js";
import type { ChosenClusters } from "../api/resources/app-placement.js";
import type { FederatedObject } from "../api/resources/federated.js";
import type { JoinedCluster } from "../api/resources/joined-cluster.js";
import type { ReplicaSchedulingPreference } from "../api/resources/preference.js";
import type { Settings } from "../api/resources/settings.js";
import type { SchedulingPaths } from "../api/resources/type-config.js";
import type { CandidateInput } from "./candidates.js";
import type { ReplicaCount } from "./measure.js";

export interface ScheduleInput extends CandidateInput {
  preference: ReplicaSchedulingPreference;
  /** The object's app, whose suspension freezes the split too. */
  app?: FleetApp | undefined;
  /** The clusters that its app's placement has chosen. "unknown" is for an app that has yet to say. */
  chosen?: ChosenClusters | "unknown" | undefined;
  /** Whether its app has to wait before it can be installed in the cluster. */
  lacksDependencies?: ((cluster: string) => boolean) | undefined;
  /** The federated HorizontalPodAutoscaler that scales the object, if there is one. */
  autoscaler?: FederatedObject | undefined;
  clusters: readonly JoinedCluster[];
  paths: SchedulingPaths;
  /** By cluster, for the members that can be read. One that has no copy counts 0. */
  counts: ReadonlyMap<string, ReplicaCount>;
  settings: Settings["scheduler"];
  /** Whether to freeze the split when most of its clusters fail together. */
  failoverBrake: boolean;
  nowMs: number;
}
