import { fleetApps, kubefedTypes, listSome } from "@fedkit/federation-core/api";
import { builtInTypes, keyOf, type Connectable } from "@fedkit/kube-client";
import { AdminClient } from "../host/admin-client.js";
import type { AdminResult, Change } from "../host/changes.js";
import { isOfType, type Edit } from "../host/edit.js";
import type { WaitingOptions } from "../host/follow-report.js";
import { checkRemarks, type Remarks } from "../host/signing.js";
import { inputShape } from "../inputs/input.js";
import { sweepValues } from "../host/stored-values.js";
import { gateWarnings } from "../preview/gate-warnings.js";
import type { RolloutPreview } from "../preview/app-forecast.js";
import type { CopyRef } from "../preview/copy-change.js";
import { forecast, type Forecast } from "../preview/forecast.js";
import { previewMembers, previewRollouts, suspensionWarnings, type ClusterPlan } from "../preview/preview.js";
import { storeApprovals } from "../safety/approvals.js";
import { waitForRecordedRemovals } from "../safety/hold-records.js";
import { enable } from "../setup/enable.js";
import { deferringRevisions, heldSettingsWarnings } from "./app-writes.js";
import { concernsAbout } from "./concerns.js";
import { reviewDeletions } from "./deletions.js";
import { prepareProposal, type Proposal, type RolloutOptions } from "./edits/proposal.js";
import { checkWithHost } from "./host-check.js";
import { storeCrd } from "./host-crds.js";
import { writeEdits, type WritingOptions, type Written } from "./host-writes.js";
import { checkCoverage } from "./input-coverage.js";
import { idleSelectors } from "./override-check.js";
import { restoreLookupCopies } from "./lookup-copies.js";
import { passReview, type Refusal, type Review, type ReviewOptions } from "./review.js";
import { agreementsFor, changesIn, takeoversIn, withAgreements } from "./takeovers.js";
import { waitForEdits } from "./wait.js";

export interface ApplyOptions extends RolloutOptions, ReviewOptions, WritingOptions, Remarks {}

export interface ApplyResult extends AdminResult {
  /** What was stored although a member refuses it, which only `review` can allow. */
  refusals: Refusal[];
  /** The members' own objects that are taken over with `adopt`, and otherwise wait for it. */
  takeovers: Review["takeovers"];
  /** The copies that the members don't have yet, as far as they could be asked. */
  newCopies: CopyRef[];
  unchecked: Review["unchecked"];
  /** The apps that the input concerns. */
  rollouts: RolloutPreview[];
  /** Resolves once what was applied is ready and what was pruned is gone. It rejects if that is replaced first. */
  waitUntilReady(options?: WaitingOptions): Promise<void>;
}

function reviewOf(
  future: Proposal & Forecast,
  removals: Pick<Review, "deletions" | "warnings">,
  { clusters, warnings }: { clusters: ClusterPlan[]; warnings: string[] },
): Review {
  const changes = changesIn(clusters);
  const unaskedFor = new Map<string, string[]>();
  for (const { name, unknown, changes } of clusters)
    if (unknown && changes.length > 0) unaskedFor.set(unknown, [...(unaskedFor.get(unknown) ?? []), name]);
  const unasked = [...unaskedFor].map(([why, names]) =>
    names.length > 1
      ? `Clusters ${listSome(names)} could not be asked what they would refuse: ${why}`
      : `Cluster ${names.join()} could not be asked what it would refuse: ${why}`,
  );
  const remarks = changes.flatMap((change) => {
    const copy = `${change.kind} ${keyOf(change)} in ${change.cluster}`;
    if (change.action === "recreate") return `${copy} will be deleted and made again.`;
    if (change.action === "hold")
      return `${copy} has to be made again, which waits for "fedkit removals approve".`;
    return change.action === "fail" && change.isOnHold
      ? `${copy} can't be written yet: ${change.message ?? ""}.`
      : [];
  });
  return {
    refusals: changes
      .filter(({ action, isOnHold }) => action === "fail" && !isOnHold)
      .map(({ cluster, kind, namespace, name, message }) => ({ cluster, kind, namespace, name, message })),
    takeovers: takeoversIn(clusters),
    deletions: removals.deletions,
    concerns: concernsAbout(future),
    unchecked: [
      ...new Set(changes.flatMap((change) => (change.isUnchecked ? `${change.kind} ${keyOf(change)}` : []))),
    ],
    warnings: [
      ...future.warnings,
      ...warnings,
      ...unasked,
      ...remarks,
      ...removals.warnings,
      ...suspensionWarnings(future),
      ...gateWarnings(future),
    ],
  };
}

async function prepareTypes({ federation, catalog, crds }: Proposal, options: ApplyOptions) {
  const changes: Change[] = [];
  for (const crd of crds) changes.push(await storeCrd(federation, crd, options));
  for (const { name, target, federated } of [...catalog.missing.values(), ...catalog.retargeted]) {
    const { group: federatedGroup, version: federatedVersion } = federated;
    const choice = { name, targetVersion: target.version, federatedGroup, federatedVersion };
    changes.push(...(await enable(federation.host, choice, options)).changes);
  }
  return changes;
}

/** Definitions, apps, preferences and autoscalers precede their objects, and nothing is pruned until all else is stored. */
function phaseOf(edit: Edit): number {
  // A pruned app goes last, once its pruned objects have been handed over.
  if (!edit.next) return isOfType(fleetApps)(edit) ? 5 : 4;
  if (isOfType(builtInTypes.namespaces)(edit)) return -2;
  // A proxy's password, which its KubeFedCluster needs at once, or a chart's values.
  if (isOfType(builtInTypes.secrets)(edit)) return -1;
  if (edit.type.group === kubefedTypes.clusters.group) return 0;
  if (edit.type.kind === "FederatedHorizontalPodAutoscaler") return 2;
  return /^(FleetApp|ReplicaSchedulingPreference|Federated(Namespace|CustomResourceDefinition))$/.test(
    edit.type.kind,
  )
    ? 1
    : 3;
}

/**
 * Federates manifests and stores them on the host, enabling their types. Nothing is written until the host and the
 * members have checked it all. By default a member's refusal ends it with a `RefusalError`.
 */
export async function apply(host: Connectable, options: ApplyOptions): Promise<ApplyResult> {
  const federation = new AdminClient(host, options, {
    ...inputShape,
    "prune?": "boolean",
    "adopt?": "boolean",
  });
  const remarks = checkRemarks(options);
  const proposal = await prepareProposal(federation, options);
  const preparations = await checkWithHost(proposal);
  const future = await forecast(proposal);
  future.warnings.push(...checkCoverage(future), ...idleSelectors(future), ...heldSettingsWarnings(future));
  const removals = await reviewDeletions(future);
  const members = await previewMembers(future, { changedOnly: true });
  const review = reviewOf(future, removals, members);
  await passReview(review, options);

  const changes = options.dryRun ? preparations : await prepareTypes(proposal, options);
  if (options.prepareOnly) changes.push(...(await restoreLookupCopies(proposal, options)));
  for (const change of changes) options.onChange?.(change);
  const edits = options.adopt
    ? withAgreements(proposal.edits, agreementsFor(future, members.clusters))
    : proposal.edits;
  const written: Written = new Map();
  const unsigned = await deferringRevisions(future, remarks, async () => {
    for (const phase of [-2, -1, 0, 1, 2, 3, 4, 5]) {
      const batch = edits.filter((edit) => phaseOf(edit) === phase);
      changes.push(...(await writeEdits(federation, batch, options, written)));
    }
  });
  await storeApprovals(federation, removals.approvals);
  if (!options.dryRun) await sweepValues(federation, edits);
  return {
    changes,
    warnings: [...review.warnings, ...review.concerns.map(({ message }) => message), ...unsigned],
    refusals: review.refusals,
    takeovers: review.takeovers,
    newCopies: changesIn(members.clusters).flatMap(({ action, cluster, kind, namespace, name }) =>
      action === "create" ? { cluster, kind, namespace, name } : [],
    ),
    unchecked: review.unchecked,
    rollouts: previewRollouts(future),
    async waitUntilReady(waiting) {
      await waitForEdits(future, { signal: options.signal, ...waiting }, written);
      await waitForRecordedRemovals(federation, removals.approvals, { signal: options.signal, ...waiting });
    },
  };
}
