import type { Settings } from "@fedkit/federation-core/api";
import { annotationLock, leaseLock, type Lock, type LockRecord } from "@fedkit/kube-client";
import type { Cancellable } from "@fedkit/wait-utils";
import type { FederationClient } from "./federation-client.js";
import { unlessForbidden } from "./requests/forbidden.js";

const lockName = "kubefed-controller-manager";

/** KubeFed knows only the first. Holding both keeps the two programs from ever leading together. */
export function leaderLocks(
  federation: FederationClient,
  resourceLock: Settings["leadership"]["resourceLock"] = "configmaps",
): [kubefed: Lock, lease: Lock] {
  const ref = federation.systemRef(lockName);
  return [annotationLock(federation.host, ref, resourceLock), leaseLock(federation.host, ref)];
}

/** The Lease of the fedkit replica that leads, if one does by this machine's clock. */
export async function currentLeader(
  federation: FederationClient,
  options: Cancellable,
): Promise<LockRecord | undefined> {
  const [, lease] = leaderLocks(federation);
  const { record } = await lease.read(options);
  const isLive =
    record?.holderIdentity && Date.parse(record.renewTime) + record.leaseDurationSeconds * 1000 >= Date.now();
  return isLive ? record : undefined;
}

/** A user who may not read the Lease has to assume that someone leads. */
export async function isLed(federation: FederationClient, options: Cancellable): Promise<boolean> {
  return (await unlessForbidden(currentLeader(federation, options).then(Boolean))) ?? true;
}
