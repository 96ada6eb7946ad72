import type { FleetApp } from "@fedkit/federation-core/api";
import type { Neighbours, Standing } from "@fedkit/federation-core/apps";
import { keyOf, type Stored } from "@fedkit/kube-client";
import { KeyIndex } from "../../runtime/key-index.js";
import { Topic } from "../../runtime/topic.js";
import type { AppStore } from "./app-store.js";

const gistOf = (app: FleetApp, standing: Standing | undefined) =>
  JSON.stringify([app.metadata.generation, standing?.revision, [...(standing?.clusters ?? [])]]);

/** What apps know of each other. It holds only what this controller has seen, since a stored status may be old. */
export class Neighbourhood {
  /** The key of an app that has asked about one that has changed since. */
  readonly changes = new Topic<string>();
  readonly #appStore: AppStore;
  readonly #known = new Map<string, { app: FleetApp; standing: Standing | undefined }>();
  readonly #askers = new KeyIndex();

  constructor(appStore: AppStore) {
    this.#appStore = appStore;
  }

  /** For one look at the app, which is told in `changes` when an answer no longer holds. */
  around(asker: string): Neighbours {
    const asked = new Set<string>();
    const noting = (key: string) => {
      this.#askers.set(asker, [...asked.add(key)]);
      return key;
    };
    this.#askers.set(asker, []);
    return {
      app: (key) => this.#appStore.app(noting(key)),
      standingOf: (key) => this.#known.get(noting(key))?.standing,
    };
  }

  note(app: Stored<FleetApp>, standing: Standing | undefined): void {
    const key = keyOf(app.metadata);
    const before = this.#known.get(key);
    this.#known.set(key, { app, standing });
    if (this.#askers.keys(key).size === 0) return;
    if (!before || gistOf(before.app, before.standing) !== gistOf(app, standing)) this.#tell(key);
  }

  forget(key: string): void {
    this.#askers.set(key, []);
    if (this.#known.delete(key)) this.#tell(key);
  }

  #tell(key: string) {
    for (const asker of this.#askers.keys(key)) this.changes.publish(asker);
  }
}
