import type { AppStatus, FleetApp } from "@fedkit/federation-core/api";
import type { ObjectRef, Stored } from "@fedkit/kube-client";
import { currentConditions } from "../../client/stalled.js";
import { unreported } from "./object-report.js";

export interface AppReport
  extends Omit<AppStatus, "conditions" | "observedGeneration" | "warnings">, ObjectRef {
  ready: boolean;
  /** Whether it will not get ready by itself. */
  failed: boolean;
  reason?: string | undefined;
  /** What it waits for, or what went wrong. */
  message?: string | undefined;
  warnings: string[];
}

const reasonsForNoRevision = [
  "Applying",
  "AwaitingRevision",
  "InputIncomplete",
  "InvalidSpec",
  "RecordLost",
  "StorageFailed",
  "Suspended",
  "TypeNotRunning",
];

/** Whether its objects as they are on the host may have no revision yet. */
export const isBetweenRevisions = ({ reason = "" }: AppReport) => reasonsForNoRevision.includes(reason);

export function reportOnApp({ metadata, status = {} }: Stored<FleetApp>): AppReport {
  const { conditions, observedGeneration, warnings = [], ...rest } = status;
  const current = currentConditions({ metadata, status });
  const condition = current.find(({ type }) => type === "Ready");
  const { reason, message } = condition ?? unreported;
  const { namespace, name } = metadata;
  const failed = current.some(({ type }) => type === "Stalled");
  return { namespace, name, ready: condition?.status === "True", failed, reason, message, ...rest, warnings };
}
