// Helm asks nobody before it writes, so the controller has to notice an upgrade that lacked a flag.
import type { KubeObject, ObjectMeta } from "@fedkit/kube-client/offline";
import { annotationOf, hasAnnotation, type AnnotationValues } from "../api/annotations.js";
import { isHostCopy, isManaged } from "../api/metadata.js";

interface Release {
  name: string;
  namespace: string;
}

/** The Helm release that an object is part of. */
export function releaseOf(object: { metadata: ObjectMeta }): Release | undefined {
  const [name, namespace] = ["name", "namespace"].map(
    (key) => object.metadata.annotations?.[`meta.helm.sh/release-${key}`],
  );
  return name && namespace ? { name, namespace } : undefined;
}

/** The release that a federated object came from, if the post-renderer made it. */
export function helmReleaseOf(object: KubeObject): Release | undefined {
  return hasAnnotation(object, "updateStrategy") ? releaseOf(object) : undefined;
}

/**
 * Whether a plain object on the host is in the release, and is none that the post-renderer puts there. An upgrade without
 * the post-renderer deletes the federated objects just as an uninstall does, but it first creates such objects.
 */
export function isPlainPartOf(release: Release, object: KubeObject): boolean {
  const { name, namespace } = releaseOf(object) ?? {};
  const isExpected = isHostCopy(object) || isManaged(object) || object.kind === "Namespace";
  return name === release.name && namespace === release.namespace && !isExpected;
}

export const isRenderedWithoutPolicy = (object: KubeObject): boolean =>
  annotationOf(object, "hadPolicy") === false;

/**
 * Whether Helm has rendered the object without the policy that it had before, which places it everywhere.
 * `neededPolicy` speaks for a deleted object of the same name, whose held copies this one takes over.
 */
export function lacksItsPolicy(object: KubeObject, neededPolicy = false): boolean {
  return isRenderedWithoutPolicy(object) && (neededPolicy || annotationOf(object, "needsPolicy"));
}

/** Helm replaces its own annotations at each upgrade, so the controller has to remember the policy. */
export function policyAnnotations(object: KubeObject, neededPolicy = false): AnnotationValues {
  const hasPolicy = annotationOf(object, "hadPolicy") === true && releaseOf(object) !== undefined;
  return hasPolicy || neededPolicy ? { needsPolicy: true } : {};
}
