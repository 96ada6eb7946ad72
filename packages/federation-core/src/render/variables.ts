// `${fedkit.cluster.…}` in a template or an override.
import { isJsonObject, valueAt, type Labels } from "@fedkit/kube-client/offline";
import { RenderError } from "../api/failure.js";

/** By a variable's name, such as `cluster.labels.region`. A variable that the cluster has no value for is absent. */
export type Values = Readonly<Record<string, string>>;

interface ValueSource {
  name: string;
  labels?: Labels | undefined;
  annotations?: Labels | undefined;
}

const start = "${fedkit.";
/** A second `$` in front is the escape. */
const reference = /(\$?)\$\{fedkit\.([^{}\n]{0,400})\}/g;
const wellFormed = /^cluster\.(?:name|(labels|annotations)\.([\w./-]+))$/;
/** These can hold a password, and a team that may not read KubeFedClusters can still read its own copies. */
const privateAnnotation = /^(kubectl\.kubernetes\.io|fedkit\.io)\//i;

/** What is wrong with the variable's name, if anything. */
export function mistakeInVariable(name: string): string | undefined {
  const [match, map, key = ""] = wellFormed.exec(name) ?? [];
  if (!match)
    return `\${fedkit.${name}} is not a variable. Write \${fedkit.cluster.name}, \${fedkit.cluster.labels.KEY} or \${fedkit.cluster.annotations.KEY}, or $\${fedkit.…} for the text itself`;
  return map === "annotations" && privateAnnotation.test(key)
    ? `\${fedkit.${name}} is not a variable, since annotations under that prefix may hold a password`
    : undefined;
}

/** Whether `fillVariables` would change the value or refuse it. */
export function needsFilling(value: unknown): boolean {
  if (typeof value === "string") return value.includes(start);
  return typeof value === "object" && value !== null && Object.values(value).some(needsFilling);
}

/** The names in the strings of a JSON value, sorted. They may be misspelt. */
export function variablesIn(value: unknown): string[] {
  if (!needsFilling(value)) return [];
  const names =
    typeof value === "string"
      ? [...value.matchAll(reference)].flatMap(([, escape, name = ""]) => (escape ? [] : name))
      : Object.values(value as object).flatMap(variablesIn);
  return [...new Set(names)].sort();
}

export function valuesOf(cluster: ValueSource, names: readonly string[]): Values {
  return Object.fromEntries(
    names.flatMap((name) => {
      const [, map, key = ""] = wellFormed.exec(name) ?? [];
      const value = mistakeInVariable(name) ? undefined : map ? valueAt(cluster, map, key) : cluster.name;
      return typeof value === "string" ? [[name, value]] : [];
    }),
  );
}

function valueFor(name: string, values: Values): string {
  const value = valueAt(values, name);
  if (typeof value === "string") return value;
  const [, map = "", key] = wellFormed.exec(name) ?? [];
  throw new RenderError(
    "ValueMissing",
    mistakeInVariable(name) ??
      `The cluster has no ${map.slice(0, -1)} ${JSON.stringify(key)}, which \${fedkit.${name}} needs`,
  );
}

/** As `fillVariables`, with each value escaped for its `offset` in the text. */
export function fillText(
  text: string,
  values: Values,
  escape: (value: string, name: string, offset: number) => string = String,
): string {
  return text.replace(reference, (whole, isLiteral: string, name: string, offset: number) =>
    isLiteral ? whole.slice(1) : escape(valueFor(name, values), name, offset),
  );
}

/** The JSON value with each variable replaced, as text and only once. Keys stay as they are. Throws a `RenderError`. */
export function fillVariables<T>(value: T, values: Values): T {
  if (!needsFilling(value)) return value;
  if (typeof value === "string") return fillText(value, values) as T;
  if (!isJsonObject(value)) return (value as unknown[]).map((item) => fillVariables(item, values)) as T;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, fillVariables(item, values)]),
  ) as T;
}
