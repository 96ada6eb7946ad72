import { hasCode, unlessError } from "@fedkit/federation-core/api";
import type { CallOptions, KubeClient, ObjectRef, ResourceType } from "@fedkit/kube-client";

export const isForbidden = hasCode(403);

/** The server lacks the type or the path, or does not let us use it. */
export const isRefusal = hasCode(403, 404);

/** Turns a 403 into `undefined`. */
export const unlessForbidden = <T>(call: Promise<T>) => unlessError(isForbidden, call);

/** Asks the server whether the user may do something. Without a namespace it means in every one. */
export async function mayI(
  client: KubeClient,
  verb: string,
  { group, plural: resource }: Pick<ResourceType, "group" | "plural">,
  { namespace, name, signal, timeoutMs }: Partial<ObjectRef> & CallOptions,
): Promise<boolean> {
  const { status } = await client.request<{ status: { allowed: boolean } }>({
    method: "POST",
    path: "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews",
    body: { spec: { resourceAttributes: { verb, group, resource, namespace, name } } },
    signal,
    timeoutMs,
  });
  return status.allowed;
}

/** Turns a 403 or a 404 into `undefined`. */
export const ifVisible = <T>(call: Promise<T>) => unlessError(isRefusal, call);
