// Which leftovers make a member refuse an update. No schema says which fields exclude each other, so the member is asked.
import { jsonEqual } from "@fedkit/kube-client/offline";
import { itemsAt, textAt } from "../../api/fields.js";
import type { Leftover } from "./merge.js";

/** The fields that a refusal's `details` name, without indexes. A rule for a whole object names "". */
export function refusedFields(details: unknown): string[] {
  return itemsAt(details, "causes").map((cause) => textAt(cause, "field").replace(/\[[^\]]*]|^<nil>$/g, ""));
}

/** A server does not always spell a field as the object does. */
const isWithin = (field: string, outer: string) =>
  outer === "" || `${field}.`.toLowerCase().startsWith(`${outer}.`.toLowerCase());

/** A refusal names the leftover itself, or its neighbour, or something that holds them both. */
function mayCause({ field, parent, isBesideChange }: Leftover, refused: string): boolean {
  const isItem = field === parent;
  if (!isItem && isWithin(refused, field)) return true;
  const holder = isItem && isWithin(refused, parent) ? parent : refused.replace(/\.?[^.]*$/, "");
  return isBesideChange && (isWithin(parent, refused) || holder.toLowerCase() === parent.toLowerCase());
}

/** Tries the update without those leftovers. It resolves with the fields that are refused, or `undefined` if none is. */
type Trial = (without: readonly Leftover[]) => Promise<string[] | undefined>;

/** The leftovers that have to go, and no others. `undefined` if the update is refused for another reason. */
export async function findObstacles(
  leftovers: readonly Leftover[],
  refused: readonly string[],
  trial: Trial,
): Promise<Leftover[] | undefined> {
  const suspects = leftovers.filter((each) => refused.some((field) => mayCause(each, field)));
  if (suspects.length === 0) return undefined;
  const refusedStill = await trial(suspects);
  if (refusedStill) {
    // The refusal is new if one of the suspects can't go, as an immutable field can't.
    const tries = jsonEqual(refusedStill, refused) || suspects.length === 1 ? [] : suspects;
    for (const suspect of tries) if (!(await trial([suspect]))) return [suspect];
    return undefined;
  }
  let needed = suspects;
  for (const suspect of suspects) {
    const fewer = needed.filter((each) => each !== suspect);
    if (fewer.length > 0 && !(await trial(fewer))) needed = fewer;
  }
  return needed;
}
