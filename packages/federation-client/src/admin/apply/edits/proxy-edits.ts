import { kubefedTypes } from "@fedkit/federation-core/api";
import { valueAt, type KubeObject, type Stored } from "@fedkit/kube-client";
import {
  exposedProxyOf,
  proxySecretRefOf,
  withProxyLogin,
  withoutPassword,
  withoutProxyPassword,
} from "../../../client/members/proxy-login.js";
import type { AdminClient } from "../../host/admin-client.js";
import { amended, isOfType, type Edit } from "../../host/edit.js";

/** The password is the input's, or else the stored cluster's if that has the same proxy. */
function proxyLoginOf({ stored, next }: Edit): string | undefined {
  const earlier = exposedProxyOf(stored);
  const stays = earlier && withoutPassword(earlier) === valueAt(next, "spec", "proxyURL");
  return stays ? earlier : exposedProxyOf(next);
}

/** The edits with no proxy's password in any KubeFedCluster, and with a Secret for each. Write those Secrets first. */
export async function hidingProxyPasswords(
  { secrets, signal }: AdminClient,
  edits: readonly Edit[],
): Promise<Edit[]> {
  const result: Edit[] = [];
  for (const edit of edits) {
    const storesCluster = edit.next && isOfType(kubefedTypes.clusters)(edit);
    const url = storesCluster && proxyLoginOf(edit);
    if (url) {
      const [type, ref] = [secrets.type, proxySecretRefOf(edit.ref)];
      const fresh: KubeObject = { apiVersion: "v1", kind: type.kind, metadata: ref };
      const rebase = (latest: Stored | undefined) => withProxyLogin(latest ?? fresh, url);
      const stored = await secrets.find(ref, { signal });
      result.push({ type, ref, stored, next: rebase(stored), rebase });
    }
    result.push(storesCluster ? amended(edit, withoutProxyPassword) : edit);
  }
  return result;
}
