import { apiVersionOf, parseApiVersion, type KubeObject } from "@fedkit/kube-client/offline";
import { checkArguments } from "@fedkit/wait-utils/arguments";
import { groupBy } from "../api/lists.js";
import { describeObject } from "../api/metadata.js";
import { builtInKinds, builtInRelease } from "./built-in-kinds.js";
import { checkFields } from "./check-fields.js";
import { customKindsIn } from "./custom-kinds.js";
import type { FieldType, KnownKind } from "./known-kind.js";
import { isKubernetesGroup, isNewerKind } from "./newer-kinds.js";
import { sopsProblem } from "./sops.js";

export interface ManifestFindings {
  /** What every API server would refuse. */
  problems: string[];
  /** What the known schemas lack, though a newer Kubernetes may have it. */
  warnings: string[];
}

/** Of problems, and of warnings. One mistake in a long list would otherwise bury the rest. */
const maxPerObject = 20;

const problem = (text: string): ManifestFindings => ({ problems: [text], warnings: [] });
const warning = (text: string): ManifestFindings => ({ problems: [], warnings: [text] });

/** A CRD's group has a dot. Such a group may define any kind, even one named like a built-in one. */
export const isCustomGroup = (group: string) => group.includes(".") && !isKubernetesGroup(group);

const isBuiltIn = (known: KnownKind) => builtInKinds.includes(known);
const preferredApiVersion = ({ group, versions: [version = ""] }: KnownKind) =>
  apiVersionOf({ group, version });

function checkBody(manifest: KubeObject, schema: FieldType, source: string): ManifestFindings {
  const named = describeObject(manifest);
  const findings: ManifestFindings = { problems: [], warnings: [] };
  const counts = { problems: 0, warnings: 0 };
  const add = (list: keyof ManifestFindings, ...sentences: (string | undefined)[]) => {
    if (++counts[list] <= maxPerObject) findings[list].push(sentences.filter(Boolean).join(" "));
  };
  // A status is never sent to a member.
  for (const finding of checkFields({ ...manifest, status: undefined }, schema)) {
    if (finding.fault === "wrongType") {
      const { path, expected, found, advice } = finding;
      add("problems", `In ${named}, ${path} must be ${expected}, but is ${found}.`, advice);
    } else {
      const { path, suggestion } = finding;
      const advice = suggestion ? `Did you mean ${suggestion}?` : "Check its spelling and indentation.";
      add("warnings", `In ${named}, ${path} is not a field that ${source} knows.`, advice);
    }
  }
  const more = (list: keyof ManifestFindings) => counts[list] - maxPerObject;
  if (more("problems") > 0)
    findings.problems.push(`${named} has ${more("problems")} more values of the wrong type.`);
  if (more("warnings") > 0) findings.warnings.push(`${named} has ${more("warnings")} more unknown fields.`);
  return findings;
}

function checkKnownKind(manifest: KubeObject, known: KnownKind, version: string): ManifestFindings {
  const source = isBuiltIn(known) ? `Kubernetes ${builtInRelease}` : "its CRD";
  const schema = known.schemaOf(version);
  if (schema) return checkBody(manifest, schema, source);
  const served = known.versions.join(", ") || "none";
  return (isBuiltIn(known) ? warning : problem)(
    `${describeObject(manifest)} has apiVersion ${manifest.apiVersion ?? ""}, which ${source} does not serve. It serves ${served}.`,
  );
}

/** `namesakes` are the known kinds with the manifest's kind, in any case and any group. */
function checkManifest(manifest: KubeObject, namesakes: readonly KnownKind[]): ManifestFindings {
  const { apiVersion = "", kind = "" } = manifest;
  const { group = "", version = "" } = parseApiVersion(apiVersion) ?? {};
  const named = describeObject(manifest);
  const encrypted = sopsProblem(manifest, named);
  if (encrypted) return problem(encrypted);
  if (isNewerKind(apiVersion, kind)) return { problems: [], warnings: [] };
  const inGroup = namesakes.filter((known) => known.group === group);
  const exact = inGroup.findLast((known) => known.kind === kind);
  if (exact) return checkKnownKind(manifest, exact, version);
  if (inGroup[0]) return problem(`${named} has its kind in the wrong case. Write ${inGroup[0].kind}.`);

  if (isCustomGroup(group)) return { problems: [], warnings: [] };
  const [meant] = namesakes;
  if (!meant)
    return warning(
      `${named} has a kind that Kubernetes ${builtInRelease} lacks in ${apiVersion}. Check its spelling.`,
    );
  const alsoKind = meant.kind === kind ? "" : `, and kind ${meant.kind}`;
  return problem(
    `${named} has apiVersion ${apiVersion}, which has no such kind. Write ${preferredApiVersion(meant)}${alsoKind}.`,
  );
}

/**
 * Checks kinds, versions, field names and the types of values, with no server. It knows Kubernetes's own kinds and
 * those of the CRDs among the manifests, and passes others. No message quotes a field's value.
 */
export function checkManifests(manifests: readonly KubeObject[]): ManifestFindings {
  checkArguments({ manifests }, { manifests: [{}] });
  const byName = groupBy([...builtInKinds, ...customKindsIn(manifests)], ({ kind }) => kind.toLowerCase());
  const findings = manifests.map((manifest) =>
    checkManifest(manifest, byName.get(manifest.kind?.toLowerCase() ?? "") ?? []),
  );
  return {
    problems: findings.flatMap(({ problems }) => problems),
    warnings: findings.flatMap(({ warnings }) => warnings),
  };
}
