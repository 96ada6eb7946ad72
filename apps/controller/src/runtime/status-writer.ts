import { redacting } from "@fedkit/federation-core/render";
import { excessOf, jsonEqual, unlessNotFound, type ObjectLike, type Stored } from "@fedkit/kube-client";
import type { Watch } from "./watch.js";

/**
 * Writes status only when it changes. KubeFed's own CRDs prune our fields, so what was sent is remembered: compared
 * with what was stored, it would look unwritten for ever.
 */
export class StatusWriter<T extends ObjectLike & { status?: unknown }> {
  readonly #watch: Watch<T>;
  readonly #signal: AbortSignal;
  readonly #pruned = new Map<string, { sent: T["status"]; stored: T["status"] }>();

  constructor(watch: Watch<T>, signal: AbortSignal) {
    this.#watch = watch;
    this.#signal = signal;
  }

  /** The object's status, with any fields that the server pruned. */
  read(object: Stored<T>): T["status"] {
    const pruned = this.#pruned.get(object.metadata.uid);
    return pruned && jsonEqual(pruned.stored, object.status) ? pruned.sent : object.status;
  }

  /** Resolves with whether it wrote. A conflict rejects. */
  async write(object: Stored<T>, status: T["status"]): Promise<boolean> {
    if (jsonEqual(status, this.read(object))) return false;
    const { resource } = this.#watch;
    const stored = await unlessNotFound(redacting(this.#send(object, status), resource.type, object));
    if (!stored || jsonEqual(stored.status, status)) this.forget(object);
    else this.#pruned.set(object.metadata.uid, { sent: status, stored: stored.status });
    if (stored) this.#watch.remember(stored);
    return true;
  }

  forget({ metadata }: Stored<T>): void {
    this.#pruned.delete(metadata.uid);
  }

  #send(object: Stored<T>, status: T["status"]): Promise<Stored<T>> {
    const { resource } = this.#watch;
    const { metadata } = object;
    const options = { subresource: "status", signal: this.#signal };
    // A server takes nothing but the status from this write, so the spec need not travel or be decoded.
    // The metadata must, or the server forgets who applied each label and annotation, and never removes them.
    if (!excessOf(object)) return resource.replace({ metadata, status } as unknown as T, options);
    const patch = [
      { op: "replace", path: "/metadata/resourceVersion", value: metadata.resourceVersion },
      { op: "add", path: "/status", value: status },
    ];
    return resource.patch(metadata, patch, { type: "json", ...options });
  }
}
