// `apply` signs a seal of each part of a release that it has changed. The controller works out the same seals from the
// revisions, so a part that anyone else has touched since has no author.
import { scrypt } from "node:crypto";
import { promisify } from "node:util";
import { hashJson } from "@fedkit/version-manager/offline";
import { jsonEqual } from "@fedkit/kube-client/offline";
import { rulesFor } from "../../render/kinds.js";
import type { Entry } from "../revisions/content.js";
import type { Release } from "../revisions/revision.js";
import { haveSameValues } from "../revisions/values.js";
import { digestText } from "./signatures.js";

interface PartChange {
  part: string;
  /** What it has become, or `null` if it is gone. */
  value: unknown;
  isSecret?: boolean;
}

/** An apply keeps the annotations and the preference that others have given an object, so each is a part of its own. */
function partsOf(entry: Entry | undefined) {
  const { annotations = {}, ...content } = entry?.content ?? {};
  return { content: entry ? content : null, annotations, placement: entry?.placement ?? null };
}

function entryChanges(id: string, before: Entry | undefined, after: Entry | undefined): PartChange[] {
  if (!after) return [{ part: `${id} content`, value: null }];
  // The values come from the clusters' labels and annotations, whose editors nobody records.
  const changes = haveSameValues(before, after) ? [] : [{ part: "values", value: null }];
  if (before?.digest === after.digest && jsonEqual(before.placement, after.placement)) return changes;
  const [old, isSecret] = [partsOf(before), rulesFor(after).secretMaps !== undefined];
  const own = Object.entries(partsOf(after))
    .filter(([name, value]) => !jsonEqual(value, old[name as keyof typeof old]))
    .map(([name, value]) => ({ part: `${id} ${name}`, value, isSecret: isSecret && name === "content" }));
  return [...changes, ...own];
}

export function partChanges(before: Release | undefined, after: Release): PartChange[] {
  const ids = new Set([...(before?.entries.keys() ?? []), ...after.entries.keys()]);
  return [
    ...[...ids].flatMap((id) => entryChanges(id, before?.entries.get(id), after.entries.get(id))),
    ...(jsonEqual(before?.groups, after.groups) ? [] : [{ part: "groups", value: after.groups ?? null }]),
  ];
}

export const sealOf = ({ part, value }: PartChange) => digestText(`${part} ${hashJson(value)}`);

/** By part. Some users may read the app but not its Secrets, so a Secret's seal is slow to check a guess against. */
export async function sealsOf(changes: readonly PartChange[]): Promise<Map<string, string>> {
  const seals = new Map<string, string>();
  for (const change of changes) {
    const seal = sealOf(change);
    const slow = change.isSecret && ((await promisify(scrypt)(seal, change.part, 12)) as Buffer);
    seals.set(change.part, slow ? slow.toString("base64url") : seal);
  }
  return seals;
}
