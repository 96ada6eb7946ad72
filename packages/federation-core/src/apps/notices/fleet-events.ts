// Lost members and held removals. An app hears of its own, and the KubeFedConfig's `notify` of all.
import { jsonEqual, type ObjectMeta } from "@fedkit/kube-client/offline";
import { hashJson } from "@fedkit/version-manager/offline";
import { annotationOf } from "../../api/annotations.js";
import { describeCause, type RemovalCause } from "../../api/hold.js";
import { groupBy, listSome, uniqueBy } from "../../api/lists.js";
import { appKeyOf, type FleetApp } from "../../api/resources/app.js";
import { readyCondition } from "../../api/resources/cluster.js";
import type { FederatedObject } from "../../api/resources/federated.js";
import type { FederatedType } from "../../api/resources/federated-type.js";
import type { JoinedCluster } from "../../api/resources/joined-cluster.js";
import type { RemovalHold } from "../../api/resources/removal-hold.js";
import type { Settings } from "../../api/resources/settings.js";
import { namesForeignApp } from "../../placement/teams.js";
import { holdIn, wishesFor } from "../../safety/hold-record.js";
import { reportedHolds } from "../../safety/reported-holds.js";
import { noticeOf, rolloutCommand, type Notice } from "./notice.js";
import { deliveriesFor, endpointsIn, withDeliveries, type Delivery, type Outbox } from "./outbox.js";

const forAdministrator = ({ notify }: Settings, notice: Notice): Delivery[] =>
  endpointsIn(notify).map((endpoint) => ({ endpoint, owner: "", notice }));

interface MembersInput {
  clusters: readonly JoinedCluster[];
  /** By key. */
  apps: ReadonlyMap<string, FleetApp>;
  settings: Settings;
  nowMs: number;
}

/** A member is lost when it stops being ready. One that has been ready only since later was lost between two looks. */
export function withMembers(outbox: Outbox, { clusters, apps, settings, nowMs }: MembersInput): Outbox {
  const members: Record<string, string> = {};
  const deliveries = clusters.flatMap(({ name: cluster, object }) => {
    const { uid = "" } = object.metadata;
    const ready = readyCondition(object);
    const before = outbox.members?.[uid] ?? "";
    if (!ready) {
      members[uid] = before;
      return [];
    }
    const since = (members[uid] = ready.status === "True" ? (ready.lastTransitionTime ?? "-") : "");
    if (!before || (since && (since <= before || before === "-"))) return [];

    const state = since ? "was not ready for a while, and is back" : "is no longer ready";
    const said = { phase: "MemberLost", cluster, reason: since ? undefined : ready.reason } as const;
    const lost = (whose: string, command: string, app?: string) =>
      noticeOf(
        [uid, before],
        { app, message: `The member ${cluster}${whose} ${state}.`, command, ...said },
        nowMs,
      );
    const users = Object.keys(outbox.apps).filter((key) =>
      apps.get(key)?.status?.clusters?.some(({ name }) => name === cluster),
    );
    return [
      ...forAdministrator(settings, lost("", "fedkit status")),
      ...users.flatMap((app) =>
        deliveriesFor(outbox, app, lost(`, which has the app ${app},`, rolloutCommand("status", app), app)),
      ),
    ];
  });
  return jsonEqual(members, outbox.members) ? outbox : withDeliveries({ ...outbox, members }, deliveries);
}

/** It is the same on a federated object and on the record that the object leaves. */
const digestOf = (uid: string | undefined, id: string) => hashJson([uid ?? "", id]).slice(0, 10);

export interface HeldRemoval {
  digest: string;
  cluster: string;
  cause: RemovalCause;
  kind: string;
  /** Of the federated object. */
  metadata: ObjectMeta;
}

export interface Holds {
  held: HeldRemoval[];
  /** The digests of holds that still stand, even if status does not show them just now, as while a member is away. */
  standing: string[];
}

export function holdsOfObject({ target }: FederatedType, object: FederatedObject): Holds {
  const { metadata } = object;
  // This runs at each change of every object, and nearly none has a hold.
  const isHeld = object.status?.clusters?.some(({ status }) => status === "RemovalHeld");
  const held = (isHeld ? reportedHolds(object) : []).map(({ cluster, hold: { id, cause } }) => ({
    digest: digestOf(metadata.uid, id),
    cluster,
    cause,
    kind: target.kind,
    metadata,
  }));
  const noted = annotationOf(object, "heldRemovals").map((id) => digestOf(metadata.uid, id));
  return { held, standing: [...noted, ...held.map(({ digest }) => digest)] };
}

export function holdsOfRecord(record: RemovalHold, notice: RemovalHold | undefined): Holds {
  const { object, removals } = record.spec;
  const { approved, isKept } = wishesFor(record, notice);
  const metadata = { ...record.metadata, namespace: object.namespace, name: object.name };
  const held = removals
    .filter(({ id }) => !isKept && !approved.includes(id))
    .map((removal) => ({
      digest: digestOf(object.uid, removal.id),
      cluster: removal.cluster,
      cause: holdIn(removal).cause,
      kind: object.target.kind,
      metadata,
    }));
  return { held, standing: removals.map(({ id }) => digestOf(object.uid, id)) };
}

/** A hold is told once it has lasted this long, since `apply --yes` approves one only after it has come about. */
const settleMs = 5000;
/** The holds of one accident come one by one, and share a notification unless they keep coming for this long. */
const longestGatherMs = 60_000;

interface HoldsInput {
  holds: readonly Holds[];
  /** False while some holds may be out of sight. */
  isComplete: boolean;
  /** From the last result. */
  seenAtMs: ReadonlyMap<string, number>;
  settings: Settings;
  nowMs: number;
}

function holdNotice(group: readonly HeldRemoval[], app: string, nowMs: number): Notice[] {
  const [first] = group;
  if (!first) return [];
  const { cluster, cause, metadata } = first;
  const { namespace } = metadata;
  const names = listSome(
    group.map(({ kind, metadata: { name = "" } }) => `${kind} ${name.slice(0, 63)}`).sort(),
  );
  const whose = app ? ` of the app ${app}` : namespace ? ` in the namespace ${namespace}` : "";
  const said = {
    phase: "RemovalHeld",
    ...(app ? { app } : { namespace }),
    cluster,
    reason: cause,
    message: `In ${cluster}, the removal of ${names}${whose} waits for an approval. ${describeCause(cause)}.`,
    command: `fedkit removals list${namespace ? ` -n ${namespace}` : ""} --cluster ${cluster}`,
  } as const;
  // The same accident can happen twice.
  return [noticeOf([group.map(({ digest }) => digest).sort(), nowMs], said, nowMs)];
}

/** `seenAtMs` has the holds that are yet to be told. Look again while there are any. */
export function withHolds(outbox: Outbox, { holds, isComplete, seenAtMs, settings, nowMs }: HoldsInput) {
  const standing = new Set(holds.flatMap((each) => each.standing));
  const held = uniqueBy(
    holds.flatMap((each) => each.held),
    ({ digest }) => digest,
  );
  const known = outbox.holds ?? held.map(({ digest }) => digest);
  const told = new Set(isComplete ? known.filter((digest) => standing.has(digest)) : known);
  const appOf = ({ metadata }: HeldRemoval) =>
    namesForeignApp({ metadata, spec: {} }, settings.teams) ? "" : appKeyOf({ metadata });
  const groups = groupBy(
    held.filter(({ digest }) => !told.has(digest)),
    (each) => [appOf(each), each.metadata.namespace, each.cluster, each.cause].join(" "),
  );

  const untold = new Map<string, number>();
  const deliveries = [...groups.values()].flatMap((group) => {
    const times = group.map(({ digest }) => [digest, seenAtMs.get(digest) ?? nowMs] as const);
    const isDue =
      times.every(([, atMs]) => nowMs - atMs >= settleMs) ||
      times.some(([, atMs]) => nowMs - atMs >= longestGatherMs);
    for (const [digest, atMs] of times) {
      if (isDue) told.add(digest);
      else untold.set(digest, atMs);
    }
    const app = group[0] ? appOf(group[0]) : "";
    return (isDue ? holdNotice(group, app, nowMs) : []).flatMap((notice) =>
      uniqueBy(
        [...deliveriesFor(outbox, app, notice), ...forAdministrator(settings, notice)],
        ({ endpoint }) => endpoint,
      ),
    );
  });
  const isSame = jsonEqual([...told], outbox.holds);
  return {
    outbox: isSame ? outbox : withDeliveries({ ...outbox, holds: [...told] }, deliveries),
    seenAtMs: untold,
  };
}
