import { abortable } from "@fedkit/wait-utils";
import { ClaimStore } from "../fleet/claim-store.js";
import { OutcomeStore } from "../fleet/outcome-store.js";
import type { Pipeline } from "../fleet/pipeline.js";
import { ClaimInputs } from "../host/claims/claim-inputs.js";
import { ClaimLoop } from "../host/claims/claim-loop.js";
import { ReportLoop } from "../host/reports/report-loop.js";
import { CopyProbe } from "../host/rollouts/copy-probe.js";
import type { CopyCaches } from "../member/caches/copy-caches.js";
import { startMemberLoops } from "../member/member-side.js";
import type { SharedParts } from "./shared-parts.js";

type SyncParts = SharedParts & Omit<Pipeline, "claims" | "outcomes"> & { copyCaches: CopyCaches };

/** Connects one type's loops: claims lead to outcomes in each member, and outcomes to reports. */
export async function startSync(given: SyncParts, recordsLoaded: Promise<void>): Promise<void> {
  const { tasks, caches, namespaces, view, appStore, appObjects, holds, holdRecords, backlog } = given;
  const { type } = caches;
  const parts = { ...given, claims: new ClaimStore(), outcomes: new OutcomeStore() };
  const inputs = new ClaimInputs(parts);
  view.add(tasks, { type, paths: parts.rules.paths, inputs });
  given.fates.follow(tasks, { ...parts, caches: parts.copyCaches });
  given.notifier.follow(tasks, caches);
  const addProbe = appObjects.add(tasks, parts);
  let due = (): string[] | undefined => undefined;
  backlog.add(tasks, { objects: caches.objects, due: () => due() });
  await abortable(Promise.all([caches.objects.listed(), namespaces?.tried(), recordsLoaded]), tasks);

  const claimLoop = new ClaimLoop({ ...parts, inputs, confirmations: parts.outcomes });
  holds.follow(tasks, caches);
  const { diagnostics, unreported } = new ReportLoop(parts);
  unreported.reports.subscribe(tasks, () => backlog.reports.publish());
  due = () => [...claimLoop.due(), ...unreported.keys()];
  addProbe(new CopyProbe({ ...parts, diagnostics }));
  const isRecorded = (key: string) => appStore.isPinned(type.name, key) || holdRecords.mayHold(type, key);
  startMemberLoops({ ...parts, caches: parts.copyCaches, isRecorded });
}
