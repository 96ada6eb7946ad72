// Whether a member may be written to just now.
import { appOf } from "@fedkit/federation-core/api";
import { suspensionOf } from "@fedkit/federation-core/placement";
import { refOf } from "@fedkit/kube-client";
import { isCurrent } from "./claim-store.js";
import type { PodPermit } from "./member-copies.js";
import type { Cluster } from "./member-list.js";
import type { Pipeline } from "./pipeline.js";

/** Goes by the caches, so that a suspension applies at once, however many claims wait to be planned again. */
export function isSuspendedNow(
  { caches, view }: Pick<Pipeline, "view"> & { caches: Pick<Pipeline["caches"], "objects"> },
  key: string,
  cluster?: Cluster,
): boolean {
  const object = caches.objects.get(key);
  const [app, { namespace = "" }] = [object && appOf(object), object?.metadata ?? refOf(key)];
  const scopes = {
    object,
    app: app && view.app(app),
    namespace: view.namespace(namespace),
    cluster: cluster?.object,
  };
  return suspensionOf(scopes) !== undefined;
}

/** Only for a copy of an app that is as its cluster's pin asks. */
export function podPermitFor(pipeline: Pipeline, key: string, cluster: string): PodPermit | undefined {
  const { claims, caches, outcomes, members } = pipeline;
  const claim = claims.get(key);
  if (!claim?.desired.staging || !isCurrent(claim, caches.objects.get(key))) return undefined;
  const isAsPinned = outcomes.get(cluster, key, claim.goalIds.get(cluster))?.state === "current";
  if (!isAsPinned || isSuspendedNow(pipeline, key, members.get(cluster))) return undefined;
  const { writer, pins } = claim.desired;
  return { writer, isGoingBack: pins?.layers.get(cluster)?.[0]?.occasion === "return" };
}
