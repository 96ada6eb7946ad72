// The building blocks of the table in kinds.ts.
import {
  isJsonObject,
  jsonEqual,
  valueAt,
  type JsonObject,
  type KubeObject,
} from "@fedkit/kube-client/offline";
import { annotationOf, formatAnnotations } from "../api/annotations.js";
import { itemsAt, setField } from "../api/fields.js";
import { isOurField } from "./managed-fields.js";

/** Carries fields that the member chose from `copy` into `desired`, in place. */
export type Retain = (desired: JsonObject, copy: JsonObject) => void;

const isEmpty = (value: unknown) => !value || (Array.isArray(value) && value.length === 0);

/** The member's value wins. */
export const always =
  (...path: string[]): Retain =>
  (desired, copy) => {
    const value = valueAt(copy, ...path);
    if (value !== undefined && value !== "") setField(desired, path, value);
  };

/** The template's value wins, if it has one. */
export const unlessSet =
  (...path: string[]): Retain =>
  (desired, copy) => {
    if (isEmpty(valueAt(desired, ...path))) always(...path)(desired, copy);
  };

export const when =
  (applies: (desired: JsonObject, copy: JsonObject) => unknown, ...rules: Retain[]): Retain =>
  (desired, copy) => {
    if (applies(desired, copy)) for (const rule of rules) rule(desired, copy);
  };

/** Applies a rule to each item of a list, paired with the copy's item of the same identity. */
export const inEach =
  (path: string[], identity: (item: JsonObject) => unknown, rule: Retain): Retain =>
  (desired, copy) => {
    for (const item of itemsAt(desired, ...path)) {
      const present = itemsAt(copy, ...path).find((other) => jsonEqual(identity(other), identity(item)));
      if (present) rule(item, present);
    }
  };

/** The list also gets those of the copy's items that the member's admission added. */
export const addedItems =
  (path: string[], isAdded: (item: JsonObject) => boolean): Retain =>
  (desired, copy) => {
    const own = itemsAt(desired, ...path);
    const added = itemsAt(copy, ...path).filter(
      (item) => isAdded(item) && !own.some((each) => jsonEqual(each, item)),
    );
    if (added.length > 0) setField(desired, path, [...own, ...added]);
  };

/**
 * Kubernetes gives `imagePullSecrets` one owner, but members append to it. So the names that we send are listed on the
 * copy, and the others stay.
 */
export function sharePullSecrets(desired: KubeObject, copy: KubeObject | undefined, applies: boolean): void {
  const field = "imagePullSecrets";
  const namesIn = (account: KubeObject | undefined) =>
    itemsAt(account, field).map(({ name }) => String(name));
  const [ours, present] = [namesIn(desired), namesIn(copy)];
  const listed = annotationOf(copy, "ownedPullSecrets");
  const hasPart = ours.length > 0 || listed.length > 0;
  if (applies && !hasPart) return;

  const sentBefore = listed.length === 0 && copy && isOurField(copy, [field]) ? present : listed;
  const theirs = present.filter((name) => !ours.includes(name) && !sentBefore.includes(name));
  const names = [...ours, ...theirs];
  if (theirs.length > 0) {
    const keepsOrder = jsonEqual(names.toSorted(), present.toSorted());
    desired[field] = (keepsOrder ? present : names).map((name) => ({ name }));
  }
  // With none of ours left, the annotation still has to say that the rest are the member's.
  const mark = formatAnnotations({ ownedPullSecrets: ours.length > 0 ? ours : ["-"] });
  if (hasPart && names.length > 0)
    desired.metadata.annotations = { ...desired.metadata.annotations, ...mark };
}

/** A server moves `stringData` into `data`, where an apply could never take a key out again. */
export function encodeStringData(secret: JsonObject): void {
  const { stringData, data } = secret;
  if (!isJsonObject(stringData) || !isJsonObject(data ?? {})) return;
  const texts = Object.entries(stringData).map(([key, text]) => [key, text ?? ""] as const);
  // The member is left to refuse anything else.
  if (!texts.every((entry): entry is readonly [string, string] => typeof entry[1] === "string")) return;
  const encoded = texts.map(([key, text]) => [key, Buffer.from(text).toString("base64")] as const);
  if (encoded.length > 0)
    secret.data = { ...(data as JsonObject | undefined), ...Object.fromEntries(encoded) };
  delete secret.stringData;
}
