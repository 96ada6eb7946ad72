// What the commands ask of a cluster, beyond what the controller's loops do.
import { ApiError, apiVersionOf, builtInTypes, jsonEqual, keyOf } from "@fedkit/kube-client";

const inNamespace = (namespace) => (object) => !namespace || object.metadata.namespace === namespace;

/** As they are now, for the methods that take their place to call. */
const boundMethodsOf = (resource) =>
  Object.fromEntries(
    ["list", "create", "patch", "put", "delete"].map((verb) => [verb, resource[verb].bind(resource)]),
  );

/** Teaches a `MemoryCluster` discovery of `types`, access reviews, dry runs and lists of one namespace. */
export function serveApi(cluster, types) {
  cluster.text = async () => "";
  cluster.request = async ({ path }) => answerTo(path, types);
  for (const type of types) {
    const resource = cluster.resource(type);
    const { list, create, patch, put } = boundMethodsOf(resource);
    // A write that changes nothing makes no new version, and so wakes nobody.
    resource.put = (object) =>
      jsonEqual(object, resource.objects.get(keyOf(object.metadata))) ? structuredClone(object) : put(object);
    resource.list = async (selection) => (await list(selection)).filter(inNamespace(selection?.namespace));
    resource.create = async (object, options) => (options?.dryRun ? object : create(object));
    resource.patch = async (ref, change, options) =>
      options?.dryRun ? { ...(await resource.get(ref)), ...specIn(change) } : patch(ref, change);
  }
}

/** The only patches that are tried are JSON patches, to see whether the host keeps a whole spec. */
const specIn = (operations) => ({ spec: operations.find(({ path }) => path === "/spec")?.value });

function answerTo(path, types) {
  if (path.endsWith("/selfsubjectaccessreviews")) return { status: { allowed: true } };
  if (path === "/apis")
    return { groups: types.map(({ group, version }) => ({ name: group, versions: [{ version }] })) };
  const served = types.filter((type) => path.replace(/^\/apis?\//, "") === apiVersionOf(type));
  return {
    resources: served.flatMap(({ plural, kind, namespaced }) => [
      { name: plural, kind, namespaced, verbs: ["list", "create"] },
      { name: `${plural}/status` },
    ]),
  };
}

/** As in Kubernetes, an object of these types needs its Namespace, and goes with it. */
export function enforceNamespaces(cluster, types) {
  const namespaces = cluster.resource(builtInTypes.namespaces);
  const contents = types.filter(({ namespaced }) => namespaced).map((type) => cluster.resource(type));
  for (const resource of contents) {
    const { create } = boundMethodsOf(resource);
    resource.create = async (object, options) => {
      if (namespaces.objects.has(object.metadata.namespace)) return create(object, options);
      throw new ApiError(404, { reason: "NotFound", message: "NotFound", details: { kind: "namespaces" } });
    };
  }
  const { delete: remove } = boundMethodsOf(namespaces);
  namespaces.delete = async (ref, options) => {
    await remove(ref, options);
    for (const resource of contents)
      for (const { metadata } of [...resource.objects.values()].filter(inNamespace(ref.name)))
        resource.erase(keyOf(metadata));
  };
}
