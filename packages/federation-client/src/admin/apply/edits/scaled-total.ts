import { annotationOf, itemsAt, withAnnotations } from "@fedkit/federation-core/api";
import { valueAt, type KubeObject } from "@fedkit/kube-client";

export const totalOf = ({ spec }: KubeObject) => valueAt(spec, "totalReplicas");

const wasScaled = ({ metadata }: KubeObject) =>
  itemsAt(metadata, "managedFields").some(
    (entry) => entry.subresource === "scale" && valueAt(entry, "fieldsV1", "f:spec", "f:totalReplicas"),
  );

/** For a preference. A total that was set through the scale subresource stays until the input's own total changes. */
export function keepingScaledTotal(next: KubeObject, stored: KubeObject | undefined): KubeObject {
  const given = JSON.stringify(totalOf(next));
  const applied = annotationOf(stored, "appliedTotal");
  const annotated = withAnnotations(next, { appliedTotal: given });
  if (!stored) return annotated;
  if (wasScaled(stored) && given === (applied ?? given))
    return { ...annotated, spec: { ...(next.spec as object), totalReplicas: totalOf(stored) } };
  // The annotation alone is no reason to write a preference that has none yet.
  return applied === undefined && totalOf(next) === totalOf(stored) ? next : annotated;
}
