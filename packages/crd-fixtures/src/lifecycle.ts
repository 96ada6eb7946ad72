import {
  clientFor,
  customResourceDefinitions,
  isServed,
  waitUntilServed,
  type Connectable,
  type CustomResourceDefinition,
  type JsonObject,
  type Stored,
} from "@fedkit/kube-client";
import { poll, type Cancellable } from "@fedkit/wait-utils";
import { checkCrd, servedVersions, typeOf } from "./definitions.js";
import { watchesArePrimed } from "./priming.js";

export interface WaitLimits extends Cancellable {
  /** For each wait. Default 30,000. */
  timeoutMs?: number | undefined;
}

export interface CreateOptions extends WaitLimits {
  /** False waits for discovery alone, and a watch may then fail as "too old". Default true. */
  primeWatches?: boolean;
  /** The fields of the object that is created and deleted to try the watches. A strict schema needs valid ones. */
  probe?: JsonObject;
}

/** Creates a CRD, and resolves once every served version can be discovered and watched. */
export async function createCrd(
  cluster: Connectable,
  crd: CustomResourceDefinition,
  { primeWatches = true, probe, ...limits }: CreateOptions = {},
): Promise<Stored<CustomResourceDefinition>> {
  const client = clientFor(cluster);
  checkCrd(crd);
  const { name } = crd.metadata;
  const created = await client
    .resource<CustomResourceDefinition>(customResourceDefinitions)
    .create(crd, { signal: limits.signal });
  await waitUntilServed(client, name, limits);
  if (primeWatches && servedVersions(crd).length > 0) {
    const description = `watches of ${name} to work`;
    await poll((signal) => watchesArePrimed(client, crd, probe, signal), {
      description,
      intervalMs: 500,
      ...limits,
    });
  }
  return created;
}

/** Deletes a CRD with its objects, and resolves once it can be created again. A missing one is an error. */
export async function deleteCrd(
  cluster: Connectable,
  crd: CustomResourceDefinition,
  limits: WaitLimits = {},
): Promise<void> {
  const client = clientFor(cluster);
  checkCrd(crd);
  const crds = client.resource(customResourceDefinitions);
  await crds.delete(crd.metadata, { signal: limits.signal });
  async function isGone(signal: AbortSignal) {
    const traces = await Promise.all([
      crds.find(crd.metadata, { signal }),
      ...servedVersions(crd).map((version) => isServed(client, typeOf(crd, version), { signal })),
    ]);
    return !traces.some(Boolean);
  }
  await poll(isGone, { description: `CRD ${crd.metadata.name} to be gone`, ...limits });
}
