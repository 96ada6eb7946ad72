// What the takeover of a member's own object would change, and who has agreed to that.
import {
  isJsonObject,
  jsonEqual,
  stringifyJson,
  valueAt,
  type KubeObject,
  type ResourceType,
} from "@fedkit/kube-client/offline";
import { hashJson } from "@fedkit/version-manager/offline";
import { annotationOf } from "../api/annotations.js";
import { listSome, pickKeys } from "../api/lists.js";
import { annotations, managedLabel } from "../api/names.js";
import type { FederatedObject } from "../api/resources/federated.js";
import { rulesFor } from "../render/kinds.js";
import { withoutServerFields } from "../render/render.js";

/** One value that differs. It is absent on the side that lacks the field. */
interface FieldChange {
  field: string;
  before: unknown;
  after: unknown;
}

const longestValue = 60;

function withoutOurMarks({ apiVersion, status, metadata, ...body }: KubeObject): object {
  const { labels, annotations: own, ...rest } = withoutServerFields(metadata);
  const isTheirs = (key: string) => key !== managedLabel && !key.startsWith("fedkit.io/");
  return {
    ...body,
    metadata: { ...rest, labels: pickKeys(labels, isTheirs), annotations: pickKeys(own, isTheirs) },
  };
}

function changesAt(field: string, before: unknown, after: unknown): FieldChange[] {
  if (jsonEqual(before, after)) return [];
  if (Array.isArray(before) && Array.isArray(after) && before.length === after.length)
    return before.flatMap((item, index) => changesAt(`${field}[${index}]`, item, after[index]));
  const [one = {}, other = {}] = [before, after];
  const keys = isJsonObject(one) && isJsonObject(other) ? Object.keys({ ...one, ...other }) : [];
  if (keys.length === 0) return [{ field, before, after }];
  return keys.flatMap((key) =>
    changesAt(field ? `${field}.${key}` : key, valueAt(one, key), valueAt(other, key)),
  );
}

/** `taken` is the member's dry run of the takeover, so its defaults and its admission count for nothing. */
export function changesByTakeover(theirs: KubeObject, taken: KubeObject): FieldChange[] {
  return changesAt("", withoutOurMarks(theirs), withoutOurMarks(taken));
}

/** What an agreement names, so that it covers no other object that comes to have the same name. */
export const takeoverId = (cluster: string, theirs: KubeObject): string =>
  `${cluster}:${hashJson(theirs.metadata.uid ?? "").slice(0, 8)}`;

export function isAgreed(agreements: readonly string[], id: string): boolean {
  return agreements.some((word) => word === "true" || word === id || id.startsWith(`${word}:`));
}

/** It quotes only short values, and none of a Secret's. */
export function describeChanges(target: ResourceType, changes: readonly FieldChange[]): string {
  const quoted = (value: unknown) => {
    const text = rulesFor(target).secretMaps || typeof value === "object" ? undefined : stringifyJson(value);
    return text && text.length <= longestValue ? text : undefined;
  };
  return listSome(
    changes.map(({ field, before, after }) => {
      if (before === undefined || after === undefined)
        return `${before === undefined ? "add" : "remove"} ${field}`;
      const [from, to] = [quoted(before), quoted(after)];
      return from && to ? `change ${field} from ${from} to ${to}` : `change ${field}`;
    }),
  );
}

export function describeTakeover(id: string, changes: string): string {
  return `The member has its own object of this name, and taking it over would ${changes}. To agree, pass --adopt, or add ${id} to the annotation ${annotations.adopt}`;
}

/** The takeover that the controller has reported as waiting, unless the object has changed or agrees by now. */
export function reportedTakeover(
  object: FederatedObject,
  cluster: string,
): { id: string; changes: string } | undefined {
  const { metadata, status } = object;
  const entry = status?.clusters?.find(({ name }) => name === cluster);
  if (entry?.status !== "AlreadyExists" || status?.observedGeneration !== metadata.generation)
    return undefined;
  const [, changes, id] =
    /taking it over would (.*)\. To agree, pass --adopt, or add (\S+) to/s.exec(entry.message ?? "") ?? [];
  return changes && id && !isAgreed(annotationOf(object, "adopt"), id) ? { id, changes } : undefined;
}
