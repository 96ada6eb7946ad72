// Helm asks nobody before it writes, so the controller has to notice an upgrade that lacked a flag.
import type { KubeObject } from "@fedkit/kube-client/offline";
import { isHostCopy, isManaged } from "../api/metadata.js";
import { annotations } from "../api/names.js";
import { noteOn } from "../api/annotations.js";

interface Release {
  name: string;
  namespace: string;
}

function releaseOf(object: KubeObject): Release | undefined {
  const [name, namespace] = ["name", "namespace"].map((key) => noteOn(object, `meta.helm.sh/release-${key}`));
  return name && namespace ? { name, namespace } : undefined;
}

/** The release that a federated object came from, if the post-renderer made it. */
export function helmReleaseOf(object: KubeObject): Release | undefined {
  return noteOn(object, annotations.updateStrategy) === undefined ? undefined : releaseOf(object);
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
  noteOn(object, annotations.hadPolicy) === "false";

/**
 * Whether Helm has rendered the object without the policy that it had before, which places it everywhere.
 * `neededPolicy` speaks for a deleted object of the same name, whose held copies this one takes over.
 */
export function lacksItsPolicy(object: KubeObject, neededPolicy = false): boolean {
  return (
    isRenderedWithoutPolicy(object) && (neededPolicy || noteOn(object, annotations.needsPolicy) !== undefined)
  );
}

/** Helm replaces its own annotations at each upgrade, so the controller has to remember the policy. */
export function policyNotes(object: KubeObject, neededPolicy = false): Record<string, string> | undefined {
  const hasPolicy = noteOn(object, annotations.hadPolicy) === "true" && releaseOf(object) !== undefined;
  return hasPolicy || neededPolicy ? { [annotations.needsPolicy]: "true" } : undefined;
}
