// Which item of a member's list is which item of the template's.
import { isJsonObject, jsonEqual, valueAt } from "@fedkit/kube-client/offline";

/** A key that the template leaves out is defaulted by the server, though never to one of these. */
const neverDefaults: unknown[] = ["UDP", "SCTP"];

/** For each wanted item, the index of the present item with its keys, or -1. */
export function pairItems(wanted: readonly unknown[], present: readonly unknown[], keys: string[]): number[] {
  const taken = new Set<number>();
  function take(item: unknown, allowsDefaults: boolean): number {
    const hasKey = (other: unknown, key: string) => {
      const [given, found] = [valueAt(item, key), valueAt(other, key)];
      return given === undefined ? allowsDefaults && !neverDefaults.includes(found) : given === found;
    };
    const isSame = (other: unknown) =>
      keys.length > 0 ? keys.every((key) => hasKey(other, key)) : jsonEqual(item, other);
    const index = present.findIndex((other, at) => !taken.has(at) && isSame(other));
    taken.add(index);
    return index;
  }
  const exact = wanted.map((item) => take(item, false));
  return exact.map((index, at) => (index < 0 ? take(wanted[at], true) : index));
}

/** Whether `whole` has all of `part`. The rest may be defaults. */
function contains(whole: unknown, part: unknown): boolean {
  if (Array.isArray(part))
    return Array.isArray(whole) && part.every((item, index) => contains(whole[index], item));
  if (isJsonObject(part))
    return Object.entries(part).every(([key, each]) => contains(valueAt(whole, key), each));
  return part === null || jsonEqual(whole, part);
}

/** Whether `found` looks like `lost` with other keys. An item that is nothing but keys can only be told by its place. */
export function isRekeyed(lost: unknown, found: unknown, keys: string[], isInItsPlace: boolean): boolean {
  if (!isJsonObject(lost) || !isJsonObject(found)) return false;
  const others = (item: object) => Object.keys(item).filter((key) => !keys.includes(key));
  if (others(lost).length === 0) return isInItsPlace && others(found).length === 0;
  if (others(lost).includes("name")) return lost.name === found.name;
  return others(lost).every((key) => contains(found[key], lost[key]));
}
