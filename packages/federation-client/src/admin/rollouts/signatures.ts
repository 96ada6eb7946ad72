// The requests that are a signature and nothing else, so that none of them can be made without a name.
import { InputError, type Connectable } from "@fedkit/kube-client";
import { openApp } from "../host/apps.js";
import type { AdminResult } from "../host/changes.js";
import { reportOnApp, type AppReport } from "../reports/app-report.js";
import { checkUnedited, openRollout, sendRequest, signing, type RequestOptions } from "./requests.js";

export interface SignResult extends AdminResult {
  /** Present if the user is now an author of this revision. */
  revision?: number | undefined;
  /** The objects that this revision changes. */
  objects: NonNullable<AppReport["changes"]>;
  /** Whether the user is now an author of the held settings. */
  settings: boolean;
}

/**
 * Makes the user the author of those pending changes whose author is unknown, so that someone else can give an
 * independent approval. The history goes on showing the edit itself as unknown.
 */
export async function signRollout(
  host: Connectable,
  options: RequestOptions & { revision?: number | undefined },
): Promise<SignResult> {
  const opened = await openRollout(host, options);
  checkUnedited(opened, options.revision, "signed");
  const { rollout, revision, review, heldSettings, changes = [] } = opened.report;
  const lack = [review, heldSettings].find((each) => each?.reason === "PolicyMissing");
  if (lack) throw new InputError(`${lack.message ?? ""}. Nothing was signed.`);
  const [ofRevision, settings] = [
    review?.reason === "AuthorUnknown",
    heldSettings?.reason === "AuthorUnknown",
  ];
  const ids = [...(ofRevision ? [rollout] : []), ...(settings && heldSettings ? [heldSettings.id] : [])];
  if (ids.length === 0)
    throw new InputError(
      `${opened.subject} has no change that waits for an author's name. Nothing was signed.`,
    );
  const result = await sendRequest(opened, signing(opened.report, "sign", ids), options);
  return {
    ...result,
    revision: ofRevision ? revision : undefined,
    objects: ofRevision ? changes : [],
    settings,
  };
}

/** Puts the app's own rollout settings in force, although they are weaker. `id` is `heldSettings.id` in its status. */
export async function approveSettings(
  host: Connectable,
  options: RequestOptions & { id: string },
): Promise<AdminResult & { weakenings: string[] }> {
  const opened = await openApp(host, options);
  const report = reportOnApp(opened.app);
  const { heldSettings: held } = report;
  if (!held) throw new InputError(`${opened.subject} has no settings that wait for an approval.`);
  if (held.id !== options.id)
    throw new InputError(
      `The held settings have the ID ${held.id}, not ${options.id}. Nothing was approved. "fedkit rollout status" shows them.`,
    );
  const request = { ...signing(report, "approved", [held.id]), review: held, outlastsRollout: true };
  return { ...(await sendRequest(opened, request, options)), weakenings: held.changes };
}
