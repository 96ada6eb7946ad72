// `planIntent`, with the cases in which it is safer to leave the copies as they are.
import { excessOf } from "@fedkit/kube-client/offline";
import { annotationOf } from "../api/annotations.js";
import { finalizers } from "../api/names.js";
import type { FederatedObject } from "../api/resources/federated.js";
import type { FederatedType } from "../api/resources/federated-type.js";
import type { JoinedCluster } from "../api/resources/joined-cluster.js";
import type { Settings } from "../api/resources/settings.js";
import { teamOf } from "../api/resources/team.js";
import { planIntent, type Intent } from "../placement/intent.js";
import type { Circumstances } from "../safety/causes.js";
import { lacksItsPolicy } from "../safety/helm-slip.js";
import { guardFor } from "../safety/holds.js";

/** Why there is no FederatedNamespace. Only one that was seen to be "deleted" costs its objects their copies. */
export type NamespaceAbsence = "deleted" | "missing" | "noCrd";

export interface SafeIntentInput extends Circumstances {
  type: FederatedType;
  object: FederatedObject;
  /** Every joined cluster, ready or not. */
  clusters: readonly JoinedCluster[];
  /** The clusters that may hold a copy now. No other is ever asked to remove one. */
  holders: readonly string[];
  /** The FederatedNamespace of the object's namespace. Default "missing". */
  namespace?: FederatedObject | NamespaceAbsence | undefined;
  /** For a new object: whether a deleted one of its name had a Helm policy, and has left copies. */
  neededPolicy?: boolean | undefined;
  /** For an autoscaler: whether a preference governs its workload, and has yet to divide its bounds. */
  awaitsDivision?: boolean | undefined;
  settings: Pick<
    Settings,
    "scope" | "propagation" | "adoptResources" | "templateAnnotations" | "deletionGuard" | "teams"
  >;
  systemNamespace: string;
}

const blocked = (reason: string, message: string): Intent => ({
  goal: "blocked",
  problem: { reason, message },
});

export function intentOf(input: SafeIntentInput): Intent {
  const { type, object, clusters, settings, systemNamespace, namespace = "missing" } = input;
  const { scope, templateAnnotations, teams } = settings;
  if (!settings.propagation)
    return blocked("PropagationDisabled", "The feature gate PushReconciler is off, so no member is changed");

  // The KubeFedConfig may have been lost or restored, and the team's objects would then be written with admin rights.
  const isMarked = typeof namespace === "object" && annotationOf(namespace, "team");
  if (isMarked && type.target.namespaced && !teamOf(object, teams))
    return blocked(
      "TeamNotFound",
      "The namespace is marked as a team's, and the KubeFedConfig has no team for it",
    );

  const isGuarded = guardFor(object, settings) !== undefined;
  // A held FederatedNamespace stays terminating, and what is in it should be listed and approved along with it.
  const isGoing = ({ metadata }: FederatedObject) =>
    isGuarded && scope === "Cluster" && metadata.deletionTimestamp;
  const found = typeof namespace === "object" && !isGoing(namespace) ? namespace : undefined;
  const plan = () =>
    planIntent({
      type,
      object,
      clusters,
      namespace: found,
      scope,
      systemNamespace,
      templateAnnotations,
      teams,
    });
  if (object.metadata.deletionTimestamp) {
    const intent = object.metadata.finalizers?.includes(finalizers.sync) ? plan() : undefined;
    // Nobody means the deletion of a CRD as "delete every workload". The guard asks, and without it the copies stay.
    const cascades = !input.isCrdDeleted || (isGuarded && intent?.goal === "delete");
    return intent && cascades ? intent : { goal: "ignore", warnings: [] };
  }

  const excess = excessOf(object);
  if (excess) return blocked("TooLarge", excess);
  if (lacksItsPolicy(object, input.neededPolicy))
    return blocked(
      "PolicyLeftOut",
      'Helm was given no policy this time, so copies are left as they are. Upgrade again with --policy. A policy of "rules: []" sends everything to every cluster',
    );
  if (input.awaitsDivision)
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
  const mayReturn = namespace === "missing" && input.holders.length > 0 && !isGuarded;
  if (mayReturn && intent.goal === "propagate" && intent.problem)
    return blocked(intent.problem.reason, `${intent.problem.message}, so copies are left as they are`);
  return intent;
}
