import {
  explaining,
  federatedTypeFor,
  qualifiedName,
  resolveTypeConfig,
  type FederatedObject,
  type FederatedType,
} from "@fedkit/federation-core/api";
import { belongsToHost, federateObject } from "@fedkit/federation-core/manifests";
import {
  InputError,
  apiVersionOf,
  discover,
  findResource,
  jsonEqual,
  keyOf,
  unlessNotFound,
  type ApiResource,
  type Connectable,
  type Discovery,
} from "@fedkit/kube-client";
import { contentTypesOf, listContents } from "../../client/members/namespace-contents.js";
import { AdminClient } from "../host/admin-client.js";
import type { AdminOptions, AdminResult } from "../host/changes.js";
import { enable } from "../setup/enable.js";

export interface FederateOptions extends AdminOptions {
  /** The source's type, by any name that kubectl takes. */
  type: string;
  name: string;
  /** Ignored for a cluster-scoped type. */
  namespace: string;
  /** For a Namespace: also takes what people have put in it. */
  contents?: boolean | undefined;
  /** Types or whole groups to leave out of the contents. */
  skip?: readonly string[] | undefined;
  /** Enables the types that are not enabled yet. */
  enableTypes?: boolean | undefined;
}

export interface Conversion {
  items: { type: FederatedType; isEnabled: boolean; object: FederatedObject }[];
  warnings: string[];
}

/** What `federate` would create. It only reads from the host. */
export async function convertFromHost(host: Connectable, options: FederateOptions): Promise<Conversion> {
  const federation = new AdminClient(host, options, { type: "string", name: "string" });
  const { signal } = options;
  const configs = await unlessNotFound(federation.listTypeConfigs());
  const enabled = new Map(configs?.map((config) => [config.metadata.name, resolveTypeConfig(config)]));
  // An object must be read in the version that its copies are written in.
  const asEnabled = (type: ApiResource) => ({ ...type, ...enabled.get(qualifiedName(type))?.target });

  const discovery = await discover(federation.host, { signal });
  const target = asEnabled(findResource(discovery, options.type));
  if (options.contents && qualifiedName(target) !== "namespaces") {
    throw new InputError("Only a namespace has contents. Leave out --contents.");
  }
  const warnings: string[] = [];
  const sources = [{ type: target, object: await federation.host.resource(target).get(options, { signal }) }];
  if (options.contents) {
    const types = typesToTake(discovery, options.skip ?? []).map(asEnabled);
    const advise = explaining(
      InputError,
      ({ message }) => `${message}. --skip-api-resources leaves a type out.`,
    );
    sources.push(...(await listContents(federation.host, options.name, types, options).catch(advise)));
    for (const failure of discovery.failures)
      warnings.push(`${failure} can't be read, so its objects are left out.`);
  }

  const items = sources.map(({ type: sourceType, object: source }) => {
    const configured = enabled.get(qualifiedName(sourceType));
    const type = configured ?? federatedTypeFor(sourceType);
    const { object, warnings: losses } = federateObject(source, type.federated);
    warnings.push(...losses);
    return { type, isEnabled: configured !== undefined, object };
  });
  return { items, warnings };
}

function typesToTake(discovery: Discovery, skip: readonly string[]): ApiResource[] {
  const groups = skip.filter((name) => discovery.resources.some(({ group }) => group === name));
  const skipped = skip
    .filter((name) => !groups.includes(name))
    .map((name) => qualifiedName(findResource(discovery, name)));
  return contentTypesOf(discovery).filter(
    (type) =>
      !["extensions", ...groups].includes(type.group) &&
      !["endpoints", ...skipped].includes(qualifiedName(type)) &&
      !belongsToHost({ apiVersion: apiVersionOf(type) }) &&
      !type.kind.startsWith("Federated"),
  );
}

/** Creates a federated object from one on the host, which stays. Everything is checked before the first write. */
export async function federate(host: Connectable, options: FederateOptions): Promise<AdminResult> {
  const federation = new AdminClient(host, options, { type: "string", name: "string" });
  const { changes, signal } = federation;
  const { items, warnings } = await convertFromHost(federation.host, options);
  const missing = new Set(items.filter(({ isEnabled }) => !isEnabled).map(({ type }) => type.name));
  if (missing.size > 0 && !options.enableTypes) {
    throw new InputError(
      `Not enabled: ${[...missing].join(", ")}. Pass --enable-type, or run "fedkit enable" first.`,
    );
  }
  for (const { type, object } of items) {
    const ref = { namespace: object.metadata.namespace, name: object.metadata.name ?? "" };
    const stored = await federation.resource(type).find(ref, { signal });
    if (stored && !jsonEqual(stored.spec, object.spec)) {
      throw new InputError(
        `${stored.kind} ${keyOf(ref)} already exists, and differs. Edit it, or delete it first.`,
      );
    }
  }

  changes.warnings.push(...warnings);
  for (const name of missing)
    changes.changes.push(...(await enable(federation.host, { name }, options)).changes);
  for (const { type, object } of items) await changes.ensure(federation.resource(type), object);
  return changes.result;
}
