import { createHash } from "node:crypto";
import { valueAt, type ObjectRef, type ResourceType } from "@fedkit/kube-client/offline";
import type { FederatedType } from "../api/resources/federated-type.js";
import type { FederatedObject } from "../api/resources/federated.js";

const subdomain = /^(?=.{1,253}$)[a-z0-9](?:[a-z0-9-]*[a-z0-9])?(?:\.[a-z0-9](?:[a-z0-9-]*[a-z0-9])?)*$/;

export const isDerivedName = (name: string): boolean => /\.x[0-9a-f]{16}$/.test(name);

/**
 * The name of the federated object whose copies have this name. Some kinds allow names that a custom resource can't
 * have, such as `shop:reader`, and those get a derived one. So does a name that looks derived, which keeps two names
 * from ever sharing a federated object.
 */
export function federatedNameOf(copyName: string): string {
  if (subdomain.test(copyName) && !isDerivedName(copyName)) return copyName;
  const words = copyName.toLowerCase().match(/[a-z0-9]+/g) ?? ["name"];
  const digest = createHash("sha256").update(copyName).digest("hex").slice(0, 16);
  return `${words.join("-").slice(0, 63).replace(/-$/, "")}.x${digest}`;
}

/** Kinds in these groups have names like a custom resource's, except for IPAddress. */
const strictGroups = ["", "apps", "autoscaling", "batch", "networking.k8s.io", "apiextensions.k8s.io"];

/** False only where it is certain that a server would refuse the name. */
export function allowsName({ group, kind }: Pick<ResourceType, "group" | "kind">, name: string): boolean {
  if (subdomain.test(name)) return true;
  return (!strictGroups.includes(group) || kind === "IPAddress") && !/^\.{0,2}$|[/%]/.test(name);
}

/** The name of a federated object's copies. A template's name counts only if the object's own is derived from it. */
export function copyNameOf({ metadata: { name = "" }, spec }: FederatedObject<unknown>): string {
  if (!isDerivedName(name)) return name;
  const given = valueAt(spec, "template", "metadata", "name");
  return typeof given === "string" && federatedNameOf(given) === name ? given : name;
}

/** Where the copies of this name are in their members. Given the federated object, use `locateCopies`. */
export function copyRefOf(
  { target }: Pick<FederatedType, "target">,
  { name = "", namespace }: Partial<ObjectRef>,
): ObjectRef {
  return target.namespaced ? { namespace, name } : { name };
}

/** Where the object's copies are in their members. */
export function locateCopies(type: FederatedType, object: FederatedObject<unknown>): ObjectRef {
  return copyRefOf(type, { namespace: object.metadata.namespace, name: copyNameOf(object) });
}
