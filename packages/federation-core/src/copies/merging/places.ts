// Places in a copy, with who owns them, read from the server's `managedFields`.
import { isJsonObject, parseJson, valueAt, type JsonObject } from "@fedkit/kube-client/offline";

export interface Place {
  /** As a server names it in a refusal, but without indexes. */
  field: string;
  /** As `field`, with the names of list items. */
  name: string;
  /** What we own of it, and what others do, in the form of `managedFields`. */
  ours: JsonObject | undefined;
  theirs: JsonObject | undefined;
}

const joined = (parent: string, key: string) => (parent ? `${parent}.${key}` : key);

function below({ ours, theirs }: Place, step = "") {
  const [mine, others] = [ours, theirs].map((fields) => valueAt(fields, step) as JsonObject | undefined);
  return { ours: mine, theirs: others };
}

export function placeOfKey(map: Place, key: string): Place {
  return { field: joined(map.field, key), name: joined(map.name, key), ...below(map, `f:${key}`) };
}

const stepsBelow = ({ ours, theirs }: Place) => Object.keys({ ...ours, ...theirs });

/** Whether it is owned only as a whole, as an atomic map is. */
export const isOwnedWhole = (place: Place) =>
  (place.ours ?? place.theirs) !== undefined && stepsBelow(place).length === 0;

export const isOursAlone = ({ ours, theirs }: Place) => ours !== undefined && theirs === undefined;

/** A list whose items are owned one by one. */
interface MergedList {
  /** The fields that identify an item. There are none in a set, where the item is its own identity. */
  keys: string[];
  placeOf(item: unknown): Place;
}

/** `undefined` for a list that is replaced as a whole. */
export function mergedListAt(list: Place): MergedList | undefined {
  const items = stepsBelow(list)
    .filter((step) => /^[kv]:/.test(step))
    .map((step) => ({ step, identity: parseJson(step.slice(2)) }));
  if (items.length === 0) return undefined;
  const named = items.flatMap(({ identity }) => (isJsonObject(identity) ? Object.keys(identity) : []));
  const keys = [...new Set(named)].sort();
  const idOf = (item: unknown) => (keys.length > 0 ? keys.map((key) => valueAt(item, key)) : [item]).join();
  const steps = new Map(items.map(({ step, identity }) => [idOf(identity), step]));
  return {
    keys,
    placeOf: (item) => ({
      field: list.field,
      name: `${list.name}[${idOf(item)}]`,
      ...below(list, steps.get(idOf(item))),
    }),
  };
}
