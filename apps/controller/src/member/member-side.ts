// All that the member side offers to the rest of the controller.
import { unlessError } from "@fedkit/federation-core/api";
import { locateCopies } from "@fedkit/federation-core/render";
import type { Stored } from "@fedkit/kube-client";
import type { MemberCopies } from "../fleet/member-copies.js";
import type { MemberList } from "../fleet/member-list.js";
import type { OutcomeStore, Remove } from "../fleet/outcome-store.js";
import type { Context } from "../runtime/context.js";
import { TryAgain } from "../runtime/queue.js";
import type { TaskGroup } from "../runtime/task-group.js";
import type { CopyCaches } from "./caches/copy-caches.js";
import type { Members } from "./connections/members.js";
import type { CopyFates } from "./copies/copy-fates.js";
import { CopyWriter } from "./copies/copy-writer.js";
import { MemberLoop } from "./copies/member-loop.js";
import type { MemberParts } from "./copies/member-parts.js";
import { CopyDiagnostics } from "./pods/diagnostics.js";
import { replicaCounterOf } from "./pods/pod-counter.js";

export function memberCopiesOf(context: Context, caches: CopyCaches): MemberCopies {
  const cacheIn = (cluster: string) => caches.members.get(cluster)?.copies;
  return {
    changes: caches.copyChanges,
    stateChanges: caches.cacheChanges,
    clusters: () => [...caches.members.keys()],
    cacheIn,
    surroundings: caches.surroundings,
    get: (cluster, key) => caches.copy(cluster, key),
    keysIn: (cluster) =>
      [...(cacheIn(cluster)?.objects.keys() ?? [])].map((copyKey) => caches.keyFor(copyKey)),
    async compare(cluster, object, goal, writer) {
      const member = caches.members.get(cluster);
      if (!member) return undefined;
      let copy: Stored | undefined;
      const observe = (read: Stored | undefined) => ({ cluster, copy: (copy = read) });
      const trial = new CopyWriter(context, caches.type, member)
        .as(writer)
        .converge(locateCopies(caches.type, object), "read", goal ?? { goal: "untouched" }, observe, {
          mayBeCurrent: true,
          isCalledOff: () => true,
        });
      const state = (await unlessError(TryAgain, trial))?.outcome.state;
      return copy && { copy, isCurrent: state === "current" || state === "exists" };
    },
    diagnose: (tasks, terms) => new CopyDiagnostics({ tasks, context, caches, ...terms }),
    countReplicas: (tasks, paths, onCounted) =>
      replicaCounterOf({ tasks, context, caches, paths, onCounted }),
  };
}

/** Runs a loop for one type in each member, for as long as that is ready. */
export function startMemberLoops(
  parts: Omit<MemberParts, "member" | "cluster" | "outcomes"> & {
    members: MemberList;
    outcomes: OutcomeStore;
  },
): void {
  const { tasks, caches, members, outcomes } = parts;
  function start(name: string) {
    const [member, cluster] = [caches.members.get(name), members.get(name)];
    if (!member || !cluster) return;
    const memberTasks = tasks.childWithin(member.tasks);
    new MemberLoop({
      ...parts,
      tasks: memberTasks,
      member,
      cluster: () => members.get(name) ?? cluster,
      outcomes: outcomes.open(memberTasks, name),
    });
  }
  caches.memberChanges.subscribe(tasks, start);
  for (const name of caches.members.keys()) start(name);
}

export function removerOf(tasks: TaskGroup, context: Context, members: Members, fates: CopyFates): Remove {
  return async ({ cluster, type, ref, desired, writer, hostNamespaceUid }) => {
    const member = members.ready(cluster);
    if (!member) return undefined;
    const observe = (copy: Stored | undefined) => ({
      cluster,
      copy,
      fates: fates.inside(type.target, ref.name, cluster),
      isHostNamespace: copy !== undefined && copy.metadata.uid === hostNamespaceUid,
    });
    const removal = tasks.childWithin(member.tasks);
    try {
      const copyWriter = new CopyWriter(context, type, { ...member, tasks: removal }).as(writer);
      return (await copyWriter.converge(ref, "read", desired, observe)).outcome;
    } finally {
      removal.stop();
    }
  };
}
