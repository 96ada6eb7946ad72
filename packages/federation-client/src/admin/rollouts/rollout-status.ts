import { keyOf, type Connectable } from "@fedkit/kube-client";
import { appNotFound, openApp, type AppQuery } from "../host/apps.js";
import { followReport } from "../host/follow-report.js";
import { readingController, watchingLister } from "../host/lister.js";
import { reportOnApp, type AppReport } from "../reports/app-report.js";

/** Where an app's rollout stands, with its history. It reads the FleetApp alone. */
export async function rolloutStatus(host: Connectable, query: AppQuery): Promise<AppReport> {
  return reportOnApp((await openApp(host, query)).app);
}

/** A report at once, and another after each change. While the host is away, the last one gets a warning and is not ready. */
export async function* watchRollout(host: Connectable, query: AppQuery): AsyncGenerator<AppReport> {
  const { federation, app } = await openApp(host, query);
  const first = reportOnApp(app);
  const watching = readingController(query.signal);
  const list = watchingLister(watching.signal);
  async function look(): Promise<AppReport> {
    const [latest] = await list(federation.apps, {
      namespace: first.namespace,
      fieldSelector: `metadata.name=${first.name}`,
    });
    if (!latest) throw appNotFound(keyOf(first));
    return reportOnApp(latest);
  }
  try {
    const warning = "The host does not answer, so this may be out of date";
    yield* followReport(first, look, { intervalMs: 200, warning, signal: watching.signal });
  } finally {
    watching.abort();
  }
}
