import {
  finalizers,
  isClusterReady,
  qualifiedName,
  type ClusterEntry,
  type RemovalHold,
} from "@fedkit/federation-core/api";
import { entryIdOf, partsOfId } from "@fedkit/federation-core/apps";
import { writerOf } from "@fedkit/federation-core/placement";
import {
  copyRefIn,
  isSameCluster,
  noticeRefOf,
  recordedGoal,
  stopOf,
  typeIn,
} from "@fedkit/federation-core/safety";
import { builtInTypes, keyOf, refOf, type Stored } from "@fedkit/kube-client";
import type { WorkQueue } from "@fedkit/wait-utils";
import { namespaceKeyOf, type FederatedObjects } from "../../fleet/federated-objects.js";
import type { TypeCaches } from "../../fleet/member-copies.js";
import type { MemberList } from "../../fleet/member-list.js";
import type { Remove } from "../../fleet/outcome-store.js";
import type { LoopParts } from "../../runtime/context.js";
import { TryAgain, startQueue } from "../../runtime/queue.js";
import type { TaskGroup } from "../../runtime/task-group.js";
import type { StandIns } from "../rollouts/stand-ins.js";
import { HoldRecords } from "./hold-records.js";

interface HoldParts extends LoopParts {
  members: MemberList;
  namespaces: () => FederatedObjects | undefined;
  remove: Remove;
  standIns: StandIns;
}

type Removal = RemovalHold["spec"]["removals"][number];

/** "held" changes only with an event, and "waiting" can end without one. */
type State = "over" | "held" | "waiting" | "failed";

const recordsAtOnce = 16;
const [soonestRecheckMs, latestRecheckMs] = [1000, 30_000];

/**
 * Carries out what people decide about the copies of deleted objects. It needs none of a type's own loops, since the
 * type may have been deleted too.
 */
export class HoldLoop {
  readonly records: HoldRecords;
  readonly #parts: HoldParts;
  readonly #queue: WorkQueue;
  readonly #held = new Map<string, ClusterEntry[]>();

  constructor(parts: HoldParts) {
    const { tasks, context } = parts;
    this.#parts = parts;
    this.records = new HoldRecords(parts);
    this.#queue = startQueue(tasks, context, {
      name: "removalhold",
      concurrency: recordsAtOnce,
      handle: (key) => this.#reconcile(key),
    });
    tasks.keepIn(context.metrics.stoppedCopies, this.#held);
  }

  /** Call it once the clusters are known, or each would count as unjoined. */
  start(): void {
    const { tasks, context, members } = this.#parts;
    const { watch } = this.records;
    watch.changes.subscribe(tasks, ({ key }) => {
      const recordKey = keyOf(context.federation.systemRef(refOf(key).name));
      this.#queue.add(watch.get(recordKey) ? recordKey : key);
    });
    watch.stateChanges.subscribe(tasks, () => this.#addEach(watch.objects.keys()));
    members.changes.subscribe(tasks, ({ name, before, after }) => {
      if (before && after && isClusterReady(before.object) === isClusterReady(after.object)) return;
      const concerns = ({ spec }: RemovalHold) => spec.removals.some(({ cluster }) => cluster === name);
      this.#addEach([...watch.objects].flatMap(([key, each]) => (concerns(each) ? key : [])));
    });
    this.#addEach(watch.objects.keys());
  }

  /** Looks at a record again when its object is made anew, or one of its copies goes. */
  follow(tasks: TaskGroup, { type, objects, copies }: TypeCaches): void {
    const wake = (key: string) => this.#addEach(this.records.keysFor(type, key));
    objects.changes.subscribe(tasks, ({ key }) => wake(key));
    copies.changes.subscribe(tasks, ({ key, copy }) => copy ?? wake(key));
    this.#parts.standIns.changes.subscribe(tasks, ({ id }) => wake(partsOfId(id)[1]));
    for (const key of objects.objects.keys()) wake(key);
  }

  #addEach(keys: Iterable<string>) {
    for (const key of keys) this.#queue.add(key);
  }

  async #reconcile(key: string) {
    const { federation, clock } = this.#parts.context;
    const { records } = this;
    const record = records.record(key);
    if (!record) return this.#dropIfStray(key);
    const { object, removals } = record.spec;
    const noticeRef = noticeRefOf(record);
    const notice = noticeRef && records.watch.get(noticeRef);

    // The host itself is asked, since an approval must not delete the copies of an object that has just come back.
    const present = await federation.host.resource(object.federated).find(object, this.#parts.tasks);
    // A new object's first claim reads the record, so that must last until then.
    const isClaimed = present?.metadata.finalizers?.includes(finalizers.sync) === true;
    const isSucceeded = present?.metadata.uid !== object.uid && (isClaimed || !object.neededPolicy);
    const isRestored = this.#parts.standIns.get(entryIdOf(qualifiedName(object.target), keyOf(object)));
    const states = await Promise.all(
      removals.map(async (removal): Promise<State> => {
        if (present) return isSucceeded ? "over" : "waiting";
        return isRestored ? "over" : this.#settle(record, notice, removal);
      }),
    );
    const left = removals.filter((_, index) => states[index] !== "over");
    if (left.length === 0) {
      this.#held.delete(key);
      // The notice may carry the only approval, so it outlasts the record.
      await records.delete(record);
      if (notice) await records.delete(notice);
      return;
    }

    // An object that is still there reports its holds itself, and may yet change its record.
    if (!present) {
      this.#held.set(
        key,
        left.map(({ cluster }) => ({ name: cluster, status: "RemovalHeld" })),
      );
      const next = { ...record, spec: { object, removals: left } };
      await records.store(next);
      await records.notify(next);
    }
    if (states.includes("failed")) throw new TryAgain("A removal has failed");
    if (!states.includes("waiting")) return;
    const ageMs = clock.date() - Date.parse(record.metadata.creationTimestamp ?? "");
    this.#queue.addAfter(key, Math.max(soonestRecheckMs, Math.min(ageMs / 4, latestRecheckMs)));
  }

  /** A notice whose record is gone. Another control plane's is left alone. */
  async #dropIfStray(key: string) {
    const { federation } = this.#parts.context;
    const notice = this.records.watch.get(key);
    this.#held.delete(key);
    if (!notice) {
      const name = refOf(key).name;
      this.#addEach([...this.records.watch.objects.keys()].filter((other) => refOf(other).name === name));
    } else if (notice.spec.object.systemNamespace === federation.systemNamespace) {
      if (!this.records.watch.get(federation.systemRef(notice.metadata.name)))
        await this.records.delete(notice);
    }
  }

  async #settle(
    record: Stored<RemovalHold>,
    notice: RemovalHold | undefined,
    removal: Removal,
  ): Promise<State> {
    const { tasks, context, members, remove } = this.#parts;
    const { object } = record.spec;
    const cluster = members.get(removal.cluster);
    if (!cluster || !isSameCluster(record, cluster)) return "over";
    if (!members.isReady(cluster.name)) return "held";

    const [type, ref] = [typeIn(record), copyRefIn(record)];
    const namespaces = this.#parts.namespaces();
    if (namespaces && !namespaces.synced && !namespaces.refusal) return "waiting";
    const namespace = namespaces?.get(namespaceKeyOf(object.namespace));
    const desired = recordedGoal({ record, notice, removal, cluster, namespace });
    const onHost =
      type.target.kind === builtInTypes.namespaces.kind
        ? await context.federation.host.resource(type.target).find(ref, tasks)
        : undefined;
    const hostNamespaceUid = onHost?.metadata.uid;
    const writer = writerOf(type, { metadata: object }, context.settings.current.teams);
    const outcome = await remove({ cluster: cluster.name, type, ref, desired, writer, hostNamespaceUid });
    if (!outcome) return "held";
    if (outcome.state === "gone") return "over";
    if (outcome.state !== "failed") return stopOf(desired)?.hold && !desired.orphan ? "held" : "waiting";
    context.log.warn(
      { cluster: cluster.name, key: keyOf(object), status: outcome.status, error: outcome.message },
      "copy is not current",
    );
    return "failed";
  }
}
