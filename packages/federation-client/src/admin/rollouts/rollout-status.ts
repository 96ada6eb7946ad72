import { fleetApps, type FleetApp } from "@fedkit/federation-core/api";
import { keyOf, type Connectable, type Stored } from "@fedkit/kube-client";
import { Witness, type DoubtOf } from "../../client/freshness/witness.js";
import { AdminClient } from "../host/admin-client.js";
import { appNotFound, openApp, readApp, type AppQuery } from "../host/apps.js";
import { followReport } from "../host/follow-report.js";
import { readingController, watchingLister, type Lister } from "../host/lister.js";
import { isBetweenRevisions, reportOnApp, type AppReport } from "../reports/app-report.js";
import { doubtedApp } from "../reports/doubted.js";

function vouchedFor(app: Stored<FleetApp>, doubtOf: DoubtOf): AppReport {
  return doubtedApp(reportOnApp(app), doubtOf({ type: fleetApps, uid: app.metadata.uid }));
}

/** Where an app's rollout stands, with its history. It is neither ready nor failed unless a controller vouches for that. */
export async function rolloutStatus(host: Connectable, query: AppQuery): Promise<AppReport> {
  const federation = new AdminClient(host, query, { name: "string" });
  return Witness.once(
    federation,
    async (doubtOf) => vouchedFor(await readApp(federation, query), doubtOf),
    query,
  );
}

/**
 * A report at once, and another after each change. While the host is away, the last one gets a warning and is not ready.
 * If a newer revision replaces one that was on its way, one report says so as a failure, and the next is about the new one.
 */
export async function* watchRollout(host: Connectable, query: AppQuery): AsyncGenerator<AppReport> {
  const { federation, app } = await openApp(host, query);
  const { namespace, name } = app.metadata;
  /** The last report on a revision that was on its way. */
  let followed: AppReport | undefined;
  async function look(list: Lister, doubtOf: DoubtOf): Promise<AppReport> {
    const [latest] = await list(federation.apps, { namespace, fieldSelector: `metadata.name=${name}` });
    if (!latest) throw appNotFound(keyOf(app.metadata));
    const report = reportOnApp(latest);
    if (followed?.revision && report.revision && report.revision !== followed.revision) {
      const message = `Revision ${followed.revision} was replaced by revision ${report.revision}`;
      return { ...followed, failed: true, reason: "Replaced", message };
    }
    const isCurrent = !doubtOf({ type: fleetApps, uid: latest.metadata.uid });
    if (
      isCurrent &&
      latest.status?.observedGeneration === latest.metadata.generation &&
      !isBetweenRevisions(report)
    )
      followed = report.ready || report.failed || report.phase === "Complete" ? undefined : report;
    return vouchedFor(latest, doubtOf);
  }
  const watching = readingController(query.signal);
  const { signal } = watching;
  try {
    const warning = "The host does not answer, so this may be out of date";
    const options = { watched: watchingLister(signal), intervalMs: 200, warning, signal };
    for await (const report of followReport(federation, look, options)) {
      if (report.reason === "Replaced") followed = undefined;
      yield report;
    }
  } finally {
    watching.abort();
  }
}
