import { createHash } from "node:crypto";
import { valueAt, type ObjectRef } from "@fedkit/kube-client";
import type { FederatedType } from "../api/federated-type.js";
import type { FederatedObject } from "../api/federated.js";

const subdomain = /^(?=.{1,253}$)[a-z0-9](?:[a-z0-9-]*[a-z0-9])?(?:\.[a-z0-9](?:[a-z0-9-]*[a-z0-9])?)*$/;
const derivedEnding = /\.x[0-9a-f]{16}$/;

/**
 * The name of the federated object whose copies have this name. Some kinds allow names that a custom resource can't
 * have, such as `shop:reader`, and those get a derived one. So does a name that looks derived, which keeps two names
 * from ever sharing a federated object.
 */
export function federatedNameOf(copyName: string): string {
  if (subdomain.test(copyName) && !derivedEnding.test(copyName)) return copyName;
  const words = copyName.toLowerCase().match(/[a-z0-9]+/g) ?? ["name"];
  const digest = createHash("sha256").update(copyName).digest("hex").slice(0, 16);
  return `${words.join("-").slice(0, 63).replace(/-$/, "")}.x${digest}`;
}

/** The name of a federated object's copies. A template's name counts only if the object's own is derived from it. */
export function copyNameOf({ metadata: { name = "" }, spec }: FederatedObject<unknown>): string {
  if (!derivedEnding.test(name)) return name;
  const given = valueAt(spec, "template", "metadata", "name");
  return typeof given === "string" && federatedNameOf(given) === name ? given : name;
}

/** Where the object's copies are in their members. */
export function locateCopies({ target }: FederatedType, object: FederatedObject<unknown>): ObjectRef {
  const name = copyNameOf(object);
  return target.namespaced ? { namespace: object.metadata.namespace, name } : { name };
}
