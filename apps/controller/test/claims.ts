import { planDesiredState, withObject } from "@fedkit/federation-core/view";
import { ClaimStore } from "../src/fleet/claim-store.js";
import { key } from "./memory-fleet.js";

/** Stands in for the claim loop: claims the object as it is now. The clusters in `unchanged` keep their goals. */
export function manualClaims(fleet) {
  const claims = new ClaimStore();
  const { members, objects, clock } = fleet;
  let lastId = 0;
  async function claim({ unchanged = [], priority = "normal" } = {}) {
    const [object, previous] = [objects.objects.get(key), claims.get(key)];
    const desired = desiredStateIn(fleet, previous?.holders ?? []);
    const holders = [...desired.copies.keys()];
    const goalIds = new Map(
      holders.map((name) => [name, unchanged.includes(name) ? previous.goalIds.get(name) : ++lastId]),
    );
    claims.set(key, { object, desired, holders, goalIds, joins: members.joins, facts: {} }, priority);
    await clock.settle();
  }
  return { claims, claim };
}

/** What the object should become, going by the host's own objects and not by any cache. */
export function desiredStateIn(
  { parts, objects, federatedNamespaces },
  holders,
  clusters = parts.view.clusters,
) {
  const at = { type: parts.caches.type, key };
  const view = withObject(parts.view, at, objects.objects.get(key));
  const namespace = () => federatedNamespaces.objects.get("shop/shop");
  return planDesiredState({ ...view, clusters, namespace, holders: () => holders, facts: () => ({}) }, at);
}
