import type { KubeFedCluster } from "@fedkit/federation-core/api";
import type { LoopParts } from "../../runtime/context.js";
import type { Watch } from "../../runtime/watch.js";

/** What a task is given that looks after one member's KubeFedCluster. */
export interface ClusterParts extends LoopParts {
  clusters: Watch<KubeFedCluster>;
  name: string;
}
