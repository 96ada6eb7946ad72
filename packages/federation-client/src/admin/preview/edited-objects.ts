import {
  jsonEqual,
  keyOf,
  type KubeClient,
  type ObjectMeta,
  type ObjectRef,
  type ResourceType,
  type Stored,
} from "@fedkit/kube-client";
import type { Cancellable } from "@fedkit/wait-utils";
import { idOf, isOfType, type Edit } from "../host/edit.js";
import { listVisible, type Visible } from "../host/visible-objects.js";

/** The host's objects, before and after some edits. */
export class EditedObjects {
  /** The types that the user could list only in part, or not at all. */
  readonly unlisted = new Map<ResourceType, Visible["hidden"]>();
  readonly #host: KubeClient;
  readonly #edits: Map<string, Edit>;
  readonly #options: Cancellable & { own: Iterable<string> };

  constructor(host: KubeClient, edits: readonly Edit[], options: Cancellable & { own: Iterable<string> }) {
    this.#host = host;
    this.#edits = new Map(edits.map((edit) => [idOf(edit.type, edit.ref), edit]));
    this.#options = options;
  }

  editOf(type: ResourceType, ref: ObjectRef): Edit | undefined {
    return this.#edits.get(idOf(type, ref));
  }

  /** By key, what will be there. A pruned object is there with a deletion mark. */
  async after<T>(type: ResourceType, namespace: string | undefined): Promise<Map<string, Stored<T>>> {
    const { objects, hidden } = await listVisible(this.#host, type, { ...this.#options, namespace });
    if (hidden) this.unlisted.set(type, hidden);
    const planned = [...this.#edits.values()].filter(isOfType(type)).flatMap(({ ref, stored, next }) => {
      const object = next ?? stored;
      if (!object || (namespace && ref.namespace !== namespace)) return [];
      const generation = (stored?.metadata.generation ?? 0) + Number(!jsonEqual(next?.spec, stored?.spec));
      const metadata = {
        ...object.metadata,
        ...ref,
        generation,
        ...(!next && { deletionTimestamp: "pruned" }),
      };
      return { ...object, metadata };
    });
    return new Map([...objects, ...planned].map((object) => [keyOf(object.metadata), object as Stored<T>]));
  }

  /** What is there now of an object that `after` gave. */
  before<T extends { metadata: ObjectMeta }>(type: ResourceType, object: T): T | undefined {
    const edit = this.editOf(type, { ...object.metadata, name: object.metadata.name ?? "" });
    return edit ? (edit.stored as T | undefined) : object;
  }
}
