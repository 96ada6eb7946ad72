import { containmentOf, fateKeyOf, type Fate, type Fates } from "@fedkit/federation-core/safety";
import type { ResourceType } from "@fedkit/kube-client";
import type { Pipeline } from "../../fleet/pipeline.js";
import { isSuspendedNow } from "../../fleet/write-permits.js";
import type { TaskGroup } from "../../runtime/task-group.js";
import type { CopyCaches } from "../caches/copy-caches.js";

type FateSources = Pick<Pipeline, "claims" | "outcomes" | "view"> & { caches: CopyCaches };

function fateOf(sources: FateSources, key: string, cluster: string): Fate | undefined {
  const { caches, claims, outcomes } = sources;
  const claim = claims.get(key);
  const desired = claim?.desired.copies.get(cluster);
  if (desired?.suspension) return "suspended";
  const isUnplanned = claim
    ? desired && desired.goal !== "untouched" && isSuspendedNow(sources, key)
    : caches.objects.get(key);
  if (isUnplanned) return "unknown";
  if (desired?.goal !== "absent" || desired.orphan) return undefined;
  // Any other answer than "gone" means that it is delayed.
  const outcome = outcomes.get(cluster, key, claim?.goalIds.get(cluster));
  return !outcome || outcome.state === "gone" ? "going" : undefined;
}

/** Tells what becomes of the copies, of every type, that a Namespace or a CRD would take with it. */
export class CopyFates {
  readonly #pipelines = new Set<FateSources>();

  /** Call it before the type has been listed, or its copies would count as absent meanwhile. */
  follow(tasks: TaskGroup, pipeline: FateSources): void {
    tasks.keepIn(this.#pipelines, pipeline);
  }

  /** `undefined` for a kind that contains no others. */
  inside(container: ResourceType, name: string, cluster: string): Fates | undefined {
    const contains = containmentOf(container, name);
    if (!contains) return undefined;
    const fates = new Map<string, Fate>();
    for (const pipeline of this.#pipelines) {
      const { caches } = pipeline;
      const { target } = caches.type;
      const copies = caches.members.get(cluster)?.copies;
      const isListing = [caches.objects, copies].some((cache) => cache && !cache.synced && !cache.error);
      if (isListing && contains(target, name)) fates.set(target.kind, "unknown");
      for (const [copyKey, { metadata }] of copies?.objects ?? []) {
        const isInside = contains(target, metadata.namespace) && !metadata.deletionTimestamp;
        const fate = isInside && fateOf(pipeline, caches.keyFor(copyKey), cluster);
        if (fate) fates.set(fateKeyOf(target.kind, metadata), fate);
      }
    }
    return fates;
  }
}
