import { finalizers, isNamespaceType, type FederatedObject } from "@fedkit/federation-core/api";
import { guardFor, isRenderedWithoutPolicy, wentWithNamespace } from "@fedkit/federation-core/safety";
import { builtInTypes, keyOf, type Stored } from "@fedkit/kube-client";
import type { ClaimFacts } from "../../fleet/claim-store.js";
import { namespaceKeyOf } from "../../fleet/federated-objects.js";
import type { Pipeline } from "../../fleet/pipeline.js";
import type { HoldRecords } from "../holds/hold-records.js";
import type { releaseFinder } from "./host-releases.js";

export type FactSources = Pick<Pipeline, "tasks" | "context" | "caches" | "namespaces">;

/** Asks the host wherever an answer could delete copies. `known` is what was last found for the same object. */
export async function hostFactsOf(
  sources: FactSources & {
    isReleaseOnHost: ReturnType<typeof releaseFinder>;
    holdRecords: Pick<HoldRecords, "neededPolicy">;
  },
  object: Stored<FederatedObject>,
  known: ClaimFacts | undefined,
): Promise<ClaimFacts> {
  const { tasks, context, caches } = sources;
  const { type, objects } = caches;
  const { name, namespace: home, deletionTimestamp } = object.metadata;
  const findOnHost = (namespace: string) =>
    context.federation.host.resource(builtInTypes.namespaces).find({ name: namespace }, tasks);
  const hasLeftHost = objects.get(object.metadata) === undefined;
  let { isCrdDeleted, isNamespaceDeleted, isReleaseOnHost, hostNamespaceUid } = known ?? {};
  if (deletionTimestamp) isCrdDeleted ??= (await objects.crd.read()).isDeleted;
  if (deletionTimestamp && guardFor(object, context.settings.current)) {
    if (home) isNamespaceDeleted ??= wentWithNamespace(object, await findOnHost(home));
    isReleaseOnHost ??= await sources.isReleaseOnHost(object);
  }
  if (isNamespaceType(type)) hostNamespaceUid ??= (await findOnHost(name))?.metadata.uid;
  const isNew = !object.metadata.finalizers?.includes(finalizers.sync);
  const neededPolicy =
    isNew &&
    isRenderedWithoutPolicy(object) &&
    (await sources.holdRecords.neededPolicy(type, keyOf(object.metadata)));
  const namespace = await namespaceOf(sources, object, known?.namespace);
  return {
    namespace,
    hasLeftHost,
    isCrdDeleted,
    isNamespaceDeleted,
    isReleaseOnHost,
    neededPolicy,
    hostNamespaceUid,
  };
}

async function namespaceOf(
  { tasks, context, caches, namespaces }: FactSources,
  { metadata: { namespace = "" } }: Stored<FederatedObject>,
  known: ClaimFacts["namespace"] | undefined,
): Promise<ClaimFacts["namespace"]> {
  if (!namespaces || !caches.type.target.namespaced) return "missing";
  const cached = namespaces.get(namespaceKeyOf(namespace));
  if (cached) return cached;
  if (namespaces.synced && !namespaces.error) {
    if (known === "deleted" || known === "missing") return known;
    if (context.settings.current.scope === "Namespaced") return "missing";
  }

  const found = await namespaces.resource.find({ namespace, name: namespace }, tasks);
  if (found) return found;
  const crd = await namespaces.crd.read();
  if (crd.isDeleted) return "noCrd";
  if (typeof known !== "object") return known === "deleted" ? known : "missing";
  // If the CRD has been made again, it was the CRD's deletion that took the FederatedNamespace.
  return (crd.createdAt ?? "") > (known.metadata.creationTimestamp ?? "") ? "missing" : "deleted";
}
