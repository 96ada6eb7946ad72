import type { RemovalCause } from "@fedkit/federation-core/api";
import type { ObjectRef } from "@fedkit/kube-client";
import type { Contents } from "../../client/members/stake-reader.js";

/** Names a copy in one member. */
export interface CopyRef extends ObjectRef {
  cluster: string;
  kind: string;
}

export interface CopyChange extends Omit<CopyRef, "cluster">, Contents {
  /**
   * "release" leaves the object, without our label. "fail" is a write that the member would refuse. "hold" is a removal
   * that waits for an approval, and "suspended" any change that waits to be resumed.
   */
  action:
    | "create"
    | "update"
    | "recreate"
    | "adopt"
    | "delete"
    | "release"
    | "fail"
    | "unknown"
    | "hold"
    | "suspended";
  /** The lines of a unified diff. */
  diff?: string[];
  replicas?: { from: number; to: number } | undefined;
  /** Marks a removal that the deletion guard would hold, and that confirming the apply approves. */
  isHeld?: boolean;
  /** Why a "hold" is to be removed. */
  cause?: RemovalCause;
  /** Marks a "hold" of a Namespace that fedkit may not have created. Only "fedkit removals approve" ends that. */
  isOriginUnknown?: boolean;
  /** Marks an "adopt" that changes the member's own object, and so waits until someone agrees to this ID. */
  awaitsAgreement?: { id: string; changes: string };
  /** Marks a "fail" that is no fault of the input: the copy is terminating or suspended, or someone has opted it out. */
  isOnHold?: boolean;
  /** Marks a write that the member could not judge, since the same input changes its type or the cluster's rules. */
  isUnchecked?: boolean;
}

export type CopyEffect = Omit<CopyChange, "kind" | "namespace" | "name">;
