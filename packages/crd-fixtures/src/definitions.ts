import { randomInt } from "node:crypto";
import {
  InputError,
  type CrdVersion,
  type CustomResourceDefinition,
  type ResourceType,
} from "@fedkit/kube-client";
import { checkArguments } from "@fedkit/wait-utils/arguments";

const fixtureGroup = "mygroup.example.com";

export type CrdScope = CustomResourceDefinition["spec"]["scope"];
type Names = CustomResourceDefinition["spec"]["names"];

function version(name: string, { served = true, storage = true } = {}): CrdVersion {
  const openAPIV3Schema = { type: "object", "x-kubernetes-preserve-unknown-fields": true };
  return { name, served, storage, schema: { openAPIV3Schema } };
}

function define(names: Names, scope: CrdScope, versions = [version("v1beta1")]): CustomResourceDefinition {
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${names.plural}.${fixtureGroup}` },
    spec: { group: fixtureGroup, scope, names, versions },
  };
}

function pluralOf(singular: string): string {
  if (/([sxz]|[cs]h)$/.test(singular)) return `${singular}es`;
  return /[^aeiou]y$/.test(singular) ? `${singular.slice(0, -1)}ies` : `${singular}s`;
}

/** A CRD of any kind, whose objects keep whatever fields they are given. Its plural is the regular English one. */
export function crdNamed(kind: string, scope: CrdScope = "Namespaced"): CustomResourceDefinition {
  checkArguments({ kind, scope }, { kind: "string", scope: "string" });
  const singular = kind.toLowerCase();
  return define({ plural: pluralOf(singular), singular, kind, listKind: `${kind}List` }, scope);
}

export function curletCrd(scope?: CrdScope): CustomResourceDefinition {
  return crdNamed("Curlet", scope);
}

/** A kind of its own for each call, so that tests can share a cluster. */
export function randomCrd(scope?: CrdScope): CustomResourceDefinition {
  const alphabet = "bcdfghjklmnpqrstvwxz2456789";
  const letters = Array.from({ length: 5 }, () => alphabet.charAt(randomInt(alphabet.length)));
  return crdNamed(`foo${letters.join("")}a`, scope);
}

const noxuNames = (suffix = ""): Names => ({
  plural: `noxus${suffix}`,
  singular: `nonenglishnoxu${suffix}`,
  kind: `WishIHadChosenNoxu${suffix}`,
  listKind: `Noxu${suffix}ItemList`,
  shortNames: ["foo", "bar", "abc", "def"],
});

/** None of its names can be guessed from another. */
export function noxuCrd(scope: CrdScope = "Namespaced"): CustomResourceDefinition {
  return define({ ...noxuNames(), categories: ["all"] }, scope);
}

export function multiVersionNoxuCrd(scope: CrdScope = "Namespaced"): CustomResourceDefinition {
  return define(noxuCrd().spec.names, scope, [
    version("v1beta1", { storage: false }),
    version("v1beta2"),
    version("v0", { served: false, storage: false }),
  ]);
}

/** Its short names clash with Noxu's. */
export function noxu2Crd(scope: CrdScope = "Namespaced"): CustomResourceDefinition {
  return define(noxuNames("2"), scope, [version("v1alpha1")]);
}

export function checkCrd(crd: CustomResourceDefinition): void {
  checkArguments({ crd }, { crd: { metadata: { name: "string" }, spec: { names: {}, versions: [{}] } } });
}

export interface ScalePaths {
  /** Default `.spec.replicas`. */
  specReplicasPath?: string;
  /** Default `.status.replicas`. */
  statusReplicasPath?: string;
  labelSelectorPath?: string;
}

/** A copy of the CRD with the scale and status subresources in every version. */
export function withScale(crd: CustomResourceDefinition, paths: ScalePaths = {}): CustomResourceDefinition {
  checkCrd(crd);
  const scale = { specReplicasPath: ".spec.replicas", statusReplicasPath: ".status.replicas", ...paths };
  const versions = crd.spec.versions.map((entry) => ({ ...entry, subresources: { status: {}, scale } }));
  return { ...crd, spec: { ...crd.spec, versions } };
}

export function servedVersions(crd: CustomResourceDefinition): string[] {
  checkCrd(crd);
  return crd.spec.versions.filter(({ served }) => served).map(({ name }) => name);
}

/** What a `KubeClient` needs to reach the CRD's objects, by default in its first served version. */
export function typeOf(crd: CustomResourceDefinition, version = servedVersions(crd)[0]): ResourceType {
  if (version === undefined) throw new InputError(`CRD ${crd.metadata.name} serves no version`);
  const { group, names, scope } = crd.spec;
  return { group, version, kind: names.kind, plural: names.plural, namespaced: scope === "Namespaced" };
}
