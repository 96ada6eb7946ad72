import { controllerOf, explaining, firstOfEach, qualifiedName } from "@fedkit/federation-core/api";
import { isCheckJob } from "@fedkit/federation-core/checks";
import {
  ApiError,
  builtInTypes,
  valueAt,
  type ApiResource,
  type CallOptions,
  type Discovery,
  type KubeClient,
  type Stored,
} from "@fedkit/kube-client";

/** The preferred version of each type that people put in a namespace. */
export function contentTypesOf({ resources }: Discovery): ApiResource[] {
  const isContent = ({ namespaced, verbs, plural }: ApiResource) =>
    namespaced && verbs.includes("list") && verbs.includes("create") && plural !== "events";
  return firstOfEach(resources.filter(isContent), qualifiedName);
}

/** What Kubernetes itself puts in a namespace, or makes from another object, and the Jobs of checks. */
function isGenerated(object: Stored): boolean {
  const { kind, metadata } = object;
  if (controllerOf(object) ?? (kind === "Job" && isCheckJob(object))) return true;
  if (kind === "Secret") return valueAt(object, "type") === "kubernetes.io/service-account-token";
  if (kind === "ServiceAccount") return metadata.name === "default" && !object.imagePullSecrets;
  return kind === "ConfigMap" && metadata.name === "kube-root-ca.crt";
}

/** Throws an `InputError` if a type can't be listed, since a partial answer would pass for a whole one. */
export async function listContents(
  client: KubeClient,
  namespace: string,
  types: readonly ApiResource[],
  { signal, timeoutMs, showsClaims }: CallOptions & { showsClaims?: boolean } = {},
): Promise<{ type: ApiResource; object: Stored }[]> {
  const lists = types.map(async (type) => {
    const explain = ({ message }: ApiError) =>
      `${qualifiedName(type)} can't be listed in "${namespace}": ${message}`;
    const objects = await client
      .resource(type)
      .list({ namespace, signal, timeoutMs })
      .catch(explaining(ApiError, explain));
    const showsAll = showsClaims === true && type.kind === builtInTypes.persistentVolumeClaims.kind;
    return objects.filter((object) => showsAll || !isGenerated(object)).map((object) => ({ type, object }));
  });
  return (await Promise.all(lists)).flat();
}
