// What has been told and what is still to be sent. Both are stored in one write, so no event is lost or made twice.
// Whatever is there when someone begins to listen counts as told. Each function returns the same outbox if nothing is new.
import { excessOf, jsonEqual, refOf } from "@fedkit/kube-client/offline";
import { endpointRefusal } from "../../api/gates/endpoint.js";
import { groupBy } from "../../api/lists.js";
import type { FleetApp } from "../../api/resources/app.js";
import type { Settings } from "../../api/resources/settings.js";
import type { RolloutRecord } from "../record/record.js";
import { noticeOf, type Notice } from "./notice.js";
import { releaseEvents } from "./release-events.js";

export interface Delivery {
  endpoint: string;
  /** The key of the app that asks for it. It is empty if the KubeFedConfig does. */
  owner: string;
  notice: Notice;
}

interface Listener {
  endpoints: readonly string[];
  rollout: string;
  /** The names of that rollout's events. */
  told: readonly string[];
  deletedAtMs?: number | undefined;
}

export interface Outbox {
  /** By key, the apps that have `notify`. */
  apps: Readonly<Record<string, Listener>>;
  /** By UID, since when each member has been ready, or an empty text if it is not. Absent while nobody listens. */
  members?: Readonly<Record<string, string>> | undefined;
  /** Digests of the holds that have been told. Absent while nobody listens. */
  holds?: readonly string[] | undefined;
  /** Oldest first. */
  waiting: readonly Delivery[];
}

export const emptyOutbox: Outbox = { apps: {}, waiting: [] };
const mostWaiting = 1000;
/** The removals that an uninstall leaves are held only after the app has gone. */
export const deletedAppListensMs = 10 * 60_000;

export const endpointsIn = (notify: readonly { endpoint: string }[] = []) => [
  ...new Set(notify.map(({ endpoint }) => endpoint)),
];

export const hasListeners = ({ apps }: Outbox, { notify = [] }: Settings) =>
  notify.length > 0 || Object.keys(apps).length > 0;

export function deliveriesFor({ apps }: Outbox, app: string, notice: Notice): Delivery[] {
  return apps[app]?.endpoints.map((endpoint) => ({ endpoint, owner: app, notice })) ?? [];
}

export function withDeliveries(outbox: Outbox, added: readonly Delivery[]): Outbox {
  return added.length > 0 ? { ...outbox, waiting: [...outbox.waiting, ...added] } : outbox;
}

export function withoutDeliveries(outbox: Outbox, isOver: (delivery: Delivery) => boolean): Outbox {
  const waiting = outbox.waiting.filter((delivery) => !isOver(delivery));
  return waiting.length < outbox.waiting.length ? { ...outbox, waiting } : outbox;
}

/** What must go for the outbox to fit: the oldest of whichever namespace has the most, so that a flood harms no other. */
export function overflowOf({ waiting }: Outbox): Delivery[] {
  if (waiting.length <= mostWaiting) return [];
  const queues = [...groupBy(waiting, ({ owner }) => refOf(owner).namespace).values()];
  const longest = () => queues.reduce((one, other) => (other.length > one.length ? other : one));
  return Array.from({ length: waiting.length - mostWaiting }, () => longest().shift() ?? []).flat();
}

function withListener(outbox: Outbox, key: string, listener: Listener | undefined): Outbox {
  if (jsonEqual(listener, outbox.apps[key])) return outbox;
  const { [key]: replaced, ...others } = outbox.apps;
  return { ...outbox, apps: listener ? { [key]: listener, ...others } : others };
}

/** After a look at one app and its stored record. */
export function withRelease(
  outbox: Outbox,
  {
    key,
    app,
    record,
    nowMs,
  }: { key: string; app: FleetApp; record: RolloutRecord | undefined; nowMs: number },
): Outbox {
  const known = outbox.apps[key];
  const endpoints = excessOf(app) ? (known?.endpoints ?? []) : endpointsIn(app.spec?.notify);
  if (!known && endpoints.length === 0) return outbox;
  const kept = withoutDeliveries(
    outbox,
    ({ owner, endpoint }) => owner === key && !endpoints.includes(endpoint),
  );
  if (endpoints.length === 0) return withListener(kept, key, undefined);

  const { rollout, events } = releaseEvents(key, record, app.status);
  const told = known?.rollout === rollout ? known.told : [];
  const news = events.filter(({ name }) => !told.includes(name));
  const next = withListener(kept, key, {
    endpoints,
    rollout,
    told: [...told, ...news.map(({ name }) => name)],
  });
  if (!known) return next;
  const notices = news.map(({ name, ...said }) =>
    noticeOf([rollout || (app.metadata.uid ?? ""), name], { app: key, ...said }, nowMs),
  );
  return withDeliveries(
    next,
    notices.flatMap((notice) => deliveriesFor(next, key, notice)),
  );
}

/** What a deleted app has still to send stays. */
export function withoutApp(outbox: Outbox, key: string, nowMs: number): Outbox {
  const known = outbox.apps[key];
  if (!known) return outbox;
  const { deletedAtMs = nowMs } = known;
  return withListener(
    outbox,
    key,
    nowMs - deletedAtMs < deletedAppListensMs ? { ...known, deletedAtMs } : undefined,
  );
}

/** Without what the KubeFedConfig no longer asks for, what an app that is gone could never send, and what nobody follows. */
export function withoutUnwanted(given: Outbox, settings: Settings): Outbox {
  const { notify, endpoints } = settings;
  const isIdle = (given.holds ?? given.members) && !hasListeners(given, settings);
  const outbox = isIdle ? { ...emptyOutbox, waiting: given.waiting } : given;
  const wanted = endpointsIn(notify);
  return withoutDeliveries(outbox, ({ owner, endpoint }) =>
    owner
      ? !outbox.apps[owner] &&
        endpointRefusal(endpoints, endpoint, refOf(owner).namespace ?? "") !== undefined
      : !wanted.includes(endpoint),
  );
}
