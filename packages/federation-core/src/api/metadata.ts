import { keyOf, type ObjectMeta } from "@fedkit/kube-client/offline";
import { annotations, managedLabel, resourcePolicy } from "./names.js";

export function isManaged({ metadata }: { metadata: ObjectMeta }): boolean {
  return metadata.labels?.[managedLabel] === "true";
}

export function isHostCopy({ metadata }: { metadata: ObjectMeta }): boolean {
  return metadata.annotations?.[annotations.hostCopy] === "true";
}

/** A misspelt value suspends too, since whoever set it is about to change a member by hand. */
export function isSuspended({ metadata }: { metadata: ObjectMeta }): boolean {
  return (metadata.annotations?.[annotations.suspended] ?? "false") !== "false";
}

export function isKept({ metadata }: { metadata: ObjectMeta }): boolean {
  return metadata.annotations?.[resourcePolicy]?.trim().toLowerCase() === "keep";
}

/** As `Deployment shop/web`, for messages. */
export function describeObject({ kind = "", metadata }: { kind?: string; metadata: ObjectMeta }): string {
  return `${kind} ${keyOf({ namespace: metadata.namespace, name: metadata.name ?? metadata.generateName ?? "" })}`;
}

/** The names in one of our list annotations. */
export function listedIn({ metadata }: { metadata: ObjectMeta }, annotation: string): string[] {
  return metadata.annotations?.[annotation]?.split(",").filter(Boolean) ?? [];
}

/** The list with `finalizer` added or taken out. It is the same list if nothing changes. */
export function withFinalizer(
  { finalizers }: ObjectMeta,
  finalizer: string,
  present: boolean,
): string[] | undefined {
  if ((finalizers?.includes(finalizer) ?? false) === present) return finalizers;
  return present ? [...(finalizers ?? []), finalizer] : finalizers?.filter((name) => name !== finalizer);
}

/** The words in one of Helm's list annotations. */
export const helmListOn = ({ metadata }: { metadata: ObjectMeta }, key: string) =>
  metadata.annotations?.[key]?.split(",").map((word) => word.trim().toLowerCase()) ?? [];

/** The events at which Helm runs an object. None for an ordinary one. */
export const hookEventsOf = (object: { metadata: ObjectMeta }) =>
  helmListOn(object, "helm.sh/hook").filter(Boolean);
