import { keyOf, parseApiVersion, type KubeObject, type ObjectMeta } from "@fedkit/kube-client/offline";
import { annotationOf } from "./annotations.js";
import { managedLabel, resourcePolicy } from "./names.js";

export const serverSetMetadata = [
  "uid",
  "resourceVersion",
  "generation",
  "creationTimestamp",
  "deletionTimestamp",
  "deletionGracePeriodSeconds",
  "managedFields",
  "selfLink",
];

export function isManaged({ metadata }: { metadata: ObjectMeta }): boolean {
  return metadata.labels?.[managedLabel] === "true";
}

export function isKept({ metadata }: { metadata: ObjectMeta }): boolean {
  return metadata.annotations?.[resourcePolicy]?.trim().toLowerCase() === "keep";
}

/** As `Deployment shop/web`, for messages. */
export function describeObject({ kind = "", metadata }: { kind?: string; metadata: ObjectMeta }): string {
  return `${kind} ${keyOf({ namespace: metadata.namespace, name: metadata.name ?? metadata.generateName ?? "" })}`;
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

export const isHostCopy = (object: { metadata: ObjectMeta }): boolean => annotationOf(object, "hostCopy");

export const isSuspended = (object: { metadata: ObjectMeta }): boolean => annotationOf(object, "suspended");

export const kindOf = ({ apiVersion = "", kind = "" }: Partial<KubeObject>) => ({
  kind,
  group: parseApiVersion(apiVersion)?.group ?? "",
});

export const controllerOf = ({ metadata }: { metadata: ObjectMeta }) =>
  metadata.ownerReferences?.find(({ controller }) => controller);
