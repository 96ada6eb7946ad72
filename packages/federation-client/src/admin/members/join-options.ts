import type { ClusterAccess, Labels } from "@fedkit/kube-client";
import type { KubeConfig } from "@kubernetes/client-node";
import type { Takeover } from "../apply/takeovers.js";
import type { AdminOptions, AdminResult } from "../host/changes.js";
import type { ClusterPlan } from "../preview/preview.js";
import type { LoginOptions } from "./accounts/login-choice.js";

export interface JoinOptions extends AdminOptions, LoginOptions {
  clusterName: string;
  /** Admin access to the member. The controller will use the same address. */
  member: KubeConfig | ClusterAccess;
  /** Part of the names made in the member, so that several hosts can share it. */
  hostClusterName: string;
  /** The host's Secret for the credential. Default: the one in use, else `<clusterName>-credentials`. */
  secretName?: string | undefined;
  /**
   * `true` refuses a cluster that is joined, wholly or in part. `false` overwrites, even with another address.
   * Unset, a join can be repeated and resumed, but neither moves a cluster nor registers one twice.
   */
  errorOnExisting?: boolean | undefined;
  /** A ClusterRole that the member already has, to bind in place of admin rights. */
  clusterRole?: string | undefined;
  /** For the KubeFedCluster, which has them from its creation. A repeat adds them to those that it has. */
  labels?: Labels | undefined;
  /** Makes this host the one whose copies have no mark, in place of a host that is gone for good. */
  takeOver?: boolean | undefined;
  /** Makes it a dry run that also asks the member what would become of its objects. */
  preview?: boolean | undefined;
  /** Agrees to take over the member's own objects, even where that changes them. */
  adopt?: boolean | undefined;
}

export interface JoinResult extends AdminResult {
  /** The member's own objects that the fleet's would change. Without `adopt`, their copies wait. */
  takeovers: Takeover[];
  /** For a preview: the copies that the controller would create, adopt, update or delete in the member. */
  plan?: ClusterPlan | undefined;
}
