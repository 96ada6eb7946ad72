import type { Entry } from "@fedkit/federation-core/apps";
import { heapSizeOf, refOf } from "@fedkit/kube-client";

/** Entries with one digest share their content. */
function bytesOf(entries: readonly Entry[]): number {
  const contents = new Map(entries.map(({ digest, content }) => [digest, content]));
  return [...contents.values()].reduce((sum, content) => sum + heapSizeOf(content), 0);
}

/** The memory that the apps' revisions take. One namespace may take half of what the others leave. */
export class RevisionRoom {
  readonly #limitBytes: number;
  readonly #byApp = new Map<string, { namespace: string | undefined; bytes: number }>();

  constructor(limitBytes: number) {
    this.#limitBytes = limitBytes;
  }

  /** No namespace's revisions may take more, whatever the others leave. */
  get mostBytes(): number {
    return this.#limitBytes / 2;
  }

  /** Whether the app may keep these entries in all, once it has made a new revision. */
  mayMake(app: string, entries: readonly Entry[]): boolean {
    const { growth, own, others } = this.#after(app, entries);
    return growth <= 0 || own <= (this.#limitBytes - others) / 2;
  }

  /** What was once made must be read again, in whatever order the apps start. */
  mayRead(app: string, entries: readonly Entry[]): boolean {
    const { growth, own, others } = this.#after(app, entries);
    return growth <= 0 || (own <= this.mostBytes && own + others <= this.#limitBytes);
  }

  reserve(app: string, entries: readonly Entry[]): void {
    if (entries.length === 0) this.#byApp.delete(app);
    else this.#byApp.set(app, { namespace: refOf(app).namespace, bytes: bytesOf(entries) });
  }

  excessOf(app: string): string {
    const limit = `${Math.floor(this.#limitBytes / 2 ** 20)} MiB`;
    return `Namespace "${refOf(app).namespace ?? ""}" would pass its share of the limit of ${limit} for all apps' revisions`;
  }

  #after(app: string, entries: readonly Entry[]) {
    const { namespace } = refOf(app);
    const growth = bytesOf(entries) - (this.#byApp.get(app)?.bytes ?? 0);
    let [own, others] = [growth, 0];
    for (const reserved of this.#byApp.values()) {
      if (reserved.namespace === namespace) own += reserved.bytes;
      else others += reserved.bytes;
    }
    return { growth, own, others };
  }
}
