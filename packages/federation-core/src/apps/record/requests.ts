// What people ask of a rollout, by annotations on its app. Each names the rollout, so one that comes late does nothing.
import { retryRollout, type Override } from "@fedkit/rollout-planner";
import { annotationOf } from "../../api/annotations.js";
import type { FleetApp } from "../../api/resources/app.js";
import { rolloutIdOf, type RolloutRecord } from "./record.js";

/** What is approved in order to go on without a stage that can't try the revision. An approval of the stage is not that. */
export const waiverOf = (stage: string) => `${stage}:untested`;

/** What is approved in order to update a stage outside its windows, or during a freeze. */
export const overrideOf = ({ stage, of }: Override) => `${stage}:${of.toLowerCase()}`;

/** The values of those requests that are meant for the present rollout. */
export function valuesIn(requests: readonly string[], record: RolloutRecord): string[] {
  const id = rolloutIdOf(record);
  return requests.flatMap((request) => {
    const [rollout, value = ""] = request.split("/");
    return rollout === id ? value : [];
  });
}

export const approvedStages = (record: RolloutRecord) => valuesIn(record.approved ?? [], record);
export const independentlyApproved = (record: RolloutRecord) =>
  valuesIn(record.audit?.independent ?? [], record);

/** Of these stages, what people have let each go on without. */
export function exemptionsOf(record: RolloutRecord, stages: readonly string[]) {
  const approved = approvedStages(record);
  return {
    waived: stages.filter((stage) => approved.includes(waiverOf(stage))),
    overrides: stages
      .flatMap((stage): Override[] => [
        { stage, of: "Window" },
        { stage, of: "Freeze" },
      ])
      .filter((override) => approved.includes(overrideOf(override))),
  };
}

/** The revision that an undo asks for. One that has not been through every stage is not taken. */
export function requestedUndo(app: FleetApp, record: RolloutRecord): number | undefined {
  const [wanted] = valuesIn(annotationOf(app, "undo"), record);
  return record.history.find(({ revision, wasGood }) => wasGood && String(revision) === wanted)?.revision;
}

export function withRequestedRetry(app: FleetApp, record: RolloutRecord): RolloutRecord {
  const isAsked = valuesIn(annotationOf(app, "retry"), record).length > 0;
  return isAsked ? { ...record, rollout: retryRollout(record.rollout) } : record;
}
