import type { AppStatus, FleetApp } from "@fedkit/federation-core/api";
import { InputError, keyOf, type Connectable, type Stored } from "@fedkit/kube-client";
import type { FederationClient } from "../../client/federation-client.js";
import type { AdminOptions } from "../host/changes.js";
import { checkOptions } from "../host/check-options.js";
import { followReport } from "../host/follow-report.js";
import { readingController, watchingLister } from "../host/lister.js";
import { unreported } from "./object-report.js";
import { openFederation } from "../host/open-federation.js";

export interface AppQuery extends AdminOptions {
  name: string;
  /** Default `default`. */
  namespace?: string | undefined;
}

export interface AppReport extends Omit<AppStatus, "conditions" | "observedGeneration" | "warnings"> {
  namespace?: string | undefined;
  name: string;
  ready: boolean;
  /** Whether it will not get ready by itself. */
  failed: boolean;
  reason?: string | undefined;
  /** What it waits for, or what went wrong. */
  message?: string | undefined;
  warnings: string[];
}

export function reportOnApp({ metadata, status = {} }: Stored<FleetApp>): AppReport {
  const { conditions, observedGeneration, warnings = [], ...rest } = status;
  const current = observedGeneration === metadata.generation ? (conditions ?? []) : [];
  const condition = current.find(({ type }) => type === "Ready");
  const { reason, message } = condition ?? unreported;
  const { namespace, name } = metadata;
  const failed = current.some(({ type }) => type === "Stalled");
  return { namespace, name, ready: condition?.status === "True", failed, reason, message, ...rest, warnings };
}

const notFound = (key: string) =>
  new InputError(`There is no app ${key}. Check -n, or list them with "kubectl get fleetapps -A".`);

export async function readApp({ apps }: FederationClient, query: AppQuery) {
  checkOptions(query, { name: "string" });
  const { name, namespace = "default", signal } = query;
  const app = await apps.find({ namespace, name }, { signal });
  if (!app) throw notFound(keyOf({ namespace, name }));
  return app;
}

/** Where an app's rollout stands, with its history. It reads the FleetApp alone. */
export async function rolloutStatus(host: Connectable, query: AppQuery): Promise<AppReport> {
  return reportOnApp(await readApp(openFederation(host, query), query));
}

/** A report at once, and another after each change. While the host is away, the last one gets a warning and is not ready. */
export async function* watchRollout(host: Connectable, query: AppQuery): AsyncGenerator<AppReport> {
  const federation = openFederation(host, query);
  const first = reportOnApp(await readApp(federation, query));
  const watching = readingController(query.signal);
  const list = watchingLister(watching.signal);
  async function look(): Promise<AppReport> {
    const [app] = await list(federation.apps, {
      namespace: first.namespace,
      fieldSelector: `metadata.name=${first.name}`,
    });
    if (!app) throw notFound(keyOf(first));
    return reportOnApp(app);
  }
  try {
    const warning = "The host does not answer, so this may be out of date";
    yield* followReport(first, look, { intervalMs: 200, warning, signal: watching.signal });
  } finally {
    watching.abort();
  }
}
