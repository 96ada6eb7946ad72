import type { FederationClient } from "@fedkit/federation-client";
import type { Settings } from "@fedkit/federation-core/api";
import type { Cancellable } from "@fedkit/wait-utils";
import type { Logger } from "pino";
import type { BurstDetector } from "./burst-detector.js";
import type { Clock } from "./clock.js";
import type { EventRecorder } from "./events.js";
import type { HostReads } from "./host-reads.js";
import type { LiveSettings } from "./live-settings.js";
import type { Metrics } from "./metrics.js";
import type { TaskGroup } from "./task-group.js";

/** What every part of a running controller shares. */
export interface Context {
  federation: FederationClient;
  settings: LiveSettings;
  /** Asks the host, which `settings` may lag behind. Absent if they come from a file. */
  storedSettings?: ((options: Cancellable) => Promise<Settings | undefined>) | undefined;
  clock: Clock;
  log: Logger;
  metrics: Metrics;
  events: EventRecorder;
  burst: BurstDetector;
  hostReads: HostReads;
  watchTimeoutMs: number | undefined;
  failoverBrake: boolean;
}

/** The one namespace that a Namespaced control plane may see, in the host and in members. */
export function watchedNamespace({ settings, federation }: Context): string | undefined {
  return settings.current.scope === "Namespaced" ? federation.systemNamespace : undefined;
}

/** What any loop is given. It runs until `tasks` stops. */
export interface LoopParts {
  tasks: TaskGroup;
  context: Context;
}
