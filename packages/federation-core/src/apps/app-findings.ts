import type { Problem } from "../api/problem.js";
import type { AppCluster } from "../api/resources/app.js";
import type { Reviews } from "./audit/approvals.js";
import type { ChoiceReport } from "./choosing/explain-choice.js";
import type { AppSurvey } from "./progress/survey.js";
import type { RolloutRecord } from "./record/record.js";
import type { EntryChange } from "./revisions/changes.js";
import type { StageFindings } from "./stage-status.js";

/** A rollout as it has just been planned. */
export interface RolloutReport extends StageFindings, Pick<AppSurvey, "obstacle" | "flaw" | "leftovers"> {
  record: RolloutRecord;
  clusters: readonly AppCluster[];
  /** By cluster, what the rollout waits for there. It leaves out what was sick before. */
  causes: ReadonlyMap<string, string | undefined>;
  /** By cluster, what keeps its update or install from starting. */
  gates: ReadonlyMap<string, Problem>;
  /** The clusters that run nothing that could show a revision to work. */
  idle: ReadonlySet<string>;
  /** What the rollout changes, or else what its rollback does. */
  changes: readonly EntryChange[];
}

export interface AppFindings {
  /** Absent before the first revision, and while the record can't be had. */
  report?: RolloutReport | undefined;
  /** Present if the app has a placement, and has chosen. */
  placement?: ChoiceReport | undefined;
  reviews?: Reviews | undefined;
  /** Why the objects as they are have no revision yet. */
  unrevised?: Problem | undefined;
  /** What only a person can put right. */
  fault?: Problem | undefined;
  /** What a retry must name, while the app has no record, or the uninstall that the status is about. */
  retryId?: string | undefined;
  /** Why no rollout goes on just now, as when the record can't be read or stored. */
  outage?: Problem | undefined;
}
