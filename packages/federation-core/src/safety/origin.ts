// Who made a copy. Only a Namespace is marked as created, so any other copy without a mark is fedkit's own.
import type { KubeObject, ResourceType } from "@fedkit/kube-client/offline";
import { annotationOf } from "../api/annotations.js";
import { rulesFor } from "../render/kinds.js";

export type Origin = "Created" | "Adopted";

export const isContainer = (target: ResourceType): boolean => rulesFor(target).volumes === "contained";

/** `undefined` for a Namespace that KubeFed or an earlier fedkit has managed, since they adopted without a trace. */
export function originOf(target: ResourceType, copy: KubeObject): Origin | undefined {
  return annotationOf(copy, "origin") ?? (isContainer(target) ? undefined : "Created");
}
