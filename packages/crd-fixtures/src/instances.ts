import { apiVersionOf, type CustomResourceDefinition, type KubeObject } from "@fedkit/kube-client";
import { checkArguments } from "@fedkit/wait-utils/arguments";
import { curletCrd, noxu2Crd, noxuCrd, typeOf } from "./definitions.js";

/** An object of the CRD's kind. Leave the namespace undefined for a cluster-scoped one. */
export function instanceOf(
  crd: CustomResourceDefinition,
  namespace: string | undefined,
  name: string,
  version?: string,
): KubeObject {
  checkArguments({ namespace, name }, { "namespace?": "string", name: "string" });
  const type = typeOf(crd, version);
  return {
    apiVersion: apiVersionOf(type),
    kind: type.kind,
    metadata: { ...(namespace && { namespace }), name },
    content: { key: "value" },
  };
}

/** Holds the largest 64-bit integer, as a `bigint`. `JSON.parse` would round it. */
export function noxuInstance(namespace: string | undefined, name: string, version?: string): KubeObject {
  return {
    ...instanceOf(noxuCrd(), namespace, name, version),
    num: { num1: 2n ** 63n - 1n, num2: 1_000_000 },
  };
}

export function noxu2Instance(namespace: string | undefined, name: string): KubeObject {
  return instanceOf(noxu2Crd(), namespace, name);
}

export function curletInstance(namespace: string | undefined, name: string): KubeObject {
  return instanceOf(curletCrd(), namespace, name);
}
