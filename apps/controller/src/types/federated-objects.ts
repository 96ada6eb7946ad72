import {
  annotations,
  isSuspended,
  type FederatedObject,
  type FederatedType,
} from "@fedkit/federation-client";
import { excessOf, jsonEqual, type CacheChange, type Stored } from "@fedkit/kube-client";
import { watchedNamespace, type Context } from "../runtime/context.js";
import type { TaskGroup } from "../runtime/task-group.js";
import { Watch } from "../runtime/watch.js";
import { shareEqual } from "./share-equal.js";
import { TypeCrd } from "./type-crd.js";

/** The host's objects of one federated type. */
export class FederatedObjects extends Watch<FederatedObject> {
  readonly crd: TypeCrd;

  constructor(tasks: TaskGroup, context: Context, { federated }: FederatedType) {
    super(tasks, context, context.federation.host.resource(federated), {
      namespace: watchedNamespace(context),
      trim: (object) => trim(object, this.get(object.metadata)),
    });
    this.crd = new TypeCrd(tasks, context, federated);
    context.hostReads.expect(tasks, this);
  }
}

/** An object past the limits arrives without its spec. Claims keep earlier versions, so those share their bulk. */
function trim(object: Stored<FederatedObject>, held: FederatedObject | undefined): Stored<FederatedObject> {
  const { managedFields, ...metadata } = object.metadata;
  if (metadata.annotations)
    metadata.annotations = shareEqual(metadata.annotations, held?.metadata.annotations);
  return {
    ...object,
    metadata,
    spec: shareEqual((object as Partial<FederatedObject>).spec ?? {}, held?.spec),
  };
}

/** The FederatedNamespace that governs a namespace has that namespace's name. */
export const namespaceKeyOf = (namespace = "") => `${namespace}/${namespace}`;

/**
 * An object that is deleted and made again can have the same generation, and a new list shows only the result. One
 * that has been cut down or restored counts as changed too.
 */
export function isSameGeneration(
  one: Stored<object> | undefined,
  other: Stored<object> | undefined,
): boolean {
  return (
    one !== undefined &&
    one.metadata.uid === other?.metadata.uid &&
    one.metadata.generation === other.metadata.generation &&
    excessOf(one) === excessOf(other)
  );
}

/** The namespace whose objects a change to a FederatedNamespace may have moved, suspended or resumed. */
export function namespaceAffectedBy({ object, previous }: CacheChange<FederatedObject>): string | undefined {
  const marksOn = (each: FederatedObject) => [
    isSuspended(each),
    each.metadata.annotations?.[annotations.team],
  ];
  const isSame =
    object && previous && isSameGeneration(object, previous) && jsonEqual(marksOn(object), marksOn(previous));
  return isSame ? undefined : (object ?? previous)?.metadata.namespace;
}
