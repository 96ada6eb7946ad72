// A restart is a revision that has the last good one's content, and a new mark for the pods of every workload.
import { annotationOf } from "../../api/annotations.js";
import type { FleetApp } from "../../api/resources/app.js";
import { isRestartable } from "../revisions/config-use.js";
import { originOf, type Release, type Revision, type Revisions } from "../revisions/revision.js";
import { rolloutIdOf, type RolloutRecord } from "./record.js";

export const itemAt = (record: RolloutRecord | undefined, number: number | undefined) =>
  record?.history.find(({ revision }) => revision === number);

/** Whether the two revisions are one, or differ only by restarts. */
export function haveSameOrigin(
  history: readonly { revision: number; restartOf?: number | undefined }[],
  ...numbers: [number | undefined, number | undefined]
): boolean {
  const [one, other] = numbers.map(
    (number) => history.find(({ revision }) => revision === number)?.restartOf ?? number,
  );
  return one === other;
}

/** The mark of the restart that a new revision includes. One that has failed or was undone is not sent out again. */
export function carriedRestart(record: RolloutRecord | undefined): number | undefined {
  const { revision, lastGood, halt } = record?.rollout ?? {};
  return itemAt(record, halt ? lastGood : revision)?.restart;
}

/** It is never due while the latest revision has a change that has yet to pass every stage, or has failed. */
export function isRestartDue(
  app: FleetApp,
  record: RolloutRecord | undefined,
  { entries }: Release,
): boolean {
  const asked = annotationOf(app, "restart");
  return (
    asked !== undefined &&
    record !== undefined &&
    asked === rolloutIdOf(record) &&
    haveSameOrigin(record.history, record.rollout.revision, record.rollout.lastGood) &&
    [...entries.values()].some(isRestartable)
  );
}

/** What makes the revision of that number a restart of `latest`. A workload may have brought a high mark from another app. */
export function restartTerms(latest: Revision, revisions: Revisions, number: number) {
  const marks = [...revisions.values()]
    .flatMap(({ entries }) => [...entries.values()])
    .flatMap(({ restartedFor = 0, restartedIn = [] }) => [
      restartedFor,
      ...restartedIn.map(({ revision }) => revision),
    ]);
  return {
    restartOf: originOf(latest),
    restart: marks.reduce((highest, mark) => Math.max(highest, mark + 1), number),
  };
}
