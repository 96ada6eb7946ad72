import {
  appKeyOf,
  describeCause,
  groupBy,
  isManaged,
  isNamespaceType,
  listSome,
  type FederatedObject,
} from "@fedkit/federation-core/api";
import { isBudgetType, replicaCountOf, type ReplicaCount } from "@fedkit/federation-core/scheduling";
import {
  autoscalerFor,
  planDesiredState,
  planFinalSchedule,
  withObject,
  type FleetView,
} from "@fedkit/federation-core/view";
import { keyOf } from "@fedkit/kube-client";
import { inParallel } from "../../client/requests/in-parallel.js";
import { describeFederated } from "../host/removals.js";
import { affectedAt, type Affected } from "./affected.js";
import type { RolloutPreview } from "./app-forecast.js";
import type { CopyChange } from "./copy-change.js";
import type { Forecast } from "./forecast.js";
import { holdsCausedFor } from "./losses.js";
import { memberPreviewsFor } from "./member-preview.js";

export interface ClusterPlan {
  name: string;
  /** Why it could not be asked. */
  unknown?: string | undefined;
  changes: CopyChange[];
}

interface PreviewOptions {
  /** Asks only about writes that the input calls for. It leaves out deletions, and drift that nobody has noticed. */
  changedOnly?: boolean;
  /** Leaves out the copies that the member lacks or has already. */
  onlyTakeovers?: boolean;
  /** Default: every copy. */
  concerns?: (affected: Affected, cluster: string) => boolean;
}

function explained(change: CopyChange): CopyChange {
  const { cause, message = [] } = change;
  return cause ? { ...change, message: [describeCause(cause), message].flat().join(". ") } : change;
}

/** What would become of the copies in each joined cluster. */
export async function previewMembers(
  future: Forecast,
  options: PreviewOptions = {},
): Promise<{ clusters: ClusterPlan[]; warnings: string[] }> {
  const warnings = [...future.apps.values()].flatMap((app) => app.warnings ?? []);
  const members = memberPreviewsFor(future);

  /** A deleted object stays on the host for as long as it has a suspended copy. */
  async function isGoing(affected: Affected): Promise<boolean> {
    if (!affected.object.metadata.deletionTimestamp) return false;
    const { copies } = future.desiredStateOf(affected);
    const suspended = members.filter(({ name }) => copies.get(name)?.suspension);
    const readings = await Promise.all(suspended.map((member) => member.read(affected)));
    return readings.every((found) => found && !found.copy);
  }

  /** The objects that the scheduler will change, as they will be. */
  const scheduled = new Map<Affected, FederatedObject>();
  const measured = new Map<Affected, ReadonlyMap<string, ReplicaCount>>();
  async function schedule(affected: Affected): Promise<void> {
    const { preference, object, ref, paths } = affected;
    if (!preference || future.isHidden || object.metadata.deletionTimestamp) return;
    if (!paths) {
      warnings.push(`The preference ${keyOf(ref)} has no effect, since its type is not scheduled.`);
      return;
    }
    const readings = await Promise.all(
      members.map(async (member) => [member.name, await member.read(affected)] as const),
    );
    const counts = new Map(
      readings.flatMap(([name, found]) => (found ? [[name, replicaCountOf(found.copy, paths)]] : [])),
    );
    measured.set(affected, counts);
    const all = future.view.autoscalers(affected.key);
    const going = await Promise.all(
      all.map((key) => Promise.all(affectedAt(future.affected, key).map(isGoing))),
    );
    const staying = all.filter((_, index) => !going[index]?.includes(true));
    const counted = { ...future.view, replicaCounts: () => counts, autoscalers: () => staying };
    const {
      update,
      autoscalerUpdate,
      failures = [],
      warnings: doubts = [],
    } = planFinalSchedule(counted, affected, Date.now()) ?? {};
    for (const { message } of [...failures, ...doubts])
      warnings.push(`The preference ${keyOf(ref)}: ${message}.`);
    if (update) scheduled.set(affected, update);
    const [autoscaler] = affectedAt(future.affected, autoscalerFor(counted, affected));
    if (autoscaler && autoscalerUpdate) scheduled.set(autoscaler, autoscalerUpdate);
  }

  if (!options.changedOnly && !options.onlyTakeovers)
    await Promise.all(members.map((member) => member.connect()));
  await inParallel(future.affected, schedule);
  const divided: FleetView = {
    ...future.view,
    workloads(namespace) {
      const all = future.view.workloads(namespace);
      if (all === "pending") return all;
      return all.map((workload) => {
        const [affected] = affectedAt(future.affected, workload);
        const replicasIn = (cluster: string) => affected && measured.get(affected)?.get(cluster)?.replicas;
        return { ...workload, object: (affected && scheduled.get(affected)) ?? workload.object, replicasIn };
      });
    },
  };
  const rows = await inParallel(future.affected, async (unscheduled) => {
    const { type, ref } = unscheduled;
    // A budget follows the splits of its workloads.
    const isFollowing = measured.size > 0 && isBudgetType(type.target);
    const object = isFollowing ? unscheduled.object : scheduled.get(unscheduled);
    const affected = object ? { ...unscheduled, object, settledIn: [] } : unscheduled;
    const { intent, copies } = object
      ? planDesiredState(withObject(divided, affected, object), affected)
      : future.desiredStateOf(affected);
    const problems = [
      ("problem" in intent && intent.problem) || [],
      "warnings" in intent ? intent.warnings : [],
    ].flat();
    for (const { message } of problems) warnings.push(`${describeFederated(affected.object)}: ${message}.`);
    const approvable = options.changedOnly ? undefined : holdsCausedFor(unscheduled, future);
    const changes = await Promise.all(
      members.map(async (member) => {
        const desired = copies.get(member.name);
        if (!desired || desired.goal === "untouched" || options.concerns?.(affected, member.name) === false)
          return undefined;
        if (options.changedOnly && (desired.goal === "absent" || affected.settledIn.includes(member.name)))
          return undefined;
        if (options.onlyTakeovers) {
          if (desired.goal === "absent") return undefined;
          const { copy } = (await member.read(affected)) ?? {};
          if (!copy || isManaged(copy)) return undefined;
        }
        const change = await member.preview(affected, desired, approvable?.has(member.name));
        return change && explained(change);
      }),
    );
    return { order: `${isNamespaceType(type) ? 0 : 1} ${keyOf(ref)} ${type.name}`, changes };
  });
  rows.sort((a, b) => (a.order < b.order ? -1 : 1));

  const said = members.flatMap(({ name, warnings }) => warnings.map((text) => ({ name, text })));
  for (const [text, all] of groupBy(said, ({ text }) => text))
    warnings.push(`${text} (in ${all.map(({ name }) => name).join(", ")})`);
  return {
    clusters: members.map(({ name, problem }, index) => ({
      name,
      unknown: problem,
      changes: rows.flatMap(({ changes }) => changes[index] ?? []),
    })),
    warnings: warnings.sort(),
  };
}

/** What would become of each app that the edits concern. */
export function previewRollouts(future: Forecast): RolloutPreview[] {
  return [...future.apps.values()].flatMap(({ preview }) => preview ?? []);
}

/** Names what is suspended above the affected copies, or above those in one cluster. */
export function suspensionWarnings(future: Forecast, only?: string): string[] {
  const subjects = future.affected.flatMap((affected) =>
    [...future.desiredStateOf(affected).copies].flatMap(([cluster, { suspension }]) => {
      if (!suspension || cluster !== (only ?? cluster)) return [];
      const { object, ref } = affected;
      return {
        object: describeFederated(object),
        app: `App ${appKeyOf(object)}`,
        namespace: `Namespace ${ref.namespace ?? ""}`,
        cluster: `Cluster ${cluster}`,
      }[suspension];
    }),
  );
  const names = [...new Set(subjects)];
  if (names.length === 0) return [];
  return [
    `${listSome(names)} ${names.length > 1 ? "are" : "is"} suspended, so those copies stay as they are until "fedkit resume".`,
  ];
}
