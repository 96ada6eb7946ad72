import { entryIn, type FleetApp, type RemovalHold } from "@fedkit/federation-core/api";
import {
  deletedAppListensMs,
  endpointsIn,
  hasListeners,
  holdsOfObject,
  holdsOfRecord,
  overflowOf,
  refusedEndpoints,
  withHolds,
  withMembers,
  withRelease,
  withoutApp,
  withoutDeliveries,
  withoutUnwanted,
  type Holds,
  type Outbox,
  type RolloutRecord,
} from "@fedkit/federation-core/apps";
import { noticeRefOf } from "@fedkit/federation-core/safety";
import { isNotFound, keyOf, type Stored } from "@fedkit/kube-client";
import type { WorkQueue } from "@fedkit/wait-utils";
import type { FederatedObjects } from "../../fleet/federated-objects.js";
import type { TypeCaches } from "../../fleet/member-copies.js";
import type { MemberList } from "../../fleet/member-list.js";
import type { LoopParts } from "../../runtime/context.js";
import { startQueue } from "../../runtime/queue.js";
import { Supervisor } from "../../runtime/supervisor.js";
import type { TaskGroup } from "../../runtime/task-group.js";
import { Topic } from "../../runtime/topic.js";
import type { Watch } from "../../runtime/watch.js";
import { Endpoints } from "../endpoints/endpoints.js";
import { Courier } from "./courier.js";
import { OutboxStore } from "./outbox-store.js";

/** What the hold loop keeps. */
interface HoldSource {
  watch: Watch<RemovalHold>;
  record(key: string): RemovalHold | undefined;
}

/** How long a controller that stops may take to finish a delivery, and a new rollout may wait for the outbox. */
const graceMs = 2000;
/** Between two looks at the holds. */
const gatherMs = 1000;

/** Turns what the loops have stored into notifications, and has them sent. No loop waits for an endpoint. */
export class Notifier {
  /** The key of an app whose `warningsFor` may have changed. */
  readonly changes = new Topic<string>();
  readonly #parts: LoopParts & { members: MemberList; apps: Watch<FleetApp> };
  readonly #store: OutboxStore;
  readonly #queue: WorkQueue;
  readonly #couriers = new Map<string, Supervisor<Courier>>();
  /** Of the apps whose loops have read theirs. */
  readonly #records = new Map<string, RolloutRecord | undefined>();
  readonly #types = new Set<{ objects: FederatedObjects; holds: Map<string, Holds> }>();
  #holdRecords: HoldSource | undefined;
  #holdsSeenAtMs: ReadonlyMap<string, number> = new Map();

  constructor(parts: LoopParts & { members: MemberList; apps: Watch<FleetApp> }) {
    const { tasks, context, members, apps } = parts;
    const lingering = new AbortController();
    const { signal } = lingering;
    tasks.onStop(() => setTimeout(() => lingering.abort("stopped"), graceMs).unref());
    this.#parts = parts;
    this.#store = new OutboxStore(parts, signal);
    this.#queue = startQueue(tasks, context, {
      name: "notifications:fleet",
      concurrency: 1,
      handle: () => this.#lookAtFleet(),
    });
    tasks.keepIn(context.metrics.outboxes, () => this.#store.current?.waiting ?? []);

    const endpoints = new Endpoints(tasks, context);
    const startCouriers = () => {
      const names = context.settings.current.endpoints?.map(({ name }) => name) ?? [];
      for (const name of new Set([...names, ...this.#couriers.keys()]))
        entryIn(this.#couriers, name, () => new Supervisor(tasks)).ensure(
          names.includes(name) ? name : undefined,
          (own, endpoint) =>
            new Courier({
              tasks: own,
              context,
              endpoint,
              endpoints,
              store: this.#store,
              changes: this.changes,
              signal,
            }),
        );
    };
    startCouriers();
    context.settings.onChange(
      tasks,
      ({ endpoints = [], notify = [] }) => [endpoints, notify],
      () => {
        startCouriers();
        this.#lookAtAll();
      },
    );
    this.#store.stateChanges.subscribe(tasks, () => this.#lookAtAll());
    apps.changes.subscribe(tasks, ({ key }) => this.#lookAtApp(key));
    // At once, since a member can be lost and back before a queue gets to it.
    members.changes.subscribe(tasks, () => this.#lookAtMembers());
    apps.stateChanges.subscribe(tasks, () => this.#lookSoon());
  }

  /** Call it once the members are known, and every type is followed. */
  start(holdRecords: HoldSource): void {
    this.#holdRecords = holdRecords;
    for (const topic of [holdRecords.watch.changes, holdRecords.watch.stateChanges])
      topic.subscribe(this.#parts.tasks, () => this.#lookSoon());
    this.#lookAtFleet();
  }

  /** Follows one type's holds until the task group stops. */
  follow(tasks: TaskGroup, { type, objects }: TypeCaches): void {
    const holds = new Map<string, Holds>();
    const file = (key: string) => {
      const object = objects.get(key);
      const found = object && holdsOfObject(type, object);
      if (found?.standing.length) holds.set(key, found);
      else if (!holds.delete(key)) return;
      this.#lookSoon();
    };
    const fileAll = () => {
      for (const key of [...objects.objects.keys(), ...holds.keys()]) file(key);
      this.#lookSoon();
    };
    tasks.keepIn(this.#types, { objects, holds });
    objects.changes.subscribe(tasks, ({ key }) => file(key));
    objects.stateChanges.subscribe(tasks, fileAll);
    fileAll();
  }

  /** Call it with each record that is read or stored. */
  note(key: string, record: RolloutRecord | undefined): void {
    this.#records.set(key, record);
    this.#lookAtApp(key);
  }

  forget(key: string): void {
    this.#records.delete(key);
  }

  /** Await it before a record loses its rollout, which until then is the only trace of that rollout's events. */
  async secure(key: string): Promise<void> {
    const { context, apps } = this.#parts;
    if (!apps.get(key)?.spec?.notify?.length) return;
    await new Promise<void>((resolve) => {
      const cancel = context.clock.startTimer(resolve, graceMs);
      void this.#store.flush().finally(cancel).finally(resolve);
    });
  }

  /** What the app's status should say of its endpoints. */
  warningsFor(app: Stored<FleetApp>): string[] {
    const key = keyOf(app.metadata);
    const { checks, notify } = refusedEndpoints(app, this.#parts.context.settings.current);
    const failures = endpointsIn(app.spec?.notify).flatMap((endpoint) => {
      const problem = this.#couriers.get(endpoint)?.value?.problems.get(key);
      const isKnown = problem === undefined || notify.some((refusal) => refusal.startsWith(problem));
      return isKnown ? [] : `${problem}, so its notifications wait`;
    });
    const { problem } = this.#store;
    const unstored =
      problem && app.spec?.notify?.length ? [`Its notifications can't be stored: ${problem}`] : [];
    return [...checks, ...notify, ...failures, ...unstored];
  }

  #lookSoon() {
    const outbox = this.#store.current;
    if (outbox && hasListeners(outbox, this.#parts.context.settings.current))
      this.#queue.addAfter("", gatherMs);
  }

  #lookAtAll() {
    for (const key of this.#records.keys()) {
      this.#lookAtApp(key);
      this.changes.publish(key);
    }
    this.#lookAtFleet();
    for (const { endpoint, owner } of this.#store.current?.waiting ?? [])
      this.#couriers.get(endpoint)?.value?.wake(owner);
  }

  #lookAtApp(key: string) {
    const { context, apps } = this.#parts;
    const [app, outbox] = [apps.get(key), this.#store.current];
    if (app && outbox && this.#records.has(key))
      this.#update(
        withRelease(outbox, { key, app, record: this.#records.get(key), nowMs: context.clock.date() }),
      );
    if (app && !outbox?.holds) this.#lookAtFleet();
    if (!app) this.#lookSoon();
  }

  #lookAtMembers() {
    const { context, members, apps } = this.#parts;
    const [outbox, settings] = [this.#store.current, context.settings.current];
    if (!outbox || !this.#holdRecords || !hasListeners(outbox, settings) || !(apps.synced || apps.refusal))
      return;
    const { clusters } = members;
    this.#update(
      withMembers(outbox, { clusters, apps: apps.objects, settings, nowMs: context.clock.date() }),
    );
  }

  #lookAtFleet() {
    const { context, apps } = this.#parts;
    const [settings, nowMs, records] = [context.settings.current, context.clock.date(), this.#holdRecords];
    this.#lookAtMembers();
    let outbox = this.#store.current;
    if (!outbox || !records) return;
    const deleted = apps.synced ? Object.keys(outbox.apps).filter((key) => !apps.get(key)) : [];
    for (const key of deleted) outbox = withoutApp(outbox, key, nowMs);
    if (deleted.length > 0) this.#queue.addAfter("", deletedAppListensMs / 10, "background");

    const watches = [records.watch, ...[...this.#types].map(({ objects }) => objects)];
    // The holds that count as old news must all be in sight.
    const canLook = outbox.holds ?? watches.every(({ synced, refusal }) => synced || refusal);
    if (canLook && hasListeners(outbox, settings)) {
      const recorded = [...records.watch.objects.keys()].flatMap((key) => {
        const record = records.record(key);
        const noticeRef = record && noticeRefOf(record);
        return record ? holdsOfRecord(record, noticeRef && records.watch.get(noticeRef)) : [];
      });
      const holds = [...[...this.#types].flatMap((type) => [...type.holds.values()]), ...recorded];
      const isComplete = watches.every(({ synced, refusal }) => synced || isNotFound(refusal));
      ({ outbox, seenAtMs: this.#holdsSeenAtMs } = withHolds(outbox, {
        holds,
        isComplete,
        seenAtMs: this.#holdsSeenAtMs,
        settings,
        nowMs,
      }));
      if (this.#holdsSeenAtMs.size > 0) this.#lookSoon();
    }
    this.#update(withoutUnwanted(outbox, settings));
  }

  #update(given: Outbox) {
    const { log, metrics, settings } = this.#parts.context;
    const before = this.#store.current;
    if (given === before) return;
    const outbox = withoutUnwanted(given, settings.current);
    const dropped = new Set(overflowOf(outbox));
    for (const { endpoint } of dropped) metrics.notifications.inc({ endpoint, result: "dropped" });
    if (dropped.size > 0)
      log.warn({ count: dropped.size }, "notifications were dropped, since too many wait");
    this.#store.set(withoutDeliveries(outbox, (each) => dropped.has(each)));
    if (outbox.waiting === before?.waiting) return;
    const [old, now] = [new Set(before?.waiting), new Set(outbox.waiting)];
    for (const each of [...now, ...old])
      if (old.has(each) !== now.has(each)) this.#couriers.get(each.endpoint)?.value?.wake(each.owner);
  }
}
