import {
  annotations,
  finalizers,
  listedIn,
  withFinalizer,
  type FederatedObject,
} from "@fedkit/federation-core/api";

/**
 * The one patch that must precede a first copy: our finalizer, the clusters that may hold a copy, and the `notes` that
 * go with them. A note with no value is removed. A deleted object loses the finalizer once no holder is left,
 * unless `keepsFinalizer` is set. `undefined` if the object already says all that.
 */
export function claimPatch(
  { metadata }: FederatedObject,
  holders: readonly string[],
  notes: Record<string, string | undefined> = {},
  keepsFinalizer = false,
): object | undefined {
  const wanted = withFinalizer(
    metadata,
    finalizers.sync,
    !metadata.deletionTimestamp || holders.length > 0 || keepsFinalizer,
  );
  const listed = holders.join(",");
  const isListed = listed === listedIn({ metadata }, annotations.holders).join(",");
  const news = Object.entries(notes).filter(([key, value]) => value !== metadata.annotations?.[key]);
  if (wanted === metadata.finalizers && isListed && news.length === 0) return undefined;
  const { resourceVersion } = metadata;
  return {
    metadata: {
      resourceVersion,
      finalizers: wanted,
      annotations: {
        [annotations.holders]: listed || null,
        ...Object.fromEntries(news.map(([key, value]) => [key, value ?? null])),
      },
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
