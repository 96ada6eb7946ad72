import { finalizers, isNamespaceType, type FederatedObject } from "@fedkit/federation-core/api";
import {
  guardFor,
  isRenderedWithoutPolicy,
  wentWithNamespace,
  type Circumstances,
} from "@fedkit/federation-core/safety";
import type { NamespaceAbsence } from "@fedkit/federation-core/view";
import { builtInTypes, keyOf, type Stored } from "@fedkit/kube-client";
import type { Context } from "../../runtime/context.js";
import type { TaskGroup } from "../../runtime/task-group.js";
import { namespaceKeyOf, type FederatedObjects } from "../../fleet/federated-objects.js";
import type { TypeCaches } from "../../member/caches/copy-caches.js";
import type { HoldRecords } from "../holds/hold-records.js";
import type { HostReleases } from "./host-releases.js";

/** The inputs to an object's desired state that no cache can be trusted for. */
export interface HostFacts extends Circumstances {
  namespace: Stored<FederatedObject> | NamespaceAbsence;
  /** Known until the object is first claimed. */
  neededPolicy?: boolean | undefined;
  /** The UID of the host's own Namespace, if the object is a FederatedNamespace. */
  hostNamespaceUid: string | undefined;
}

export interface FactSources {
  tasks: TaskGroup;
  context: Context;
  caches: Pick<TypeCaches, "type" | "objects">;
  namespaces: FederatedObjects | undefined;
}

/** Asks the host wherever an answer could delete copies. `known` is what was last found for the same object. */
export async function hostFactsOf(
  sources: FactSources & { releases: HostReleases; holdRecords: Pick<HoldRecords, "neededPolicy"> },
  object: Stored<FederatedObject>,
  known: HostFacts | undefined,
): Promise<HostFacts> {
  const {
    tasks,
    context,
    caches: { type, objects },
  } = sources;
  const { name, namespace: home, deletionTimestamp } = object.metadata;
  const findOnHost = (namespace: string) =>
    context.federation.host.resource(builtInTypes.namespaces).find({ name: namespace }, tasks);
  let { isCrdDeleted, isNamespaceDeleted, isReleaseOnHost, hostNamespaceUid } = known ?? {};
  if (deletionTimestamp) isCrdDeleted ??= (await objects.crd.read()).isDeleted;
  if (deletionTimestamp && guardFor(object, context.settings.current)) {
    if (home) isNamespaceDeleted ??= wentWithNamespace(object, await findOnHost(home));
    isReleaseOnHost ??= await sources.releases.isOnHost(object);
  }
  if (isNamespaceType(type)) hostNamespaceUid ??= (await findOnHost(name))?.metadata.uid;
  const isNew = !object.metadata.finalizers?.includes(finalizers.sync);
  const neededPolicy =
    isNew &&
    isRenderedWithoutPolicy(object) &&
    (await sources.holdRecords.neededPolicy(type, keyOf(object.metadata)));
  const namespace = await namespaceOf(sources, object, known?.namespace);
  return { namespace, isCrdDeleted, isNamespaceDeleted, isReleaseOnHost, neededPolicy, hostNamespaceUid };
}

async function namespaceOf(
  { tasks, context, caches, namespaces }: FactSources,
  { metadata: { namespace = "" } }: Stored<FederatedObject>,
  known: HostFacts["namespace"] | undefined,
): Promise<HostFacts["namespace"]> {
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
