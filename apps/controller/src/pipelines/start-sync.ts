import type { HealthRules } from "@fedkit/federation-core/health";
import type { VersionManager } from "@fedkit/version-manager";
import { abortable } from "@fedkit/wait-utils";
import type { Members } from "../member/connections/members.js";
import type { AppObjects } from "../host/rollouts/app-objects.js";
import { CopyProbe } from "../host/rollouts/copy-probe.js";
import type { AppStore } from "../host/rollouts/app-store.js";
import type { Context } from "../runtime/context.js";
import type { TaskGroup } from "../runtime/task-group.js";
import type { FederatedObjects } from "../fleet/federated-objects.js";
import type { TypeCaches } from "../member/caches/copy-caches.js";
import { ClaimLoop, type Divisions } from "../host/claims/claim-loop.js";
import type { JobRuns } from "../kinds/job-runs.js";
import { MemberLoop } from "../member/copies/member-loop.js";
import { OutcomeStore } from "../fleet/outcome-store.js";
import type { HoldLoop } from "../host/holds/hold-loop.js";
import { ReportLoop, type Splits } from "../host/reports/report-loop.js";

interface SyncParts {
  tasks: TaskGroup;
  context: Context;
  caches: TypeCaches;
  members: Members;
  /** Present if FederatedNamespaces govern the type. */
  namespaces: FederatedObjects | undefined;
  versions: VersionManager;
  /** Present for Jobs. */
  jobRuns: JobRuns | undefined;
  /** Present if preferences can govern the type. */
  splits: Splits | undefined;
  /** Present for autoscalers, while the scheduler runs. */
  divisions?: Divisions | undefined;
  appStore: AppStore;
  holds: HoldLoop;
  appObjects: AppObjects;
  rules: HealthRules;
  remoteStatus: boolean;
}

/** Connects one type's loops: claims lead to outcomes in each member, and outcomes to reports. */
export async function startSync(parts: SyncParts, recordsLoaded: Promise<void>): Promise<void> {
  const { tasks, caches, members, namespaces, appObjects, holds } = parts;
  const { records: holdRecords, fates } = holds;
  const addProbe = appObjects.add(tasks, parts);
  await abortable(Promise.all([caches.objects.listed(), namespaces?.tried(), recordsLoaded]), tasks);

  const outcomes = new OutcomeStore();
  const { claims } = new ClaimLoop({ ...parts, holdRecords, confirmations: outcomes });
  holds.follow(tasks, caches);
  fates.follow(tasks, { caches, claims, outcomes });
  const { diagnostics } = new ReportLoop({ ...parts, claims, outcomes });
  addProbe(new CopyProbe({ ...parts, claims, outcomes, diagnostics }));

  const startMemberLoop = (name: string) => {
    const [member, cluster] = [caches.members.get(name), members.get(name)];
    if (!member || !cluster) return;
    const memberTasks = tasks.childWithin(member.tasks);
    new MemberLoop({
      ...parts,
      tasks: memberTasks,
      member,
      cluster: () => members.get(name) ?? cluster,
      claims,
      holdRecords,
      fates,
      outcomes: outcomes.open(memberTasks, name),
    });
  };
  caches.memberChanges.subscribe(tasks, startMemberLoop);
  for (const name of caches.members.keys()) startMemberLoop(name);
}
