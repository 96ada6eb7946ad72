import { isJsonObject, valueAt, type KubeObject } from "@fedkit/kube-client/offline";
import * as z from "zod";
import { compareText } from "../api/lists.js";
import { builtInFieldType } from "./built-in-kinds.js";
import type { FieldType, KnownKind } from "./known-kind.js";

const crdSchema = z.object({
  apiVersion: z.literal("apiextensions.k8s.io/v1"),
  kind: z.literal("CustomResourceDefinition"),
  spec: z.object({
    group: z.string(),
    scope: z.enum(["Namespaced", "Cluster"]),
    names: z.object({ kind: z.string(), plural: z.string(), shortNames: z.array(z.string()).nullish() }),
    versions: z.array(
      z
        .object({ name: z.string(), served: z.unknown(), schema: z.unknown() })
        .partial({ served: true, schema: true }),
    ),
  }),
});

/** Kubernetes prefers stable to beta to alpha, then higher numbers. Other names come last, in alphabetical order. */
export function byPreference(a: string, b: string): number {
  const rank = (version: string) => {
    const [, major, stage = "stable", minor = 0] = /^v(\d+)(?:(alpha|beta)(\d+))?$/.exec(version) ?? [];
    return major === undefined
      ? { stage: -1, major: 0, minor: 0 }
      : { stage: ["alpha", "beta", "stable"].indexOf(stage), major: Number(major), minor: Number(minor) };
  };
  const [x, y] = [rank(a), rank(b)];
  return y.stage - x.stage || y.major - x.major || y.minor - x.minor || compareText(a, b);
}

/** A schema that is malformed accepts anything: the CRD's own check reports it. */
function fieldTypeOf(
  schema: unknown,
  inherited: { isResource?: boolean; keepsUnknown?: boolean } = {},
): FieldType {
  const has = (extension: string) => valueAt(schema, `x-kubernetes-${extension}`) === true;
  const type = valueAt(schema, "type");
  const keepsUnknown = has("preserve-unknown-fields") || inherited.keepsUnknown === true;
  if (has("int-or-string")) return { type: "intOrString" };
  if (type === "string" || type === "boolean" || type === "integer" || type === "number") return { type };
  if (type === "array")
    return { type: "list", items: fieldTypeOf(valueAt(schema, "items"), { keepsUnknown }) };
  if (type !== "object") return { type: "any" };

  const [properties, values] = [valueAt(schema, "properties"), valueAt(schema, "additionalProperties")];
  const declared = Object.entries(isJsonObject(properties) ? properties : {});
  if (values && declared.length === 0) return { type: "map", values: fieldTypeOf(values) };
  const fields = new Map(declared.map(([name, field]) => [name, fieldTypeOf(field)]));
  if (inherited.isResource === true || has("embedded-resource")) {
    fields.set("apiVersion", { type: "string" });
    fields.set("kind", { type: "string" });
    fields.set("metadata", builtInFieldType("ObjectMeta"));
  }
  return { type: "struct", fields, keepsUnknownFields: keepsUnknown || Boolean(values) };
}

/** The kinds that the CRDs among these manifests describe. A CRD that lacks its names or versions gives none. */
export function customKindsIn(manifests: readonly KubeObject[]): KnownKind[] {
  return manifests.flatMap((manifest): KnownKind[] => {
    const crd = manifest.kind === "CustomResourceDefinition" && crdSchema.safeParse(manifest).data;
    if (!crd) return [];
    const { group, scope, names, versions } = crd.spec;
    const schemas = new Map(
      versions
        .filter(({ served }) => served)
        .map(({ name, schema }) => [
          name,
          fieldTypeOf(valueAt(schema, "openAPIV3Schema"), { isResource: true }),
        ]),
    );
    return [
      {
        group,
        kind: names.kind,
        plural: names.plural,
        namespaced: scope === "Namespaced",
        shortNames: names.shortNames ?? [],
        versions: [...schemas.keys()].sort(byPreference),
        isFederable: true,
        schemaOf: (version) => schemas.get(version),
      },
    ];
  });
}
