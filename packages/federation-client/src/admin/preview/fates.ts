import { locateCopies } from "@fedkit/federation-core/render";
import { containmentOf, fateKeyOf, stopOf, type Fate, type Fates } from "@fedkit/federation-core/safety";
import type { Affected, Forecast } from "./forecast.js";

/** What will become of the copies inside a Namespace or a CRD. `undefined` for any other kind. */
export function fatesIn(future: Forecast, container: Affected, cluster: string): Fates | undefined {
  const contains = containmentOf(container.type.target, container.ref.name);
  if (!contains) return undefined;
  const fates = new Map<string, Fate>();
  for (const affected of future.affected) {
    const { type, object, ref } = affected;
    const desired =
      contains(type.target, ref.namespace) && future.desiredStateOf(affected).copies.get(cluster);
    if (!desired) continue;
    const key = fateKeyOf(type.target.kind, locateCopies(type, object));
    if (desired.suspension) fates.set(key, "suspended");
    else if (desired.goal === "absent" && !desired.orphan && !stopOf(desired)) fates.set(key, "gone");
  }
  return fates;
}
