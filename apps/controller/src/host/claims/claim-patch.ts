import {
  annotationPatch,
  finalizers,
  withFinalizer,
  type AnnotationValues,
  type FederatedObject,
} from "@fedkit/federation-core/api";

/**
 * The one patch that must precede a first copy: our finalizer, the clusters that may have a copy, and the `annotations`
 * that go with them. A deleted object loses the finalizer once no holder is left,
 * unless `keepsFinalizer` is set. `undefined` if the object already says all that.
 */
export function claimPatch(
  { metadata }: FederatedObject,
  holders: readonly string[],
  annotations: AnnotationValues = {},
  keepsFinalizer = false,
): object | undefined {
  const wanted = withFinalizer(
    metadata,
    finalizers.sync,
    !metadata.deletionTimestamp || holders.length > 0 || keepsFinalizer,
  );
  const news = annotationPatch({ holders, ...annotations }, { metadata });
  if (wanted === metadata.finalizers && Object.keys(news).length === 0) return undefined;
  return { metadata: { resourceVersion: metadata.resourceVersion, finalizers: wanted, annotations: news } };
}

/**
 * Whether a deleted object went without waiting for our finalizer. The API server looks for finalizers once, so a
 * delete and a claim that overlap can both succeed.
 */
export function outranClaim({ metadata }: FederatedObject): boolean {
  return !metadata.deletionTimestamp && metadata.finalizers?.includes(finalizers.sync) === true;
}
