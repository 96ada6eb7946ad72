import { valueAt } from "@fedkit/kube-client/offline";
import { hashJson, hashesOf, type Hashes } from "@fedkit/version-manager/offline";
import { annotationOf } from "../api/annotations.js";
import { orError } from "../api/expected-errors.js";
import { RenderError } from "../api/failure.js";
import { annotations } from "../api/names.js";
import type { FederatedObject } from "../api/resources/federated.js";
import type { FederatedType } from "../api/resources/federated-type.js";
import type { ClusterLabels } from "../api/resources/joined-cluster.js";
import { updateStrategy, type UpdateStrategy } from "../api/schema.js";
import { rulePatchesFor } from "./overrides.js";

export interface RenderSource {
  type: FederatedType;
  object: FederatedObject;
  /** Default "Drop". */
  templateAnnotations?: "Drop" | "Propagate" | undefined;
}

export function templateHas({ spec }: FederatedObject, field: "annotations" | "finalizers"): boolean {
  return Object.keys(valueAt(spec.template, "metadata", field) ?? {}).length > 0;
}

/** Whether the template has annotations, and they are to reach its copies. */
export function sendsAnnotations({ object, templateAnnotations }: Omit<RenderSource, "type">): boolean {
  const modes = [templateAnnotations, annotationOf(object, "templateAnnotations")];
  return modes.includes("Propagate") && templateHas(object, "annotations");
}

/** Where the object keeps its replicas, if the scheduler leaves those to the members' autoscalers. */
export const autoscaledPathOf = ({ metadata }: FederatedObject) => annotationOf({ metadata }, "autoscaled");

/** Whether those autoscalers may scale it to 0. */
export const scalesToZero = (object: FederatedObject): boolean =>
  autoscaledPathOf(object) !== undefined && annotationOf(object, "split")?.toZero === true;

export const namedStrategy = ({ type, object }: RenderSource) =>
  annotationOf(object, "updateStrategy") ?? type.updateStrategy ?? "Replace";

/** Throws a `RenderError` for a misspelt one, since a replace would wipe the fields that the author means to keep. */
export function strategyOf(source: RenderSource): UpdateStrategy {
  const { data } = updateStrategy.safeParse(namedStrategy(source));
  if (data) return data;
  throw new RenderError(
    "ComputeResourceFailed",
    `${annotations.updateStrategy} must be Replace or ServerSideApply`,
  );
}

/** A digest of whatever KubeFed's two hashes miss. `undefined` where we render just as it did. */
function inputsVersionOf(source: RenderSource, clusters: readonly ClusterLabels[]): string | undefined {
  const { overrideRules } = source.object.spec;
  const patchesIn = (cluster: ClusterLabels) => {
    const patches = orError(RenderError, () => rulePatchesFor(overrideRules, cluster));
    if (patches instanceof RenderError) return [[cluster.name, patches.message]];
    return patches.length > 0 ? [[cluster.name, patches]] : [];
  };
  const ruled = overrideRules ? clusters.flatMap(patchesIn) : [];
  const inputs = {
    ...(sendsAnnotations(source) && { templateAnnotations: "Propagate" }),
    ...(namedStrategy(source) !== "Replace" && { updateStrategy: namedStrategy(source) }),
    ...(ruled.length > 0 && { ruled }),
  };
  return Object.keys(inputs).length > 0 ? hashJson(inputs) : undefined;
}

/** KubeFed's two hashes, plus a digest where we render the same spec differently. `clusters` are all that are joined. */
export function renderHashes(source: RenderSource, clusters: readonly ClusterLabels[] = []): Hashes {
  return { inputsVersion: inputsVersionOf(source, clusters), ...hashesOf(source.object) };
}
