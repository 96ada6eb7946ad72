import { parseApiVersion, valueAt, type KubeObject } from "@fedkit/kube-client/offline";
import { entryIn } from "../api/memoize.js";
import { kindOf } from "../api/metadata.js";
import { qualifiedName } from "../api/resource-types.js";
import { federatedCrd } from "../api/resources/crds.js";
import {
  defaultTypes,
  federatedTypeFor,
  typeConfigFor,
  type FederatedType,
} from "../api/resources/federated-type.js";
import { builtInKinds } from "./built-in-kinds.js";
import { isCustomGroup } from "./check-manifests.js";
import { customKindsIn } from "./custom-kinds.js";
import type { FieldType, KnownKind } from "./known-kind.js";
import { kubernetesKinds, versionToEnable } from "./newer-kinds.js";
import { inferKind } from "./unknown-kind.js";

/** A federated type, with what `enable` would create for it. Both are absent for a type that `install` enables. */
interface NeededType {
  type: FederatedType;
  crd?: KubeObject;
  typeConfig?: KubeObject;
}

interface NeededTypes {
  typeOf: Map<KubeObject, NeededType>;
  provided: Set<KubeObject>;
  problems: string[];
  /** What was taken for granted about kinds that are too new to be known. */
  assumptions: string[];
}

/** A template need not name these, since its type has no other version. */
const settledVersions = [
  "v1",
  "apps/v1",
  "batch/v1",
  "policy/v1",
  "networking.k8s.io/v1",
  "rbac.authorization.k8s.io/v1",
  "apiextensions.k8s.io/v1",
];

export const goesWithoutSaying = ({ apiVersion = "" }: KubeObject): boolean =>
  settledVersions.includes(apiVersion);

const federatedGroup = defaultTypes.namespaces.federated.group;

const fieldOf = (schema: FieldType | undefined, name: string) =>
  schema?.type === "struct" ? schema.fields.get(name) : undefined;

function neededType(known: KnownKind, version: string): NeededType {
  const type = federatedTypeFor({ ...known, version });
  if (Object.values(defaultTypes).some(({ name }) => name === type.name)) return { type };
  const replicas = fieldOf(fieldOf(known.schemaOf(version), "spec"), "replicas")?.type;
  const hasReplicas = replicas === "integer" || replicas === "int32";
  return {
    type,
    crd: { ...federatedCrd(type.federated, { shortNames: known.shortNames, hasReplicas }) },
    typeConfig: typeConfigFor(type),
  };
}

/** Two targets with one kind or plural would need the same federated CRD. */
function clashesAmong(needed: readonly NeededType[]): string[] {
  const types = [...Object.values(defaultTypes), ...needed.flatMap(({ type, crd }) => (crd ? [type] : []))];
  return types.flatMap(({ name, federated: { kind, plural } }, index) => {
    const rival = types
      .slice(0, index)
      .find(({ federated }) => federated.kind === kind || federated.plural === plural);
    if (!rival) return [];
    return `Types ${rival.name} and ${name} can't both be federated in ${federatedGroup}. Enable ${name} with --federated-group, and use "fedkit apply".`;
  });
}

/** The kind that a federated object makes copies of, and the version that they are written in, if either is said. */
function targetOf(object: KubeObject, implied: ReadonlySet<string>) {
  const kind = object.kind?.replace(/^Federated/, "") ?? "";
  const written = valueAt(object, "spec", "template", "apiVersion");
  const apiVersion =
    typeof written === "string"
      ? written
      : settledVersions.find((settled) => implied.has(`${settled} ${kind}`));
  return { kind, apiVersion, ...(apiVersion === undefined ? {} : parseApiVersion(apiVersion)) };
}

/**
 * The type of each federated object in the default group, from Kubernetes's own kinds and the CRDs in `manifests`. A
 * custom kind whose CRD is not among them is `provided`: the host is taken to have its type.
 */
export function neededTypes(objects: readonly KubeObject[], manifests: readonly KubeObject[]): NeededTypes {
  const customKinds = customKindsIn(manifests);
  // A newer kind counts only where its group is named, since Kueue has a Workload too, and Volcano a PodGroup.
  const kinds = [...builtInKinds, ...customKinds];
  const given = new Set(manifests.map(({ apiVersion = "", kind = "" }) => `${apiVersion} ${kind}`));
  const uses: { object: KubeObject; known: KnownKind; version: string | undefined }[] = [];
  const provided = new Set<KubeObject>();
  const [problems, assumptions] = [new Set<string>(), new Set<string>()];

  function find({ kind, group, version = "" }: ReturnType<typeof targetOf>) {
    if (group === undefined) return kinds.find((each) => each.kind === kind);
    const isIt = (each: KnownKind) => each.kind === kind && each.group === group;
    const listed = customKinds.find(isIt) ?? kubernetesKinds.find(isIt);
    const inferred = listed ? undefined : inferKind({ group, version, kind }, objects);
    if (inferred?.assumption) assumptions.add(inferred.assumption);
    return listed ?? inferred?.known;
  }

  for (const object of objects) {
    if (kindOf(object).group !== federatedGroup) continue;
    const target = targetOf(object, given);
    const { kind, apiVersion, group, version } = target;
    const known = find(target);
    if (!known && (group === undefined || isCustomGroup(group))) {
      // Its federated kind would be that of the other type.
      if (kinds.some((each) => each.kind === kind))
        problems.add(
          `Kind ${kind} in ${apiVersion ?? ""} has the name of another type, so only the host knows its federated kind. Use "fedkit apply".`,
        );
      provided.add(object);
    } else if (!known?.versions.length) {
      problems.add(
        `The plural and scope of kind ${kind}${apiVersion ? ` in ${apiVersion}` : ""} can't be known. Check its spelling, or add its CRD or FederatedTypeConfig to the input.`,
      );
    } else if (!known.isFederable) {
      problems.add(
        `Kind ${kind} can't be federated, as a cluster does not store it. Remove it from the input.`,
      );
    } else uses.push({ object, known, version });
  }

  const byName = new Map<string, NeededType>();
  const typeOf = new Map<KubeObject, NeededType>();
  for (const { object, known } of uses) {
    const name = qualifiedName(known);
    const needed = entryIn(byName, name, () => {
      const written = uses.flatMap((use) => (qualifiedName(use.known) === name && use.version) || []);
      return neededType(known, versionToEnable(known.group, known.versions[0] ?? "", written));
    });
    typeOf.set(object, needed);
  }
  const clashes = clashesAmong([...byName.values()]);
  return { typeOf, provided, problems: [...problems, ...clashes], assumptions: [...assumptions] };
}
