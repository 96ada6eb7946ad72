// Rewrites the table of Kubernetes's own kinds from a real API server. Build the packages first.
import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";

const folder = new URL("../apps/e2e/", import.meta.url);
// The root depends on no package of the workspace, so they are found from the tests.
const { resolve } = createRequire(new URL("package.json", folder));
const { KubeClient, discover, loadKubeConfig } = await import(resolve("@fedkit/kube-client"));
const { startFleet } = await import(resolve("@fedkit/local-clusters"));

const output = new URL("../packages/federation-core/src/manifests/built-in-kinds.json", import.meta.url);
const neededVerbs = ["list", "watch", "create", "update", "delete"];
/** OpenAPI describes these more narrowly than the server reads them. */
const looseTypes = { Quantity: "quantity", IntOrString: "intOrString", RawExtension: "any" };

async function readServer() {
  const fleet = await startFleet({
    clusters: ["source"],
    controllers: [],
    apiServerFlags: { "runtime-config": "api/all=true", "feature-gates": "AllAlpha=true,AllBeta=true" },
  });
  try {
    const client = new KubeClient(await loadKubeConfig({ path: fleet.kubeconfigPath }));
    const { resources, failures } = await discover(client);
    if (failures.length > 0) throw new Error(`Discovery failed for ${failures.join(", ")}.`);
    const { definitions } = await client.request({ path: "/openapi/v2" });
    const { gitVersion } = await client.request({ path: "/version" });
    return { resources, definitions, gitVersion };
  } finally {
    await fleet.stop();
  }
}

const { resources, definitions, gitVersion } = await readServer();
const structs = new Map();
const structNames = new Map();

/** A struct goes by its bare name, with a number after it if another has that name. */
function structNamed(id) {
  if (structNames.has(id)) return structNames.get(id);
  const bare = id.split(".").at(-1);
  let name = bare;
  for (let count = 2; structs.has(name); count++) name = `${bare}${count}`;
  structNames.set(id, name);
  structs.set(name, "");
  const { properties, "x-kubernetes-group-version-kind": isKind } = definitions[id];
  // A status is never sent to a member, so its fields are left out.
  const fields = Object.entries(properties).map(
    ([field, schema]) => `${field}:${isKind && field === "status" ? "any" : notationOf(schema)}`,
  );
  structs.set(name, fields.join(" "));
  return name;
}

/** The notation is the one that `api/built-in-kinds.ts` reads. */
function notationOf({ $ref, type, format, items, additionalProperties }) {
  if ($ref) {
    const id = $ref.replace("#/definitions/", "");
    if (definitions[id].properties) return structNamed(id);
    return looseTypes[id.split(".").at(-1)] ?? notationOf(definitions[id]);
  }
  if (type === "array") return `[]${notationOf(items)}`;
  if (type === "object") return `{}${notationOf(additionalProperties ?? {})}`;
  return format === "int32" ? "int32" : (type ?? "any");
}

function definitionOf({ group, version, kind }) {
  return Object.keys(definitions).find((id) =>
    definitions[id]["x-kubernetes-group-version-kind"]?.some(
      (named) => named.group === group && named.version === version && named.kind === kind,
    ),
  );
}

const kinds = new Map();
for (const resource of resources) {
  const { group, version, kind, plural, namespaced, shortNames, verbs } = resource;
  const isFederable = neededVerbs.every((verb) => verbs.includes(verb));
  const key = `${kind}.${group}`;
  if (!kinds.has(key))
    kinds.set(key, { group, kind, plural, namespaced, shortNames, isFederable, versions: [] });
  kinds.get(key).versions.push(`${version}:${structNamed(definitionOf(resource))}`);
}

// One line for each kind and struct keeps the diff of an update readable.
const kindLines = [...kinds.values()].map((kind) => JSON.stringify(kind));
const structLines = [...structs].map(([name, fields]) => `"${name}":"${fields}"`).sort();
writeFileSync(
  output,
  `{"kubernetes":"${gitVersion.replace(/^v(\d+\.\d+).*/, "$1")}",
"kinds":[\n${kindLines.join(",\n")}\n],
"structs":{\n${structLines.join(",\n")}\n}}\n`,
);
