import { randomUUID } from "node:crypto";
import { fleetApps, isSuspended, withAnnotations } from "@fedkit/federation-core/api";
import { InputError, keyOf, type Connectable } from "@fedkit/kube-client";
import { AdminClient } from "../host/admin-client.js";
import { readApp } from "../host/apps.js";
import type { AdminResult } from "../host/changes.js";
import { readHost } from "../host/host.js";
import type { Move } from "../preview/choice-forecast.js";
import { forecast } from "../preview/forecast.js";
import { sendRequest, type RequestOptions } from "./requests.js";

export interface RebalanceResult extends AdminResult {
  /** Empty if the app is in the best clusters already. */
  moves: Move[];
}

/** Makes an app choose its clusters as if it were new. It resolves once the moves have begun. */
export async function rebalance(host: Connectable, options: RequestOptions): Promise<RebalanceResult> {
  const federation = new AdminClient(host, options);
  const app = await readApp(federation, options);
  const { namespace, name } = app.metadata;
  const subject = `App ${keyOf(app.metadata)}`;
  if (!app.spec?.placement)
    throw new InputError(`${subject} has no spec.placement, so it chooses no clusters.`);
  if (isSuspended(app)) throw new InputError(`${subject} is suspended, so it can't move. Resume it first.`);

  const request = randomUUID();
  const next = withAnnotations(app, { rebalance: request });
  const edits = [{ type: fleetApps, ref: { namespace, name }, stored: app, next }];
  const future = await forecast({ ...(await readHost(federation)), edits }, options);
  const { moves, warnings = [] } = future.apps.get(keyOf(app.metadata)) ?? {};
  if (!moves)
    throw new InputError(`${warnings[0] ?? `${subject} has no objects to move.`} Nothing was changed.`);

  const { changes } = await sendRequest(
    { federation, app, subject },
    {
      annotationsFor: () => ({ rebalance: request }),
      isHeeded: (now) => now.placement?.rebalanced === request,
      outlastsRollout: true,
    },
    options,
  );
  return { changes, warnings, moves };
}
