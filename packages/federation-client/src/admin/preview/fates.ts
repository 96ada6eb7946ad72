import { locateCopies } from "@fedkit/federation-core/render";
import { containmentOf, fateKeyOf, stopOf, type Fate, type Fates } from "@fedkit/federation-core/safety";
import type { Affected } from "./affected.js";
import type { Forecast } from "./forecast.js";

/** What will become of the copies inside a Namespace or a CRD. `undefined` for any other kind. */
export async function fatesIn(
  future: Forecast,
  container: Affected,
  cluster: string,
  hasCopy: (affected: Affected) => Promise<boolean>,
): Promise<Fates | undefined> {
  const contains = containmentOf(container.type.target, container.ref.name);
  if (!contains) return undefined;
  const fates = new Map<string, Fate>();
  const inside = future.affected.filter(({ type, ref }) => contains(type.target, ref.namespace));
  for (const affected of inside) {
    const desired = future.desiredStateOf(affected).copies.get(cluster);
    const key = fateKeyOf(affected.type.target.kind, locateCopies(affected.type, affected.object));
    if (desired?.suspension && (await hasCopy(affected))) fates.set(key, "suspended");
    else if (desired?.goal === "absent" && !desired.orphan && !stopOf(desired)) fates.set(key, "gone");
  }
  return fates;
}
