import {
  isNamespaceType,
  qualifiedName,
  resolveTypeConfig,
  setLabel,
  type FederatedObject,
  type FederatedType,
  type Settings,
} from "@fedkit/federation-core/api";
import { federatedNameOf } from "@fedkit/federation-core/render";
import { InputError, discover, findResource, keyOf, unlessNotFound, type Stored } from "@fedkit/kube-client";
import type { Cancellable } from "@fedkit/wait-utils";
import type { FederationClient } from "../../client/federation-client.js";
import { isForbidden } from "../../client/requests/forbidden.js";
import { managedNamespace } from "./admin-client.js";
import type { AdminOptions } from "./changes.js";
import { typeConfigReader, visibleSettings } from "./hidden-fleet.js";
import type { Lister } from "./lister.js";
import { isInSet, outsideIsHidden, setNamedIn, setOf, typeIsHidden, type SetName } from "./sets.js";

/** Which federated objects a status report is about. */
interface Selection {
  /** Absent for every namespace and the cluster-scoped objects. */
  namespace: string | undefined;
  name: string | undefined;
  set: SetName | undefined;
}

interface Source {
  federation: FederationClient;
  list: Lister;
  types: readonly FederatedType[];
  /** Whether a type that the user may not list is left out with a warning, and is no error. */
  mayOmitTypes: boolean;
}

export interface Found {
  type: FederatedType;
  object: Stored<FederatedObject>;
}

const namedSelector = (name: string) => `metadata.name=${name.replace(/[\\,=]/g, "\\$&")}`;

/** The type config name or federated CRD name that a user's word stands for. */
export async function resolveTypeName(
  { host }: FederationClient,
  { type, signal }: Cancellable & { type?: string | undefined },
): Promise<string | undefined> {
  return type && qualifiedName(findResource(await discover(host, { signal }), type));
}

/** The type of that name, or without a name every type that can have objects in the selection. */
export function typesNamed(
  typeName: string | undefined,
  enabled: readonly FederatedType[],
  selection: Selection,
): FederatedType[] {
  const types = enabled.filter(({ name, federated }) =>
    typeName
      ? [name, qualifiedName(federated)].includes(typeName)
      : federated.namespaced || !selection.namespace,
  );
  if (typeName && types.length === 0)
    throw new InputError(`Type ${typeName} is not enabled. "kubectl get ftc -A" lists those that are.`);
  return types;
}

/** `onlyNamespace` is the one that a Namespaced control plane manages. */
export function selectionOf(
  { namespace, name, set: setName }: Partial<Record<keyof Selection, string | undefined>>,
  onlyNamespace: string | undefined,
): Selection {
  const set = setNamedIn({ name: setName, namespace });
  return { namespace: set ? onlyNamespace : (namespace ?? onlyNamespace), name, set };
}

async function listType(
  { federation, list, mayOmitTypes }: Source,
  type: FederatedType,
  { namespace, name, set }: Selection,
  { labelSelector, warnings }: { labelSelector: string | undefined; warnings: Set<string> },
): Promise<Found[]> {
  const listIn = async (within: string | undefined) => {
    for (const candidate of name ? new Set([federatedNameOf(name), name]) : [undefined]) {
      const objects = await unlessNotFound(
        list<FederatedObject>(federation.resource(type), {
          // A FederatedNamespace is always inside itself.
          namespace: isNamespaceType(type) ? (name ?? within) : within,
          fieldSelector: candidate && namedSelector(candidate),
          labelSelector,
        }),
      );
      if (objects?.length) return objects.map((object) => ({ type, object }));
    }
    return [];
  };
  const { namespaced } = type.federated;
  return listIn(namespace)
    .catch(async (error: unknown) => {
      if (!set || namespace || !namespaced || !isForbidden(error)) throw error;
      const own = await listIn(set.namespace);
      warnings.add(outsideIsHidden(set));
      return own;
    })
    .catch((error: unknown) => {
      if (!mayOmitTypes || !isForbidden(error)) throw error;
      warnings.add(set && !namespaced ? outsideIsHidden(set) : typeIsHidden(type.federated));
      return [];
    });
}

async function listTypes(source: Source, selection: Selection, labelSelector: string | undefined) {
  const warnings = new Set<string>();
  const lists = source.types.map((type) => listType(source, type, selection, { labelSelector, warnings }));
  return { found: (await Promise.all(lists)).flat(), warnings: [...warnings] };
}

async function noSuchSet(source: Source, selection: Selection, set: SetName): Promise<InputError> {
  const { found, warnings } = await listTypes(source, selection, setLabel);
  const sets = [...new Set(found.flatMap(({ object }) => setOf(object) ?? []))].sort();
  const namesakes = sets.filter((key) => key.endsWith(`/${set.name}`));
  const flags = (namesakes.length > 0 ? namesakes : sets)
    .filter((key) => key !== keyOf(set))
    .slice(0, 10)
    .map((key) => key.replace(/(.*)\/(.*)/, "--name $2 -n $1"));
  const hint =
    flags.length > 0 ? `Try ${flags.join(", or ")}.` : `"fedkit apply --name ${set.name}" makes it.`;
  const what = source.mayOmitTypes ? "objects" : (source.types[0]?.federated.plural ?? "objects");
  const problem = `The set "${set.name}" of namespace "${set.namespace}" has no ${what}.`;
  return new InputError([problem, hint, ...warnings.slice(0, 1)].join(" "));
}

/** Throws an `InputError` if a name or a set matches nothing, since an empty report would count as ready. */
export async function selectObjects(
  source: Source,
  selection: Selection,
): Promise<{ found: Found[]; warnings: string[] }> {
  const { namespace, name, set } = selection;
  const listed = await listTypes(source, selection, set && `${setLabel}=${set.name}`);
  if (
    source.types.length > 0 &&
    source.types.every((type) => listed.warnings.includes(typeIsHidden(type.federated)))
  )
    throw new InputError(
      namespace
        ? `You may list no federated type in namespace "${namespace}". Check -n.`
        : "You may not list every namespace. Name yours with -n.",
    );
  const found = listed.found.filter(({ object }) => !set || isInSet(object, set));
  if (found.length === 0 && name) {
    const [type] = source.types;
    const inNamespace = namespace && type?.target.namespaced ? ` in namespace "${namespace}". Check -n` : "";
    const where = set ? ` in the set ${keyOf(set)}` : inNamespace;
    throw new InputError(`There is no ${type?.federated.kind ?? "object"} "${name}"${where}.`);
  }
  if (found.length === 0 && set) throw await noSuchSet(source, selection, set);
  return { found, warnings: listed.warnings };
}

export interface ObjectQuery extends Omit<AdminOptions, "dryRun"> {
  /** A federated type or its target, by any name that kubectl takes. Default: every enabled type. */
  type?: string | undefined;
  /** The name of the copies, or of the federated object. */
  name?: string | undefined;
  /** Default: every namespace, and the cluster-scoped objects. */
  namespace?: string | undefined;
}

/** `read` lists the query's objects. No controller acts on those for which `isPropagated` is false. */
export async function objectReader(
  federation: FederationClient,
  query: ObjectQuery,
  list: Lister,
  known?: Settings,
) {
  const [settings, typeName, configs] = await Promise.all([
    known ?? visibleSettings(federation, query).then((visible) => visible.settings),
    resolveTypeName(federation, query),
    typeConfigReader(federation, { signal: query.signal, list })(),
  ]);
  const enabled = configs.map(resolveTypeConfig);
  const isPropagated = ({ type }: Found) =>
    settings.propagation &&
    configs.some(({ metadata, spec }) => metadata.name === type.name && spec.propagation === "Enabled");
  const selection = selectionOf(query, managedNamespace(federation, settings.scope));
  const types = typesNamed(typeName, enabled, selection);
  const source = { federation, list, types, mayOmitTypes: !typeName };
  return { enabled, selection, isPropagated, read: () => selectObjects(source, selection) };
}
