// The one interface by which the host's loops know what the members have. But for `compare`, it answers from
// memory, and never waits for a member.
import type {
  FederatedObject,
  FederatedStatus,
  FederatedType,
  MemberHealth,
  SchedulingPaths,
} from "@fedkit/federation-core/api";
import type { Goal } from "@fedkit/federation-core/copies";
import type { HealthRules, Surroundings } from "@fedkit/federation-core/health";
import type { Writer } from "@fedkit/federation-core/placement";
import type { ReplicaCount } from "@fedkit/federation-core/scheduling";
import type { Stored } from "@fedkit/kube-client";
import type { TaskGroup } from "../runtime/task-group.js";
import type { Topic } from "../runtime/topic.js";
import type { FederatedObjects } from "./federated-objects.js";

/** One type's copies in the ready members. Every key is that of the federated object. */
export interface MemberCopies {
  readonly changes: Topic<CopyEvent>;
  /** The name of a member that has become ready or stopped being so, or whose cache is filled, failing or well again. */
  readonly stateChanges: Topic<string>;
  readonly surroundings: CopySurroundings;
  /** The ready members. */
  clusters(): string[];
  /** `undefined` unless the member is ready. */
  cacheIn(cluster: string): { readonly synced: boolean; readonly error: Error | undefined } | undefined;
  get(cluster: string, key: string): Stored | undefined;
  keysIn(cluster: string): string[];
  /** Reads the copy with its `managedFields`, and says whether it meets the goal. `undefined` if the member can't be asked. */
  compare(
    cluster: string,
    object: FederatedObject,
    goal: Goal<"present"> | undefined,
    writer: Writer | undefined,
  ): Promise<{ copy: Stored; isCurrent: boolean } | undefined>;
  diagnose(tasks: TaskGroup, terms: DiagnosisTerms): Diagnostics;
  countReplicas(tasks: TaskGroup, paths: SchedulingPaths, onCounted: (key: string) => void): ReplicaCounter;
}

/** Lets the pods that hold up a workload's update be deleted. */
export interface PodPermit {
  writer: Writer | undefined;
  isGoingBack: boolean;
}

export interface DiagnosisTerms {
  rules: HealthRules;
  /** Names a key whose health may read differently after that long. */
  onNews: (key: string, delayMs: number) => void;
  permitFor: (key: string, cluster: string) => PodPermit | undefined;
}

export interface KnownSurroundings extends Surroundings {
  /** Turns true when a fact is asked for that the member has yet to be looked at for. */
  isIncomplete: boolean;
}

/** What a copy's health depends on, apart from the copy itself. */
export interface CopySurroundings {
  /** A copy whose health may read differently, although the copy has not changed. */
  readonly changes: Topic<{ cluster: string; key: string }>;
  of(cluster: string, key: string): KnownSurroundings | undefined;
  /** Names the copy in `changes` at that time. */
  wakeAt(cluster: string, key: string, timeMs: number): void;
}

/** One federated type: its objects on the host, and their copies. */
export interface TypeCaches {
  type: FederatedType;
  objects: FederatedObjects;
  copies: MemberCopies;
}

export interface CopyEvent {
  cluster: string;
  /** That of the federated object. */
  key: string;
  copy: Stored | undefined;
  /** A removed copy as the watch last reported it. */
  lastState: Stored | undefined;
  /** Whether it is our own write. */
  isEcho: boolean;
}

export interface ReportedObject {
  key: string;
  object: FederatedObject;
  /** The object's status as it stands. */
  previous: FederatedStatus | undefined;
  nowMs: number;
}

/** Adds to a member's health what one look at its copy can't tell: why its pods don't run, and how old a failure is. */
export interface Diagnostics {
  refine(health: MemberHealth, reported: ReportedObject): MemberHealth;
  forget(key: string): void;
}

/** Follows a workload's pods from its first `read` until `forget`. */
export interface ReplicaCounter {
  /** By cluster. `isPending` means that some ready member has yet to answer. */
  read(key: string): { counts: Map<string, ReplicaCount>; isPending: boolean };
  forget(key: string): void;
}
