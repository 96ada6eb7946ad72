import { randomUUID } from "node:crypto";
import {
  annotationOf,
  explaining,
  unlessError,
  withAnnotations,
  type FleetApp,
} from "@fedkit/federation-core/api";
import { readStrategy } from "@fedkit/federation-core/apps";
import type { CheckRequest, CheckRun } from "@fedkit/federation-core/checks";
import { InputError, KubeError, type Connectable } from "@fedkit/kube-client";
import { CancelledError, WaitTimeoutError, waitFor } from "@fedkit/wait-utils";
import { checkOptions } from "../host/admin-client.js";
import { openApp, readApp, type AppQuery } from "../host/apps.js";
import { ChangeSet } from "../host/changes.js";
import { sendRequest } from "./requests.js";

export interface TryChecksOptions extends AppQuery {
  /** Tries only the checks of this name. */
  check?: string | undefined;
  /** Tries them only in this cluster. */
  cluster?: string | undefined;
  /** How long the measurements may take. By default each has only its own limit. */
  timeoutMs?: number | undefined;
}

export interface CheckReport extends Required<Omit<CheckRun, "id">> {
  /** Whether every measurement is good, including any that `results` has no room for. */
  isGood: boolean;
  warnings: string[];
}

const cleanUpMs = 5000;

/** The stages that have a check to try. */
function stagesToTry(app: FleetApp, subject: string, check: string | undefined): string[] {
  const { stages } = readStrategy(app, subject);
  const found = stages.filter(({ checks }) => checks?.some(({ name }) => name === (check ?? name)));
  if (found.length === 0) throw new InputError(`${subject} has no ${check ? `check "${check}"` : "checks"}.`);
  return found.map(({ name }) => name);
}

async function awaitRun(
  opened: Awaited<ReturnType<typeof openApp>>,
  request: CheckRequest,
  options: TryChecksOptions,
): Promise<FleetApp> {
  const { federation, subject } = opened;
  const { timeoutMs = Infinity, signal } = options;
  const isReplaced = (app: FleetApp) => annotationOf(app, "check")?.id !== request.id;
  const isDone = ({ status }: FleetApp) =>
    status?.checkRun?.id === request.id && status.checkRun.measured !== undefined;
  await sendRequest(
    opened,
    {
      annotationsFor: () => ({ check: request }),
      isHeeded: ({ checkRun }) => checkRun !== undefined && checkRun.id !== opened.app.status?.checkRun?.id,
      outlastsRollout: true,
    },
    { ...options, timeoutMs: Math.min(timeoutMs, 30_000) },
  );
  const app = await waitFor(
    () => readApp(federation, options),
    (now) => isDone(now) || isReplaced(now),
    { description: "the checks", intervalMs: 250, timeoutMs, signal },
  ).catch(explaining(WaitTimeoutError, () => `${subject} has no results after ${timeoutMs / 1000} s.`));
  if (!isDone(app))
    throw new InputError(`${subject} has had another request for its checks meanwhile. Try again.`);
  return app;
}

/**
 * Has the controller measure an app's checks once, in each cluster of their stages. It needs no release, and no rollout
 * goes by the results. It rejects if there is nothing to measure.
 */
export async function tryChecks(host: Connectable, options: TryChecksOptions): Promise<CheckReport> {
  checkOptions(options, { "check?": "string", "cluster?": "string" });
  if (options.dryRun)
    throw new InputError("Checks can't be tried in a dry run, since the request is a write.");
  const opened = await openApp(host, options);
  const { federation, subject } = opened;
  const { check, cluster } = options;
  const stages = stagesToTry(opened.app, subject, check);
  const request = { id: randomUUID(), check, cluster };
  // That also ends what is still being measured, so it is done even after an interruption.
  const withdraw = () =>
    new ChangeSet({ signal: AbortSignal.timeout(cleanUpMs) }).edit(
      federation.apps,
      opened.app.metadata,
      (app) =>
        annotationOf(app, "check")?.id === request.id ? withAnnotations(app, { check: undefined }) : app,
    );
  const isPassing = (error: unknown) => error instanceof KubeError || error instanceof CancelledError;
  const { status } = await awaitRun(opened, request, options).finally(() =>
    unlessError(isPassing, withdraw()),
  );

  const { measured = 0, good = 0, results = [] } = status?.checkRun ?? {};
  if (measured === 0)
    throw new InputError(
      `${subject} has no cluster ${cluster ? `"${cluster}" ` : ""}in stage ${stages.join(" or ")}, so nothing was measured.`,
    );
  const empty = stages.filter((name) => !cluster && !status?.clusters?.some(({ stage }) => stage === name));
  const warnings = empty.map((stage) => `Stage ${stage} has no cluster, so its checks were not tried.`);
  if (results.length < measured)
    warnings.push(
      `Only ${results.length} of ${measured} results are listed. Name a check or a cluster to see others.`,
    );
  return { isGood: good === measured, measured, good, results, warnings };
}
