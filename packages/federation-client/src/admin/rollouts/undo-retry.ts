import { haveSameOrigin } from "@fedkit/federation-core/apps";
import { InputError, type Connectable } from "@fedkit/kube-client";
import { waitFor } from "@fedkit/wait-utils";
import { unlessForbidden } from "../../client/requests/forbidden.js";
import { readApp } from "../host/apps.js";
import type { AppReport } from "../reports/app-report.js";
import { readChanges, type RevisionChange } from "./revision-diff.js";
import { openRollout, sendRequest, type RequestOptions, type RequestResult } from "./requests.js";

/** An unfinished rollout goes back to the last good revision, and a complete one to the one before it. */
function revisionBefore({ revision, lastGoodRevision, history = [] }: AppReport): number | undefined {
  if (lastGoodRevision !== revision) return lastGoodRevision;
  const earlier = history.filter(
    (item) => item.wasGood && item.revision !== revision && item.result !== "Undone",
  );
  return earlier.at(-1)?.revision;
}

/** Pins every cluster to an earlier revision at once. The objects' specs stay, so the app is not ready until they agree. */
export async function undoRollout(
  host: Connectable,
  options: RequestOptions & { toRevision?: number | undefined },
): Promise<RequestResult & { reverts: RevisionChange[] }> {
  const { timeoutMs = 30_000, signal } = options;
  // What has just been applied is what is to be undone, and not the release before it.
  const opened = await waitFor(
    () => openRollout(host, options),
    ({ report }) => report.reason !== "AwaitingRevision",
    { description: "the app's edits to become a revision", intervalMs: 200, timeoutMs, signal },
  );
  const { federation, subject, report } = opened;
  const revision = options.toRevision ?? revisionBefore(report);
  const good = report.history?.filter(({ wasGood }) => wasGood).map((item) => item.revision) ?? [];
  if (revision === undefined) throw new InputError(`${subject} has no earlier revision to go back to.`);
  if (!good.includes(revision))
    throw new InputError(
      `${subject} keeps no revision ${revision} that has been through every stage. Choose one of: ${good.join(", ")}.`,
    );
  // Once a restart is given up, the objects are the earlier revision again.
  const latest = haveSameOrigin(report.history ?? [], revision, report.revision) ? revision : report.revision;
  const isThere =
    ["RolledBack", "Complete"].includes(report.phase ?? "") &&
    report.lastGoodRevision === revision &&
    report.revision === latest;
  const older = options.toRevision
    ? []
    : good.filter((each) => each !== revision && each !== report.revision);
  const warnings =
    older.length > 0 ? [`To go back further, pass --to-revision with one of: ${older.join(", ")}.`] : [];
  if (isThere) return { changes: [], warnings, revision, reverts: [] };
  const running = report.clusters?.flatMap((each) => [each.revision, each.pinnedRevision ?? []].flat()) ?? [];
  const from = [...new Set(running)].filter((each) => each !== revision);
  const read = await unlessForbidden(readChanges(opened, { from, to: revision, isUndo: true }));
  const isEmptied = report.history?.some((item) => item.revision === report.revision && item.objects === 0);
  if (isEmptied && read?.every(({ action }) => action === "keep"))
    throw new InputError(
      `${subject} has nothing to take back, since its objects have left it. "fedkit rollout undo" works on the app that their label fedkit.io/app names now.`,
    );
  const result = await sendRequest(
    opened,
    {
      annotationsFor: () => ({ undo: [`${report.rollout}/${revision}`] }),
      isHeeded: (now) =>
        now.rollout !== report.rollout && now.revision === latest && now.lastGoodRevision === revision,
    },
    options,
  );
  if (read) return { ...result, revision, reverts: read };
  // Status names the objects, for a user who may not read the revisions.
  const { status } = options.dryRun ? { status: undefined } : await readApp(federation, options);
  if (!status)
    result.warnings.push("You may not read the app's revisions, so a dry run can't list what would change.");
  else if (!status.changes && from.length > 0)
    result.warnings.push("You may not read the app's revisions, so what changes can't be listed.");
  const reverts = status?.changes?.map((change) => ({ ...change, diff: [] }) as RevisionChange) ?? [];
  return { ...result, revision, reverts };
}

/** Starts a rollout that has failed or was undone again, from its first stage. */
export async function retryRollout(host: Connectable, options: RequestOptions): Promise<RequestResult> {
  const opened = await openRollout(host, options);
  const { rollout, revision, phase = "", reason } = opened.report;
  if (phase !== "Failed" && phase !== "RolledBack" && reason !== "RollingBack")
    throw new InputError(`${opened.subject} is ${phase}, so there is nothing to try again.`);
  const request = {
    annotationsFor: () => ({ retry: [rollout] }),
    isHeeded: (now: AppReport) => now.rollout !== rollout,
  };
  const result = await sendRequest(opened, request, options);
  const { status } = reason === "RecordLost" ? await readApp(opened.federation, options) : opened.app;
  return { ...result, revision: status?.revision ?? revision };
}
