import { configName, configSchema, validate, type KubeFedConfig } from "@fedkit/federation-core/api";
import { InputError, readYamlFile, valueAt } from "@fedkit/kube-client";
import * as z from "@fedkit/federation-core/zod";
import { providerFileSchema, type CredentialProvider } from "../../client/members/credential-providers.js";
import type { TypeChoice } from "./enable.js";
import { withKeysOf } from "./go-json.js";

async function readOne<Schema extends z.ZodType>(path: string, kind: string, schema: Schema) {
  const documents = await readYamlFile(path);
  const [document] = documents;
  if (documents.length !== 1)
    throw new InputError(`${path} holds ${documents.length} documents. It must hold one ${kind}.`);
  if ((valueAt(document, "kind") ?? kind) !== kind)
    throw new InputError(`${path} has the wrong kind. It must hold one ${kind}.`);
  const parsed = validate(schema, document, `The ${kind} in ${path}`);
  const unknown = droppedField(valueAt(document, "spec"), valueAt(parsed, "spec"), "spec");
  if (unknown)
    throw new InputError(`The ${kind} in ${path} has the unknown field ${unknown}. Check its spelling.`);
  return parsed;
}

/** The first field with a value that `kept` lacks. */
export function droppedField(given: unknown, kept: unknown, path: string): string | undefined {
  if (typeof given !== "object" || given === null) return undefined;
  return Object.entries(given)
    .filter(([, value]) => value !== null && value !== undefined)
    .map(([key, value]) => {
      const counterpart: unknown = Reflect.get(Object(kept) as object, key);
      return counterpart === undefined
        ? `${path}.${key}`
        : droppedField(value, counterpart, `${path}.${key}`);
    })
    .find(Boolean);
}

const text = z.string().nullish();
const directiveSchema = z.object({
  metadata: z.object({ name: z.string().min(1) }),
  spec: z.object({ targetVersion: text, federatedGroup: text, federatedVersion: text }).nullish(),
});

/** Reads kubefedctl's EnableTypeDirective. */
export async function readEnableDirective(path: string): Promise<TypeChoice> {
  const { metadata, spec } = await readOne(path, "EnableTypeDirective", directiveSchema);
  return {
    name: metadata.name,
    ...Object.fromEntries(Object.entries(spec ?? {}).filter(([, value]) => value)),
  };
}

/** Reads a provider file of SIG Multicluster's ClusterProfile API, as JSON or YAML. */
export async function readCredentialProviders(path: string): Promise<CredentialProvider[]> {
  const documents = await readYamlFile(path, { what: "provider file" });
  if (documents.length !== 1)
    throw new InputError(`The provider file ${path} holds ${documents.length} documents. It must hold one.`);
  const document = withKeysOf(providerFileSchema, documents[0]);
  return validate(providerFileSchema, document, `The provider file ${path}`).providers;
}

export async function readConfigFile(path: string): Promise<KubeFedConfig> {
  const { spec } = await readOne(path, "KubeFedConfig", configSchema);
  return { metadata: { name: configName }, spec };
}
