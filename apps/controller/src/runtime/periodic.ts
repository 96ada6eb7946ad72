import { catching } from "@fedkit/federation-core/api";
import { KubeError } from "@fedkit/kube-client";
import { repeat, type RepeatOptions } from "@fedkit/wait-utils";
import type { Context } from "./context.js";
import type { TaskGroup } from "./task-group.js";

interface PeriodicTask extends Partial<Pick<RepeatOptions, "periodMs" | "jitter" | "from">> {
  run: (signal: AbortSignal) => Promise<void>;
  /** The task goes on after an expected failure. */
  onFailure: (error: KubeError) => void;
}

/** Runs a task now and then every period, which by default is that of the health check. */
export function startPeriodic(tasks: TaskGroup, { settings, clock }: Context, task: PeriodicTask): void {
  const { run, onFailure, periodMs = () => settings.current.health.periodMs, ...timing } = task;
  const { signal } = tasks;
  const runOnce = () => run(signal).catch(catching(KubeError, onFailure));
  tasks.spawn(() => repeat(runOnce, { ...timing, periodMs, signal, clock }));
}
