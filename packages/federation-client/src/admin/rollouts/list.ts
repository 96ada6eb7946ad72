import { fleetApps } from "@fedkit/federation-core/api";
import { keyOf, type Connectable } from "@fedkit/kube-client";
import { Witness } from "../../client/freshness/witness.js";
import { AdminClient } from "../host/admin-client.js";
import type { AdminOptions } from "../host/changes.js";
import { reportOnApp, type AppReport } from "../reports/app-report.js";
import { doubtedApp } from "../reports/doubted.js";

export interface RolloutListQuery extends AdminOptions {
  /** Default: every namespace. */
  namespace?: string | undefined;
}

export interface RolloutList {
  /** By namespace and name. `stage` is the one that an unfinished rollout has come to, or has failed in. */
  apps: (AppReport & { stage?: string | undefined })[];
  warnings: string[];
}

function stageOf({ stages = [] }: AppReport): string | undefined {
  return stages.find(({ state }) => state !== "Passed" && state !== "Skipped")?.name;
}

/** Where each app's rollout stands. None is ready or failed unless a controller vouches for that. */
export async function listRollouts(host: Connectable, query: RolloutListQuery = {}): Promise<RolloutList> {
  const federation = new AdminClient(host, query);
  const { namespace, signal } = query;
  return Witness.once(
    federation,
    async (doubtOf) => {
      const stored = await federation.apps.list({ namespace, signal });
      const apps = stored
        .map((app) => doubtedApp(reportOnApp(app), doubtOf({ type: fleetApps, uid: app.metadata.uid })))
        .map((report) => ({ ...report, stage: stageOf(report) }))
        .sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
      const doubt = doubtOf();
      return { apps, warnings: doubt ? [`${doubt.message}, so this may be out of date.`] : [] };
    },
    query,
  );
}
