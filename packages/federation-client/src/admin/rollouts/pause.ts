import { annotationOf, isSuspended } from "@fedkit/federation-core/api";
import { InputError, type Connectable } from "@fedkit/kube-client";
import { openApp } from "../host/apps.js";
import type { AdminResult } from "../host/changes.js";
import type { AppReport } from "../reports/app-report.js";
import { sendRequest, type RequestOptions } from "./requests.js";

const setting = (paused: boolean) => ({
  annotationsFor: () => ({ paused }),
  isHeeded: (now: AppReport) => (now.paused ?? false) === paused,
  outlastsRollout: true,
});

/**
 * Keeps any further cluster from starting to update, to this revision or a later one. Repairs, scaling, failover and
 * going back go on. It resolves once the controller has confirmed the pause.
 */
export async function pauseRollout(host: Connectable, options: RequestOptions): Promise<AdminResult> {
  return sendRequest(await openApp(host, options), setting(true), options);
}

/** Ends a pause. It does not end a suspension. */
export async function resumeRollout(host: Connectable, options: RequestOptions): Promise<AdminResult> {
  const opened = await openApp(host, options);
  const { app, subject, federation } = opened;
  if (annotationOf(app, "paused")) return sendRequest(opened, setting(false), options);
  const { name, namespace = "" } = app.metadata;
  const command = (verb: string) => `"fedkit ${verb} ${name} -n ${namespace}"`;
  if (isSuspended(app))
    throw new InputError(`${subject} is not paused, but suspended. End that with ${command("resume app")}.`);
  if (app.status?.phase === "Failed" && app.status.revision !== app.status.lastGoodRevision)
    throw new InputError(
      `${subject} is not paused by a person. Its rollout has stopped at a failure. Try it again with ${command("rollout retry")}, or go back with ${command("rollout undo")}.`,
    );
  return federation.changes.result;
}
