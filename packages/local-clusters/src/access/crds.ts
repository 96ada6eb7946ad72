import { readFile, readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { poll, type Cancellable } from "@fedkit/wait-utils";
import { checkArguments } from "@fedkit/wait-utils/arguments";
import { send, write } from "./api-access.js";
import type { Access } from "./kubeconfig.js";

/** A CustomResourceDefinition, or the path of a YAML or JSON file or of a folder of such files. */
export type CrdSource = string | { metadata?: { name?: string } };

/** The server is sent a file's own text, so that it reads the YAML as it would from kubectl. */
interface CrdManifest {
  name: string;
  text: string;
}

interface StoredCrd {
  spec: { group: string; names: { plural: string }; versions: { name: string; served: boolean }[] };
  status?: { conditions?: { type: string; status: string; message: string }[] | null };
}

const crdType = { apiVersion: "apiextensions.k8s.io/v1", kind: "CustomResourceDefinition" };

async function crdsInFile(path: string): Promise<CrdManifest[]> {
  const { parseAllDocuments } = await import("yaml");
  const text = (await readFile(path, "utf8")).replaceAll(/\r\n?/g, "\n");
  return parseAllDocuments(text, { uniqueKeys: false }).flatMap((document) => {
    const [flaw] = document.errors;
    if (flaw) throw new SyntaxError(`${path} is not valid YAML: ${flaw.message}`);
    if (document.get("kind") !== crdType.kind) return [];
    const [start, end] = document.range;
    const lineStart = text.lastIndexOf("\n", start) + 1;
    return { name: String(document.getIn(["metadata", "name"])), text: text.slice(lineStart, end) };
  });
}

async function crdsAt(path: string): Promise<CrdManifest[]> {
  const files = (await stat(path)).isDirectory()
    ? (await readdir(path)).filter((name) => /\.(ya?ml|json)$/.test(name)).map((name) => join(path, name))
    : [path];
  const crds = (await Promise.all(files.map(crdsInFile))).flat();
  if (crds.length === 0) throw new RangeError(`${path} holds no ${crdType.kind}`);
  return crds;
}

/** Other kinds of object in a file are skipped, so a project's whole install manifest will do. */
export async function readCrds(crds: readonly CrdSource[]): Promise<CrdManifest[]> {
  checkArguments({ crds }, { crds: [] });
  const read = crds.map(async (source, index) => {
    if (typeof source === "string") return crdsAt(source);
    const name = (source as typeof source | undefined)?.metadata?.name;
    if (!name) throw new TypeError(`The argument "crds[${index}]" must be a path, or a CRD with a name.`);
    return { name, text: JSON.stringify({ ...crdType, ...source }) };
  });
  return (await Promise.all(read)).flat();
}

async function isServed(access: Access, path: string, signal: AbortSignal): Promise<boolean> {
  const { spec, status } = (await json(await send(access, { path, signal }))) as StoredCrd;
  const refusal = status?.conditions?.find(
    ({ type, status }) => type === "NamesAccepted" && status === "False",
  );
  if (refusal) throw new Error(`${access.name} refused the names of ${path}: ${refusal.message}`);

  for (const version of spec.versions.filter(({ served }) => served)) {
    const response = await send(access, { path: `/apis/${spec.group}/${version.name}`, signal });
    const found = response.statusCode === 200 ? await json(response) : void response.resume();
    const { resources = [] } = (found ?? {}) as { resources?: { name: string }[] };
    if (!resources.some(({ name }) => name === spec.names.plural)) return false;
  }
  return true;
}

/** Creates or updates the CRDs, and resolves once discovery lists every version that they serve. */
export async function applyCrds(
  access: Access,
  crds: readonly CrdManifest[],
  { signal }: Cancellable,
): Promise<void> {
  const pathOf = (name: string) =>
    `/apis/${crdType.apiVersion}/customresourcedefinitions/${encodeURIComponent(name)}`;
  for (const { name, text } of crds) {
    const path = `${pathOf(name)}?fieldManager=local-clusters&force=true`;
    await write(access, { method: "PATCH", path, manifest: text, signal });
  }
  for (const { name } of crds) {
    const description = `${access.name} to serve ${name}`;
    await poll((checking) => isServed(access, pathOf(name), checking), { description, signal });
  }
}
