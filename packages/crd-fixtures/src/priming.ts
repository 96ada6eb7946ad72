import {
  ApiError,
  ConnectionError,
  InputError,
  KubeError,
  builtInTypes,
  isAlreadyExists,
  unlessNotFound,
  type CustomResourceDefinition,
  type JsonObject,
  type KubeClient,
  type ResourceClient,
  type Stored,
} from "@fedkit/kube-client";
import { servedVersions, typeOf } from "./definitions.js";

const defaultProbe = {
  alpha: "foo_123",
  beta: 10,
  gamma: "bar",
  delta: "hello",
  epsilon: "foobar",
  spec: {},
};

/** Creates and deletes an object, and says whether a watch in each served version sees it go. */
export async function watchesArePrimed(
  client: KubeClient,
  crd: CustomResourceDefinition,
  fields: JsonObject | undefined,
  signal: AbortSignal,
): Promise<boolean> {
  const objects = client.resource(typeOf(crd));
  const metadata = { namespace: objects.type.namespaced ? "aval" : undefined, name: "setup-instance" };
  if (metadata.namespace) {
    await client
      .resource(builtInTypes.namespaces)
      .create({ metadata: { name: metadata.namespace } }, { signal })
      .catch((error: unknown) => {
        if (!isAlreadyExists(error)) throw error;
      });
  }
  await unlessNotFound(objects.delete(metadata, { signal }));
  const probe = await objects
    .create({ ...(fields ?? defaultProbe), metadata }, { signal })
    .catch((cause: unknown) => {
      if (!(cause instanceof ApiError && cause.reason === "Invalid")) throw cause;
      throw new InputError(
        `The CRD refuses the probe object (${cause.message}). Give valid fields as "probe".`,
        {
          cause,
        },
      );
    });
  await objects.delete(metadata, { signal });

  const checks = servedVersions(crd).map((version) =>
    seesDeletion(client.resource(typeOf(crd, version)), probe, signal),
  );
  return (await Promise.all(checks)).every(Boolean);
}

async function seesDeletion(
  objects: ResourceClient,
  { metadata }: Stored,
  signal: AbortSignal,
): Promise<boolean> {
  const { namespace, name, resourceVersion } = metadata;
  const fieldSelector = `metadata.name=${name}`;
  try {
    for await (const { type } of objects.watch({
      namespace,
      fieldSelector,
      resourceVersion,
      timeoutMs: 5000,
      signal,
    })) {
      if (type === "DELETED") return true;
      if (type !== "BOOKMARK") throw new KubeError(`expected DELETE, but got ${type}`);
    }
    return false;
  } catch (cause) {
    if (cause instanceof ApiError && cause.code !== 403) return false;
    if (cause instanceof ConnectionError && cause.timedOut)
      throw new KubeError("gave up waiting for watch event", { cause });
    throw cause;
  }
}
