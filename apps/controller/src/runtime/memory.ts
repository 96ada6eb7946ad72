// How the controller divides its memory, so that no namespace can take what the others need.
import { getHeapStatistics } from "node:v8";
import { defaultLimits, type Limits, type NamespaceSharing } from "@fedkit/kube-client";

/** The host's caches grow with the number of members too, so they may take more than any one member's. */
export function hostLimits(): Limits {
  return {
    ...defaultLimits,
    maxCacheBytes: Math.floor(getHeapStatistics().heap_size_limit / 2 ** 21) * 2 ** 20,
    // One namespace could pass any such limit for all the others. `maxObjects` still ends a list.
    maxListBytes: Infinity,
  };
}

/** An object that is cut down must still say who has its copies, and how they are to be removed. */
const essentialKeys = /^(fedkit|kubefed)\.io\//;

export const hostSharing: NamespaceSharing = { fraction: 0.5, essentialKeys };

/** The host's shares already bound most copies, and a member's limit does not grow with the heap. */
export const memberSharing: NamespaceSharing = { fraction: 0.75, essentialKeys };
