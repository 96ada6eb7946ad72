// `planIntent`, with the cases in which it is safer to leave the copies as they are.
import { excessOf } from "@fedkit/kube-client/offline";
import { annotationOf } from "../api/annotations.js";
import { finalizers } from "../api/names.js";
import type { FederatedObject } from "../api/resources/federated.js";
import type { FederatedType } from "../api/resources/federated-type.js";
import { teamOf } from "../api/resources/team.js";
import { planIntent, type Intent } from "../placement/intent.js";
import { lacksItsPolicy } from "../safety/helm-slip.js";
import { guardFor } from "../safety/holds.js";
import { divisionOf, isAutoscalerType, scaleTargetOf } from "../scheduling/autoscaler.js";
import { budgetFor, budgetWarnings } from "./budgets.js";
import {
  namespaceFor,
  objectAt,
  type EnabledType,
  type FleetView,
  type NamespaceAbsence,
  type ObjectKey,
} from "./fleet-view.js";

/** The view will soon know more, so nothing should be stored or reported on this. */
export const pendingIntent = {
  goal: "blocked",
  problem: { reason: "Pending", message: "The host has yet to be read" },
} as const;

const blocked = (reason: string, message: string): Intent => ({
  goal: "blocked",
  problem: { reason, message },
});

/** What the object's own placement asks for. */
export function intentIn(
  { clusters, systemNamespace, settings: { scope, templateAnnotations, teams } }: FleetView,
  type: FederatedType,
  object: FederatedObject,
  namespace: FederatedObject | undefined,
): Intent {
  return planIntent({
    type,
    object,
    clusters,
    namespace,
    scope,
    systemNamespace,
    templateAnnotations,
    teams,
  });
}

/** Whether the object is an autoscaler that must not be sent yet, since each member would get the bounds for them all. */
function awaitsDivision(
  view: FleetView,
  { target }: FederatedType,
  object: FederatedObject,
): boolean | "pending" {
  const isUndivided = isAutoscalerType(target) && view.settings.scheduler.enabled && !divisionOf(object);
  const { kind, key } = (isUndivided ? scaleTargetOf(object) : undefined) ?? {};
  const preference = key === undefined ? undefined : view.preference(key);
  if (preference === "pending") return preference;
  if (preference && excessOf(preference)) return true;
  const isGoverned = ({ type, paths }: EnabledType) =>
    paths && type.target.kind === kind && type.federated.kind === preference?.spec?.targetKind;
  return preference !== undefined && view.types.some(isGoverned);
}

/** Present if nothing may be written for the object in any member, whatever it asks. */
export function writeBarrier(
  settings: FleetView["settings"],
  type: FederatedType,
  object: FederatedObject,
  namespace: FederatedObject | NamespaceAbsence | undefined,
): Intent | undefined {
  if (!settings.propagation)
    return blocked("PropagationDisabled", "The feature gate PushReconciler is off, so no member is changed");

  // The KubeFedConfig may have been lost or restored, and the team's objects would then be written with admin rights.
  const isMarked = typeof namespace === "object" && annotationOf(namespace, "team");
  if (isMarked && type.target.namespaced && !teamOf(object, settings.teams))
    return blocked(
      "TeamNotFound",
      "The namespace is marked as a team's, and the KubeFedConfig has no team for it",
    );
  return undefined;
}

export function safeIntentOf(view: FleetView, key: ObjectKey): Intent {
  const [{ settings }, { type }] = [view, key];
  const { scope } = settings;
  const [object, namespace, facts] = [objectAt(view, key), namespaceFor(view, key), view.facts(key)];
  const barrier = writeBarrier(settings, type, object, namespace);
  if (barrier) return barrier;

  const isGuarded = guardFor(object, settings) !== undefined;
  // A held FederatedNamespace stays terminating, and what is in it should be listed and approved along with it.
  const isGoing = ({ metadata }: FederatedObject) =>
    isGuarded && scope === "Cluster" && metadata.deletionTimestamp;
  const found = typeof namespace === "object" && !isGoing(namespace) ? namespace : undefined;
  const plan = () => intentIn(view, type, object, found);
  if (object.metadata.deletionTimestamp) {
    const intent = object.metadata.finalizers?.includes(finalizers.sync) ? plan() : undefined;
    // Nobody means the deletion of a CRD as "delete every workload". The guard asks, and without it the copies stay.
    const cascades = !facts.isCrdDeleted || (isGuarded && intent?.goal === "delete");
    return intent && cascades ? intent : { goal: "ignore", warnings: [] };
  }

  const excess = excessOf(object);
  if (excess) return blocked("TooLarge", excess);
  if (lacksItsPolicy(object, facts.neededPolicy))
    return blocked(
      "PolicyLeftOut",
      'Helm was given no policy this time, so copies are left as they are. Upgrade again with --policy. A policy of "rules: []" sends everything to every cluster',
    );
  const awaits = awaitsDivision(view, type, object);
  const budget = budgetFor(view, type, object);
  if (awaits === "pending" || budget === "pending") return pendingIntent;
  if (awaits)
    return blocked(
      "Scheduling",
      "The preference of its workload has not divided its bounds yet, or has another autoscaler",
    );
  if (!type.target.namespaced) return plan();
  const namespaceExcess = found && excessOf(found);
  if (namespaceExcess)
    return blocked("ComputePlacementFailed", `In the FederatedNamespace: ${namespaceExcess}`);
  if (namespace === "noCrd")
    return blocked(
      "ComputePlacementFailed",
      "The FederatedNamespace CRD is missing, so copies are left as they are",
    );

  const intent = plan();
  // It may be on its way, as when a backup is being restored. The guard holds these removals anyway.
  const mayReturn = namespace === "missing" && !isGuarded && view.holders(key).length > 0;
  if (mayReturn && intent.goal === "propagate" && intent.problem)
    return blocked(intent.problem.reason, `${intent.problem.message}, so copies are left as they are`);
  return budget && intent.goal === "propagate"
    ? { ...intent, warnings: [...intent.warnings, ...budgetWarnings(budget)] }
    : intent;
}
