import type { KubeObject } from "@fedkit/kube-client/offline";
import { formatAnnotations, withRawAnnotations } from "../api/annotations.js";
import { pickKeys } from "../api/lists.js";
import { helmListOn, hookEventsOf, isKept } from "../api/metadata.js";
import { resourcePolicy } from "../api/names.js";
import { isTokenSecret } from "../render/kinds.js";

const hook = "helm.sh/hook";
const deletePolicy = "helm.sh/hook-delete-policy";

export const isTestEvent = (event: string) => event.startsWith("test");
export const isInstallOrUpgrade = (event: string) => /-(install|upgrade)$/.test(event);

/** Helm 4 names the file in an annotation of each object that it passes to a post-renderer. */
export const showsHooksArePassed = (object: KubeObject) =>
  Object.keys(object.metadata.annotations ?? {}).some(
    (key) => key === hook || key.startsWith("postrenderer.helm.sh/"),
  );

/** The annotations that tell Helm itself what to do with an object. */
function helmMarksOf({ metadata }: KubeObject): Record<string, string> {
  return pickKeys(metadata.annotations, (key) => /^(postrenderer\.)?helm\.sh\//.test(key));
}

/**
 * Makes the federated object a hook, so that Helm creates it at the same events as its source. Helm takes such a hook
 * for finished as soon as it exists, and so must not delete it on success. An empty twin removes it with the release.
 */
export function asHooks(source: KubeObject, federated: KubeObject): KubeObject[] {
  const events = hookEventsOf(source).filter((event) => !event.endsWith("-delete") && !isTestEvent(event));
  const runs = withRawAnnotations(federated, {
    ...helmMarksOf(source),
    [hook]: events.join(","),
    [deletePolicy]: "before-hook-creation",
  });
  if (!helmListOn(source, deletePolicy).includes("hook-succeeded")) return [runs];
  const cleanUp = { [hook]: "post-delete", [deletePolicy]: "before-hook-creation,hook-succeeded" };
  return [runs, withRawAnnotations({ ...runs, spec: { placement: { clusters: [] } } }, cleanUp)];
}

/**
 * The plain Namespace that a FederatedNamespace lives in. Helm must leave it at an uninstall: it would delete it first,
 * and the guard would take all that follows for an accident.
 */
export function homeOf(namespace: KubeObject, forHelm = false): KubeObject {
  const marks = (forHelm || isKept(namespace)) && { annotations: { [resourcePolicy]: "keep" } };
  return { apiVersion: "v1", kind: "Namespace", metadata: { name: namespace.metadata.name, ...marks } };
}

/** Charts read these back with `lookup`, to keep a password or an identifier that they once generated. */
export function isLookedUp({ apiVersion, kind, type, data, stringData, binaryData }: KubeObject): boolean {
  const holdsValues = [data, stringData, binaryData].some((values) => Object.keys(values ?? {}).length > 0);

  return (
    apiVersion === "v1" &&
    (kind === "Secret" || kind === "ConfigMap") &&
    holdsValues &&
    !isTokenSecret({ type })
  );
}

/** A chart's `lookup` reads the host. Labels and others' annotations are left out, so that nothing there acts on it. */
export function hostCopyOf(source: KubeObject): KubeObject {
  const { name, namespace } = source.metadata;
  const marks = { ...helmMarksOf(source), ...formatAnnotations({ hostCopy: true }) };
  return { ...source, metadata: { name, ...(namespace && { namespace }), annotations: marks } };
}

/** A federated object needs a name, where a hook may leave that to the server. */
export function withName(object: KubeObject): KubeObject {
  const { name, generateName, ...metadata } = object.metadata;
  return name ? object : { ...object, metadata: { ...metadata, name: `${String(generateName)}hook` } };
}
