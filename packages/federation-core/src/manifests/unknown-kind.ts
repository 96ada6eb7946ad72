import { apiVersionOf, valueAt, type KubeObject } from "@fedkit/kube-client/offline";
import { kindOf } from "../api/metadata.js";
import { kubefedTypes } from "../api/resource-types.js";
import { builtInRelease } from "./built-in-kinds.js";
import type { KnownKind } from "./known-kind.js";
import { isKubernetesGroup, kindWithoutSchema, kubernetesKinds } from "./newer-kinds.js";
import { editDistance } from "./overrides/edit-distance.js";

/**
 * A kind in one of Kubernetes's groups that only a later release can have, as the input describes it: by a type config,
 * or else by its objects. `undefined` for another group, or for what looks like a misspelling.
 */
export function inferKind(
  { group, version, kind }: { group: string; version: string; kind: string },
  objects: readonly KubeObject[],
): { known: KnownKind; assumption?: string } | undefined {
  if (!isKubernetesGroup(group)) return undefined;
  const target = objects
    .filter((object) => object.kind === kubefedTypes.typeConfigs.kind)
    .map((config) => valueAt(config, "spec", "targetType"))
    .find((each) => valueAt(each, "kind") === kind && (valueAt(each, "group") ?? "") === group);
  if (target) {
    const given = valueAt(target, "pluralName");
    const plural = typeof given === "string" ? given : undefined;
    const namespaced = valueAt(target, "scope") === "Namespaced";
    return { known: kindWithoutSchema({ group, kind, plural, namespaced }, [version]) };
  }
  if (kubernetesKinds.some((each) => each.group === group && editDistance(each.kind, kind) <= 2))
    return undefined;
  const namespaced = objects.some(
    (object) => kindOf(object).kind === `Federated${kind}` && object.metadata.namespace,
  );
  const scope = namespaced
    ? "namespaced, as it names a namespace"
    : "cluster-scoped, as it names no namespace";
  return {
    known: kindWithoutSchema({ group, kind, namespaced }, [version]),
    assumption: `Kind ${kind} in ${apiVersionOf({ group, version })} is taken to be newer than Kubernetes ${builtInRelease}, and ${scope}. If that is wrong, correct its metadata.namespace.`,
  };
}
