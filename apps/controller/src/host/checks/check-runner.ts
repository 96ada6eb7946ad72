import { inParallel } from "@fedkit/federation-client/internal";
import { annotationOf, type AppCluster, type FleetApp } from "@fedkit/federation-core/api";
import { finishedRun, targetsOf, type CheckRun } from "@fedkit/federation-core/checks";
import { keyOf, type Stored } from "@fedkit/kube-client";
import type { TaskGroup } from "../../runtime/task-group.js";
import type { Measurer } from "./measurer.js";

/** Tries one app's checks when its annotation asks for that. */
export class CheckRunner {
  readonly #measurer: Measurer;
  #latest: { run: CheckRun; tasks: TaskGroup } | undefined;

  constructor(measurer: Measurer) {
    this.#measurer = measurer;
  }

  /** What status says of the request. It is taken up once the app's `clusters` are known. */
  answer(app: Stored<FleetApp>, clusters: readonly AppCluster[] | undefined): CheckRun | undefined {
    const request = annotationOf(app, "check");
    if (this.#latest && this.#latest.run.id === request?.id) return this.#latest.run;
    this.stop();
    if (!request) return undefined;
    const [{ id }, stored] = [request, app.status?.checkRun];
    if (stored?.id === id && stored.measured !== undefined) return stored;
    if (!clusters) return undefined;

    const latest = { run: { id } as CheckRun, tasks: this.#measurer.tasks.child() };
    this.#latest = latest;
    latest.tasks.spawn(async (signal) => {
      // A few at a time, which leaves an endpoint's other connections to the rollouts.
      const found = await inParallel(targetsOf(app, clusters, request), async (target) => {
        signal.throwIfAborted();
        return {
          finding: await this.#measurer.measure({ app, isTrial: true, signal, ...target }),
          ...target,
        };
      });
      latest.run = finishedRun(id, found);
      latest.tasks.stop();
      this.#measurer.changes.publish(keyOf(app.metadata));
    });
    return latest.run;
  }

  stop(): void {
    this.#latest?.tasks.stop();
    this.#latest = undefined;
  }
}
