import type { ClusterStatus, FederatedObject, FederatedStatus } from "@fedkit/federation-core/api";
import type { Intent } from "@fedkit/federation-core/placement";
import type { Rendering } from "@fedkit/federation-core/render";
import type { CopyFacts } from "@fedkit/federation-core/safety";
import type { DesiredState } from "@fedkit/federation-core/view";
import type { KubeClient, KubeError, Stored } from "@fedkit/kube-client";
import type { LoopParts } from "../runtime/context.js";
import type { Topic } from "../runtime/topic.js";
import type { TypeCaches } from "./member-copies.js";
import type { MemberList } from "./member-list.js";
import type { Outcome } from "./outcome-store.js";

/** One attempt to make a copy current. */
export interface Attempt {
  object: Stored<FederatedObject>;
  rendering: Rendering;
  /** What the last step was planned on. */
  facts: CopyFacts;
  /** The copy in the cache beforehand. */
  cached: Stored | undefined;
  outcome: Outcome;
  /** The copy, if it is current. */
  copy: Stored | undefined;
  client: KubeClient;
  signal: AbortSignal;
}

/** Where a kind can take part in the loops. The loops call these, and know no kind. */
export interface KindHooks {
  /** What is remembered of the copy in a member. If there is anything, the member is asked before one is made. */
  recall?(object: Stored<FederatedObject>, cluster: string): Pick<CopyFacts, "run"> | undefined;
  /** Resolves with the outcome to store. */
  afterAttempt?(attempt: Attempt): Promise<Outcome>;
  /** The copy is about to be deleted or released. */
  beforeRemoval?(object: Stored<FederatedObject>, cluster: string): void;
  /** Whether a member may later accept the very write that it has found invalid. */
  mayAcceptLater?(status: ClusterStatus): boolean;
  /** Stores what the next controller must know. */
  beforeReport?(object: Stored<FederatedObject>, desired: DesiredState): Promise<void>;
  /** Resolves with the status to store. A `failure` calls for another try, once that is stored. */
  amendStatus?(
    key: string,
    object: Stored<FederatedObject>,
    intent: Intent,
    status: FederatedStatus,
  ): Promise<{ status: FederatedStatus; failure?: KubeError }>;
  /** The object is gone. */
  forget?(key: string): void;
}

/** By these a kind puts a key in the queue of a loop. */
export interface Wakes {
  /** No key stands for all of them. */
  claims: Topic<string | undefined>;
  reports: Topic<string>;
}

/** What a kind's own code is given. */
export interface KindParts extends LoopParts {
  caches: TypeCaches;
  members: MemberList;
  wakes: Wakes;
}
