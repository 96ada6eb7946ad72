// A report that nobody vouches for says neither that all is well nor that something has failed.
import type { Doubt } from "../../client/freshness/doubts.js";
import type { AppReport } from "./app-report.js";
import { unreported, type ClusterReport, type ObjectReport, type PlacementReport } from "./object-report.js";

interface Verdict {
  ready?: boolean | undefined;
  failed?: boolean | undefined;
  message?: string | undefined;
}

/** What replaces a verdict. A passing doubt adds nothing to a report that says "not yet" by itself. */
export function inDoubt({ ready, failed, message }: Verdict, doubt: Doubt | undefined) {
  if (!doubt || !(ready || failed || doubt.isLasting)) return undefined;
  const last = !ready && message && message !== unreported.message ? `. Last report: ${message}` : "";
  return { ready: false, failed: undefined, reason: doubt.reason, message: doubt.message + last };
}

function doubtedCopy(placement: PlacementReport, doubt: Doubt): PlacementReport {
  const { reason: state, ...verdict } = (placement.state && inDoubt(placement, doubt)) || {};
  return state ? { ...placement, ...verdict, state } : placement;
}

export function doubtedObject(report: ObjectReport, doubt: Doubt | undefined): ObjectReport {
  if (!doubt) return report;
  const clusters = report.clusters?.map((each) => doubtedCopy(each, doubt));
  return { ...report, ...inDoubt(report, doubt), ...(clusters && { clusters }) };
}

export function doubtedApp(report: AppReport, doubt: Doubt | undefined): AppReport {
  return { ...report, ...inDoubt(report, doubt), failed: report.failed && !doubt };
}

export function doubtedCluster(report: ClusterReport, doubt: Doubt | undefined): ClusterReport {
  return doubt && report.ready ? { ...report, ready: false, unknown: true, message: doubt.message } : report;
}
