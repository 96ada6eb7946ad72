import type { FederatedObject } from "@fedkit/federation-core/api";
import { partsOfId, type Entry } from "@fedkit/federation-core/apps";
import type { Stored } from "@fedkit/kube-client";
import { Topic } from "../../runtime/topic.js";

interface StandIn {
  /** The key of its app. */
  app: string;
  entry: Entry;
  object: Stored<FederatedObject>;
}

/** The objects that were pruned from the host, and that their apps have gone back to. A real object takes precedence. */
export class StandIns {
  /** One has come, or has `ended`, so that its copies must go. */
  readonly changes = new Topic<{ id: string; ended?: Stored<FederatedObject> }>();
  readonly #byId = new Map<string, StandIn>();

  get(id: string): StandIn | undefined {
    return this.#byId.get(id);
  }

  of(app: string): StandIn[] {
    return [...this.#byId.values()].filter((each) => each.app === app);
  }

  keysOf(typeName: string): string[] {
    return [...this.#byId.keys()].map(partsOfId).flatMap(([type, key]) => (type === typeName ? key : []));
  }

  /** Gives the app just these. `make` is asked for one that is new, and may have none yet. */
  set(app: string, ids: readonly string[], make?: (id: string) => StandIn | undefined): void {
    for (const { entry, object } of this.of(app).filter(({ entry }) => !ids.includes(entry.id))) {
      this.#byId.delete(entry.id);
      this.changes.publish({ id: entry.id, ended: object });
    }
    for (const id of ids) {
      const added = this.#byId.has(id) ? undefined : make?.(id);
      if (!added) continue;
      this.#byId.set(id, added);
      this.changes.publish({ id });
    }
  }
}
