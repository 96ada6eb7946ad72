import { annotationOf, formatAnnotations, type Heartbeat, type Settings } from "@fedkit/federation-core/api";
import {
  annotationLock,
  leaseLock,
  valueAt,
  type KubeClient,
  type Lock,
  type LockRecord,
} from "@fedkit/kube-client";
import type { Cancellable } from "@fedkit/wait-utils";
import { unlessForbidden } from "../requests/forbidden.js";

export const lockName = "kubefed-controller-manager";

/** What the locks need of a `FederationClient`. */
export interface LockHost {
  readonly host: KubeClient;
  systemRef(name: string): { namespace: string; name: string };
}

export interface Leader extends LockRecord {
  /** Absent for a leader that only renews its lock, as KubeFed's does. */
  heartbeat: Heartbeat | undefined;
}

/** The server's times are whole seconds. */
const roundingMs = 1000;

/** The Lease that a client changes to ask the leader for a heartbeat. The lock itself is the leader's alone to write. */
export const askRef = (federation: LockHost) => federation.systemRef("fedkit-waits");

/** KubeFed knows only the first. Holding both keeps the two programs from ever leading together. */
export function leaderLocks(
  federation: LockHost,
  resourceLock: Settings["leadership"]["resourceLock"] = "configmaps",
  annotationsFor?: (holder: string) => Record<string, string>,
): [kubefed: Lock, lease: Lock] {
  const ref = federation.systemRef(lockName);
  const markFor = (by: string) => formatAnnotations({ heartbeat: { by, answers: false } });
  return [
    annotationLock(federation.host, ref, resourceLock, markFor),
    leaseLock(federation.host, ref, annotationsFor),
  ];
}

/** Who holds a lock that has not run out. The host's clock gives both times, so no other needs to be right. */
async function holderOf(
  { host }: LockHost,
  lock: Lock,
  { signal }: Cancellable,
): Promise<Leader | undefined> {
  const { record, metadata } = await lock.read({ signal });
  if (!record?.holderIdentity) return undefined;
  const writes = metadata?.managedFields?.map((entry) => valueAt(entry, "time")) ?? [record.renewTime];
  const renewedMs = Math.max(...writes.map((time) => Date.parse(String(time)) || 0));
  const ageMs = (host.serverTimeMs ?? Date.now()) - renewedMs;
  if (ageMs > record.leaseDurationSeconds * 1000 + roundingMs) return undefined;
  const heartbeat = annotationOf({ metadata }, "heartbeat");
  return { ...record, heartbeat: heartbeat?.by === record.holderIdentity ? heartbeat : undefined };
}

/** The fedkit replica that leads, if one does. */
export function currentLeader(federation: LockHost, options: Cancellable): Promise<Leader | undefined> {
  return holderOf(federation, leaderLocks(federation)[1], options);
}

/** KubeFed's leader, if there is one. A fedkit replica leaves a heartbeat in that lock, and can hold it without leading. */
export async function kubefedLeader(federation: LockHost, options: Cancellable): Promise<Leader | undefined> {
  for (const type of ["configmaps", "endpoints"] as const) {
    const holder = await unlessForbidden(holderOf(federation, leaderLocks(federation, type)[0], options));
    if (holder && !holder.heartbeat) return holder;
  }
  return undefined;
}

/** A user who may not read the Lease has to assume that someone leads. */
export async function isLed(federation: LockHost, options: Cancellable): Promise<boolean> {
  return (await unlessForbidden(currentLeader(federation, options).then(Boolean))) ?? true;
}
