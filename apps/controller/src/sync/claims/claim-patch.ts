import {
  annotations,
  finalizers,
  listedIn,
  withFinalizer,
  type FederatedObject,
} from "@fedkit/federation-client";

/**
 * The one patch that must precede a first copy: our finalizer, and the clusters that may hold a copy. A deleted
 * object loses the finalizer once no holder is left. `undefined` if the object already says so. `joined` comes from `holdersJoinedOf`.
 */
export function claimPatch(
  { metadata }: FederatedObject,
  holders: readonly string[],
  joined?: string,
): object | undefined {
  const wanted = withFinalizer(metadata, finalizers.sync, !metadata.deletionTimestamp || holders.length > 0);
  const listed = holders.join(",");
  const isListed = listed === listedIn({ metadata }, annotations.holders).join(",");
  if (
    wanted === metadata.finalizers &&
    isListed &&
    joined === metadata.annotations?.[annotations.holdersJoined]
  )
    return undefined;
  const { resourceVersion } = metadata;
  return {
    metadata: {
      resourceVersion,
      finalizers: wanted,
      annotations: { [annotations.holders]: listed || null, [annotations.holdersJoined]: joined },
    },
  };
}

/**
 * Whether a deleted object went without waiting for our finalizer. The API server looks for finalizers once, so a
 * delete and a claim that overlap can both succeed.
 */
export function outranClaim({ metadata }: FederatedObject): boolean {
  return !metadata.deletionTimestamp && metadata.finalizers?.includes(finalizers.sync) === true;
}
