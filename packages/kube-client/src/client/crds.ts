import { poll, type Cancellable } from "@fedkit/wait-utils";
import { checkArguments } from "@fedkit/wait-utils/arguments";
import { clientFor, type Connectable } from "./client.js";
import { discoverGroupVersion } from "./discovery.js";
import { InputError } from "../errors/errors.js";
import type { JsonObject } from "../json/json.js";
import type { ObjectMeta, ResourceType } from "../objects/objects.js";

export interface JsonSchema {
  type?: string;
  description?: string;
  format?: string;
  properties?: Record<string, JsonSchema>;
  required?: string[];
  items?: JsonSchema;
  additionalProperties?: JsonSchema | boolean;
  [keyword: string]: unknown;
}

export interface CrdVersion {
  name: string;
  served: boolean;
  storage: boolean;
  schema?: { openAPIV3Schema: JsonSchema };
  subresources?: { status?: JsonObject; scale?: JsonObject };
  additionalPrinterColumns?: { name: string; type: string; jsonPath: string; priority?: number }[];
}

export interface CustomResourceDefinition {
  apiVersion?: string;
  kind?: string;
  metadata: ObjectMeta & { name: string };
  spec: {
    group: string;
    scope: "Namespaced" | "Cluster";
    names: {
      kind: string;
      plural: string;
      singular?: string;
      listKind?: string;
      shortNames?: string[];
      categories?: string[];
    };
    versions: CrdVersion[];
  };
  status?: { conditions?: { type: string; status: string; message?: string }[] | null };
}

export const customResourceDefinitions: ResourceType = {
  group: "apiextensions.k8s.io",
  version: "v1",
  kind: "CustomResourceDefinition",
  plural: "customresourcedefinitions",
  namespaced: false,
};

/** Whether discovery lists the type. */
export async function isServed(
  cluster: Connectable,
  type: Pick<ResourceType, "group" | "version" | "plural">,
  options?: Cancellable,
): Promise<boolean> {
  return (await discoverGroupVersion(cluster, type, options)).some(({ plural }) => plural === type.plural);
}

/** Waits until discovery lists every served version of a CRD. A clash of names fails at once. */
export async function waitUntilServed(
  cluster: Connectable,
  crdName: string,
  options: Cancellable & { timeoutMs?: number | undefined } = {},
): Promise<void> {
  checkArguments({ crdName }, { crdName: "string" });
  const client = clientFor(cluster);
  const crds = client.resource<CustomResourceDefinition>(customResourceDefinitions);

  async function usable(signal: AbortSignal) {
    const { spec, status } = await crds.get({ name: crdName }, { signal });
    const clash = status?.conditions?.find(
      ({ type, status }) => type === "NamesAccepted" && status === "False",
    );
    if (clash)
      throw new InputError(`CRD ${crdName} has NamesAccepted=False: ${clash.message ?? ""}. Rename it.`);
    const checks = spec.versions
      .filter(({ served }) => served)
      .map(({ name: version }) =>
        isServed(client, { group: spec.group, version, plural: spec.names.plural }, { signal }),
      );
    return (await Promise.all(checks)).every(Boolean);
  }
  await poll(usable, { description: `CRD ${crdName} to be served`, ...options });
}
