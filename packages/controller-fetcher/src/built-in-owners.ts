import {
  WatchCache,
  builtInTypes,
  parseApiVersion,
  type KubeClient,
  type ResourceType,
  type Stored,
} from "@fedkit/kube-client";
import { controllerOf, doesNotExist, type ControllerKey } from "./keys.js";

const wellKnown = [
  builtInTypes.cronJobs,
  builtInTypes.daemonSets,
  builtInTypes.deployments,
  builtInTypes.jobs,
  builtInTypes.replicaSets,
  builtInTypes.replicationControllers,
  builtInTypes.statefulSets,
];

/** A custom kind may share a built-in one's name, so the group counts wherever the key has one. */
export function builtInTypeOf({ kind, apiVersion }: ControllerKey): ResourceType | undefined {
  const group = parseApiVersion(apiVersion)?.group;
  return wellKnown.find((type) => type.kind === kind && (!apiVersion || type.group === group));
}

function ownersOnly({ apiVersion, kind, metadata }: Stored): Stored {
  const { name, namespace, uid, resourceVersion, ownerReferences } = metadata;
  return { apiVersion, kind, metadata: { name, namespace, uid, resourceVersion, ownerReferences } };
}

/** The owners of built-in controllers. A kind is watched from the first time that it is asked about. */
export class BuiltInOwners {
  readonly #client: KubeClient;
  readonly #namespace: string | undefined;
  readonly #signal: AbortSignal;
  readonly #watches = new Map<ResourceType, { cache: WatchCache; ended: Promise<void> }>();

  constructor(client: KubeClient, namespace: string | undefined, signal: AbortSignal) {
    this.#client = client;
    this.#namespace = namespace;
    this.#signal = signal;
  }

  async ownerOf(type: ResourceType, key: ControllerKey): Promise<ControllerKey | null> {
    const signal = this.#signal;
    const cache = this.#cacheOf(type);
    await cache.whenSettled({ signal });
    // An owner can be younger than the cache.
    const cached = cache.error ? undefined : cache.get(key);
    const object = cached ?? (await this.#client.resource(type).find(key, { signal }));
    if (!object) throw doesNotExist(key);
    return controllerOf(object);
  }

  /** Resolves once the signal has ended every watch. */
  async ended(): Promise<void> {
    await Promise.all([...this.#watches.values()].map(({ ended }) => ended));
  }

  #cacheOf(type: ResourceType): WatchCache {
    const running = this.#watches.get(type);
    if (running) return running.cache;
    const cache = new WatchCache(this.#client.resource(type), {
      namespace: this.#namespace,
      trim: ownersOnly,
    });
    this.#watches.set(type, { cache, ended: cache.run({ signal: this.#signal }) });
    return cache;
  }
}
