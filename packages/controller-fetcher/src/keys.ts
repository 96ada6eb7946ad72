import { KubeError, keyOf, type OwnerReference } from "@fedkit/kube-client";
import { checkArguments } from "@fedkit/wait-utils/arguments";

export interface ControllerKey {
  /** Ignored for a cluster-scoped kind. */
  namespace: string;
  kind: string;
  name: string;
  /** May be empty, and then a built-in controller is known by its kind alone. */
  apiVersion: string;
}

/** A chain of owners can't be followed. */
export class OwnerError extends KubeError {
  override readonly name = "OwnerError";
}

export const doesNotExist = (key: ControllerKey) =>
  new OwnerError(`${key.kind} ${keyOf(key)} does not exist`);

interface Owned {
  metadata?: {
    namespace?: string;
    ownerReferences?: Pick<OwnerReference, "apiVersion" | "kind" | "name" | "controller">[];
  };
}

/** The key of the object's controlling owner, or `null` if it has none. */
export function controllerOf(object: Owned): ControllerKey | null {
  checkArguments({ object }, { object: {} });
  const { metadata } = object;
  const owner = metadata?.ownerReferences?.find(({ controller }) => controller);
  if (!owner) return null;
  return {
    namespace: metadata?.namespace ?? "",
    kind: owner.kind,
    name: owner.name,
    apiVersion: owner.apiVersion,
  };
}
