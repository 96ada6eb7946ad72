import {
  ApiError,
  unlessNotFound,
  type KubeClient,
  type ObjectRef,
  type ResourceType,
} from "@fedkit/kube-client";
import type { Cancellable } from "@fedkit/wait-utils";

export const isForbidden = (error: unknown): error is ApiError =>
  error instanceof ApiError && error.code === 403;

/** Turns a 403 into `undefined`. */
export function unlessForbidden<T>(call: Promise<T>): Promise<T | undefined> {
  return call.catch((error: unknown) => {
    if (isForbidden(error)) return undefined;
    throw error;
  });
}

/** Asks the server whether the user may do something. Without a namespace it means in every one. */
export async function mayI(
  client: KubeClient,
  verb: string,
  { group, plural: resource }: ResourceType,
  { namespace, name, signal }: Partial<ObjectRef> & Cancellable,
): Promise<boolean> {
  const { status } = await client.request<{ status: { allowed: boolean } }>({
    method: "POST",
    path: "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews",
    body: { spec: { resourceAttributes: { verb, group, resource, namespace, name } } },
    signal,
  });
  return status.allowed;
}

/** Turns a 403 or a 404 into `undefined`. */
export const ifVisible = <T>(call: Promise<T>): Promise<T | undefined> =>
  unlessForbidden(unlessNotFound(call));
