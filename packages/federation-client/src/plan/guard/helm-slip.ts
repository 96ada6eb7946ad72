// A `helm upgrade` without the post-renderer deletes a release's federated objects, just as an uninstall does. What
// tells the two apart is that it has first put the chart's own objects on the host.
import type { KubeObject } from "@fedkit/kube-client/offline";
import { isHostCopy, isManaged } from "../../api/metadata.js";
import { annotations } from "../../api/names.js";
import { noteOn } from "../notes.js";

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

/** Whether a plain object on the host is in the release, and is none that the post-renderer puts there. */
export function isPlainPartOf(release: Release, object: KubeObject): boolean {
  const { name, namespace } = releaseOf(object) ?? {};
  const isExpected = isHostCopy(object) || isManaged(object) || object.kind === "Namespace";
  return name === release.name && namespace === release.namespace && !isExpected;
}
