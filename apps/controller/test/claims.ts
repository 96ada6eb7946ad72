import { planDesiredState } from "@fedkit/federation-core/view";
import { ClaimStore } from "../src/fleet/claim-store.js";
import { key } from "./memory-fleet.js";

/** Stands in for the claim loop: claims the object as it is now. The clusters in `unchanged` keep their goals. */
export function manualClaims({ parts, members, objects, federatedNamespaces, context, clock }) {
  const claims = new ClaimStore();
  let lastId = 0;
  async function claim({ unchanged = [], priority = "normal" } = {}) {
    const [object, previous] = [objects.objects.get(key), claims.get(key)];
    const desired = planDesiredState({
      object,
      type: parts.caches.type,
      clusters: members.clusters,
      holders: previous?.holders ?? [],
      namespace: federatedNamespaces.objects.get("shop/shop"),
      settings: context.settings.current,
    });
    const holders = [...desired.copies.keys()];
    const goalIds = new Map(
      holders.map((name) => [name, unchanged.includes(name) ? previous.goalIds.get(name) : ++lastId]),
    );
    claims.set(key, { object, desired, holders, goalIds, joins: members.joins, facts: {} }, priority);
    await clock.settle();
  }
  return { claims, claim };
}
