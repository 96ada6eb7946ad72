import type { AppStatus, FleetApp } from "@fedkit/federation-core/api";
import {
  isMereHealthChange,
  planAppStatus,
  type AppFindings,
  type Choice,
} from "@fedkit/federation-core/apps";
import { jsonEqual, keyOf, type Stored } from "@fedkit/kube-client";
import type { AppParts } from "./app-parts.js";

/** The least time between two statuses that differ only in the clusters' health. */
const healthPeriodMs = 1000;
/** How long a complete rollout's status stands after a start, while the members have yet to answer. */
const startingMs = 15_000;

const rolloutIn = ({ phase, rollout, observedGeneration }: AppStatus = {}) => [
  phase,
  rollout,
  observedGeneration,
];

/** Writes one app's status. */
export class AppReporter {
  readonly #parts: AppParts;
  #startingUntilMs: number;
  #reportedAtMs = -Infinity;

  constructor(parts: AppParts) {
    this.#parts = parts;
    this.#startingUntilMs = parts.context.clock.now() + startingMs;
  }

  /** Logs each cluster whose state has changed. One that is to be left is worth an event too. */
  announceMoves(app: Stored<FleetApp>, before: Choice | undefined, after: Choice | undefined): void {
    const { log, events } = this.#parts.context;
    const states = new Map(before?.clusters.map(({ name, state }) => [name, state]));
    for (const { name, state, why } of after?.clusters ?? []) {
      if (state === states.get(name)) continue;
      log.info({ app: keyOf(app.metadata), cluster: name, state, why }, "app placement changed");
      if (state === "Leaving") events.warn(app, { reason: "LeavingCluster", message: `${name}: ${why}` });
    }
  }

  /** Resolves with how soon a status that has been put off is due. */
  async report(
    { metadata: planned }: Stored<FleetApp>,
    { checkRun, ...findings }: AppFindings & Pick<AppStatus, "checkRun">,
  ): Promise<number> {
    const { context, appStore, status: writer } = this.#parts;
    const app = appStore.app(keyOf(planned));
    if (app?.metadata.uid !== planned.uid || app.metadata.generation !== planned.generation) return 0;
    const warnings = this.#parts.notifier.warningsFor(app);
    const status = {
      ...planAppStatus({ app, warnings, ...findings, nowMs: context.clock.date() }),
      checkRun,
    };
    const nowMs = context.clock.now();
    if (!status.clusters?.some(({ health }) => health === "Pending")) this.#startingUntilMs = -Infinity;
    const isAsBefore = status.phase === "Complete" && jsonEqual(rolloutIn(app.status), rolloutIn(status));
    if (isAsBefore && nowMs < this.#startingUntilMs) return healthPeriodMs;
    const pauseMs = this.#reportedAtMs + healthPeriodMs - nowMs;
    if (pauseMs > 0 && isMereHealthChange(app.status, status)) return pauseMs;
    if (await writer.write(app, status)) this.#reportedAtMs = nowMs;
    return Infinity;
  }
}
