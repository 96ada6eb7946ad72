import {
  annotationPatch,
  defaultTypes,
  type FederatedObject,
  type FederatedType,
} from "@fedkit/federation-core/api";
import { addressesOf } from "@fedkit/federation-core/health";
import { copyNameOf } from "@fedkit/federation-core/render";
import {
  KubeError,
  ResourceClient,
  keyOf,
  unlessNotFound,
  type DeleteOptions,
  type JsonObject,
  type ListOptions,
  type ObjectRef,
  type Stored,
} from "@fedkit/kube-client";
import { waitFor, type WaitOptions } from "@fedkit/wait-utils";
import { Copies } from "./copies.js";
import type { FederationReader } from "./federation-reader.js";
import { waitForReport } from "./freshness/witness.js";
import type { WaitLimits } from "./requests/wait-limits.js";
import { StalledError, currentConditions, failureOf } from "./stalled.js";

export interface FederatedDeleteOptions extends DeleteOptions {
  /** `false` deletes the copies too. `true` **or unset** leaves them in their members, unmanaged. */
  orphanDependents?: boolean | undefined;
}

function hasTrueCondition(wanted: string, object: FederatedObject<unknown>): boolean {
  return currentConditions(object).some(({ type, status }) => type === wanted && status === "True");
}

/** Whether the controller has brought the object's current generation to every selected cluster. */
export function isPropagated(object: FederatedObject<unknown>): boolean {
  return hasTrueCondition("Propagation", object);
}

/** Whether every selected cluster runs the object's current generation, and is healthy. */
export function isReady(object: FederatedObject<unknown>): boolean {
  return hasTrueCondition("Ready", object);
}

/** The objects of one federated type. */
export class FederatedResource<Template extends object = JsonObject> extends ResourceClient<
  FederatedObject<Template>
> {
  readonly copies: Copies;
  readonly #federation: FederationReader;

  constructor(federation: FederationReader, type: FederatedType) {
    const isDefault = Object.values(defaultTypes).some(({ name }) => name === type.name);
    const enable = `"fedkit enable ${type.name}"`;
    const whenNotServed = isDefault
      ? `Run "fedkit install", or ${enable} if the type was disabled.`
      : `Run ${enable}.`;
    super(federation.host, type.federated, { whenNotServed });
    this.#federation = federation;
    this.copies = new Copies(federation, type);
  }

  /** Resolves once the host accepts. `waitUntilGone` waits for the members. */
  override async delete(
    ref: ObjectRef,
    { orphanDependents = true, ...options }: FederatedDeleteOptions = {},
  ): Promise<void> {
    const { signal, timeoutMs, dryRun, preconditions } = options;
    const mark = annotationPatch({ orphan: orphanDependents });
    const { metadata } = await this.patch(
      ref,
      { metadata: { ...preconditions, annotations: mark } },
      { signal, timeoutMs, dryRun },
    );
    await super.delete(ref, { ...options, preconditions: { uid: metadata.uid } });
  }

  override async deleteCollection(options: FederatedDeleteOptions & ListOptions = {}): Promise<void> {
    for (const { metadata } of await this.list(options)) await unlessNotFound(this.delete(metadata, options));
  }

  waitUntilPropagated(ref: ObjectRef, limits?: WaitLimits): Promise<Stored<FederatedObject<Template>>> {
    return this.#waitForStatus(ref, "be propagated", isPropagated, limits);
  }

  /** Rejects with a `StalledError` as soon as a copy of the current generation has failed. */
  async waitUntilReady(ref: ObjectRef, limits?: WaitLimits): Promise<Stored<FederatedObject<Template>>> {
    const isOver = (seen: FederatedObject<Template>) => isReady(seen) || failureOf(seen) !== undefined;
    const object = await this.#waitForStatus(ref, "be ready", isOver, limits);
    const message = failureOf(object);
    if (!message) return object;
    const key = keyOf({ namespace: ref.namespace, name: copyNameOf(object) });
    throw new StalledError([{ kind: this.type.kind, key, message }]);
  }

  /** Resolves with an Ingress's or a Service's addresses once it has `count` of them. A failed read means "not yet". */
  async waitForAddresses(
    ref: ObjectRef,
    { count = 1, ...limits }: WaitLimits & { count?: number } = {},
  ): Promise<string[]> {
    const goal = count > 1 ? `have ${count} addresses` : "have an address";
    const hasThem = (seen: FederatedObject<Template>) => addressesOf(seen).length >= count;
    const tolerate = (error: unknown) => error instanceof KubeError;
    return addressesOf(await this.#waitForStatus(ref, goal, hasThem, { tolerate, ...limits }));
  }

  /** The object goes only once its copies are deleted or released. */
  async waitUntilGone(ref: ObjectRef, limits?: WaitLimits): Promise<void> {
    const read = (signal: AbortSignal) => this.find(ref, { signal });
    await waitFor(read, (object) => !object, this.#waiting(ref, "be gone", limits));
  }

  #waitForStatus(
    ref: ObjectRef,
    goal: string,
    settles: (object: FederatedObject<Template>) => boolean,
    limits: (WaitLimits & Pick<WaitOptions, "tolerate">) | undefined,
  ): Promise<Stored<FederatedObject<Template>>> {
    const read = (signal: AbortSignal) => this.get(ref, { signal });
    const subjectOf = ({ metadata: { uid } }: Stored<object>) => ({ type: this.type, uid });
    return waitForReport(this.#federation, { read, subjectOf, settles }, this.#waiting(ref, goal, limits));
  }

  #waiting(ref: ObjectRef, goal: string, limits: WaitLimits | undefined) {
    return { description: `${this.type.kind} ${keyOf(ref)} to ${goal}`, describe: describeStatus, ...limits };
  }
}

/** Leaves out the spec, which could be a Secret's. */
function describeStatus(object: FederatedObject<unknown> | undefined): string {
  const { observedGeneration, conditions, clusters } = object?.status ?? {};
  if (!conditions) return "no status. Is the controller running?";
  const entries = clusters?.map(({ name, status, message }) => ({ name, status, message }));
  return JSON.stringify({
    generation: object?.metadata.generation,
    observedGeneration,
    conditions,
    clusters: entries,
  });
}
