import { randomUUID } from "node:crypto";
import { fleetApps, isSuspended, withAnnotations } from "@fedkit/federation-core/api";
import { InputError, keyOf, type Connectable } from "@fedkit/kube-client";
import { openApp } from "../host/apps.js";
import type { AdminResult } from "../host/changes.js";
import type { Move } from "../preview/choice-forecast.js";
import { forecastEdit } from "../preview/forecast.js";
import type { AppReport } from "../reports/app-report.js";
import { sendRequest, type RequestOptions } from "./requests.js";

export interface RebalanceResult extends AdminResult {
  /** Empty if the app is in the best clusters already. */
  moves: Move[];
}

/** Makes an app choose its clusters as if it were new. It resolves once the moves have begun. */
export async function rebalance(host: Connectable, options: RequestOptions): Promise<RebalanceResult> {
  const opened = await openApp(host, options);
  const { federation, app, subject } = opened;
  if (!app.spec?.placement)
    throw new InputError(`${subject} has no spec.placement, so it chooses no clusters.`);
  if (isSuspended(app)) throw new InputError(`${subject} is suspended, so it can't move. Resume it first.`);

  const request = randomUUID();
  const next = withAnnotations(app, { rebalance: request });
  const future = await forecastEdit(federation, { type: fleetApps, stored: app, next });
  const { moves, warnings = [] } = future.apps.get(keyOf(app.metadata)) ?? {};
  if (!moves)
    throw new InputError(`${warnings[0] ?? `${subject} has no objects to move.`} Nothing was changed.`);

  const isHeeded = (now: AppReport) => now.placement?.rebalanced === request;
  const annotationsFor = () => ({ rebalance: request });
  const { changes } = await sendRequest(opened, { annotationsFor, isHeeded, outlastsRollout: true }, options);
  return { changes, warnings, moves };
}
