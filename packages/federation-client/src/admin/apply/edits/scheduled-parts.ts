// What the scheduler and the autoscalers have set in a stored object, and an apply must not undo.
import {
  hasAnnotation,
  kubefedTypes,
  withAnnotations,
  type FederatedObject,
  type ReplicaSchedulingPreference,
} from "@fedkit/federation-core/api";
import { divisionOf, schedulingPathsOf } from "@fedkit/federation-core/scheduling";
import { refOf, type KubeObject, type ObjectRef, type Stored } from "@fedkit/kube-client";
import { unlessForbidden } from "../../../client/requests/forbidden.js";
import type { Host } from "../../host/host.js";
import { keepingSplit } from "./merge.js";
import { keepingScaledTotal } from "./scaled-total.js";

export const isPreference = ({ kind }: KubeObject) => kind === kubefedTypes.preferences.kind;

/**
 * Resolves with the function that carries those parts into the object to store. As with the split, what the scheduler
 * has annotated goes at the first apply without its preference. `preferenceAt` tells what will be there after the apply.
 */
export async function scheduledPartsKeeper(
  { catalog, isHidden, settings: { scheduler } }: Host,
  { object, stored }: { object: KubeObject; stored: Stored | undefined },
  preferenceAt: (ref: ObjectRef) => Promise<ReplicaSchedulingPreference | undefined>,
): Promise<(next: KubeObject, latest: Stored | undefined) => KubeObject> {
  if (isPreference(object)) return keepingScaledTotal;
  if (!stored) return (next) => next;

  const type = catalog.federatedTypeOf(object);
  const config = type && catalog.configOf(type);
  const paths = config && scheduler.enabled ? schedulingPathsOf(config, scheduler.mode) : undefined;
  const hasSplit = hasAnnotation(stored, "split");
  // A split shows that the type is scheduled, even if its type config can't be read.
  const replicasPath = paths?.replicasPath ?? (isHidden && hasSplit ? "/spec/replicas" : undefined);
  // A user who may not read preferences can still apply an object that has no split to lose.
  const lookUp = () =>
    hasSplit ? preferenceAt(stored.metadata) : unlessForbidden(preferenceAt(stored.metadata));
  if (replicasPath && (await lookUp())?.spec?.targetKind === object.kind)
    return (next, latest) =>
      latest ? keepingSplit(next as FederatedObject, latest as FederatedObject, replicasPath) : next;

  const division = type && divisionOf(stored as FederatedObject);
  const isDivided = division && (await preferenceAt(refOf(division.key))) !== undefined;
  const outdated = {
    autoscaled: undefined,
    ...(!isDivided && { bounds: undefined }),
  };
  return (next) => withAnnotations(next, outdated);
}
