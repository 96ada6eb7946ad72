import { keyOf } from "@fedkit/kube-client";
import type { Cancellable } from "@fedkit/wait-utils";
import { appKeyOf } from "../../api/app.js";
import { isKept } from "../../api/metadata.js";
import { locateCopies } from "../../plan/copy-name.js";
import { holdsIn, type Hold } from "../../plan/guard/holds.js";
import { rulesFor } from "../../plan/kinds.js";
import { listSome } from "../../plan/list-some.js";
import { forbiddenAmong, type RemovalRef } from "../guard/approvals.js";
import type { Affected, Forecast } from "./forecast.js";
import type { Proposal } from "./host-edits.js";

/** A copy that would be deleted from a member. */
export interface Deletion {
  cluster: string;
  kind: string;
  namespace?: string | undefined;
  name: string;
  /** Whether data goes with it, or its author has marked it to be kept. */
  holdsData: boolean;
  /** Marks one that the deletion guard would hold. Going ahead approves it. */
  isHeld?: boolean;
}

/** An app leaves a cluster only once its others are healthy, so there is no such removal to approve yet. */
function isMove({ object }: Affected, { cause }: Hold, future: Forecast): boolean {
  const isAppMoving = (future.apps.get(appKeyOf(object))?.moves?.length ?? 0) > 0;
  return isAppMoving && (cause === "AppMoved" || cause === "Rescheduled");
}

/**
 * By cluster, the ids of the holds that the edits themselves bring about. An earlier accident is never among them, so
 * that a routine `apply --yes` can't approve it.
 */
export function holdsCausedFor(affected: Affected, future: Forecast): Map<string, string> {
  const holds = [...future.desiredStateOf(affected).copies].flatMap(([cluster, copy]) =>
    copy.goal === "absent" && copy.hold && !isMove(affected, copy.hold, future)
      ? { cluster, ...copy.hold }
      : [],
  );
  if (holds.length === 0) return new Map();
  const earlier = affected.isDeletedNow ? undefined : future.storedStateOf(affected)?.guard?.removals;
  // With the guard off, only a kind that holds data is asked about.
  const { holdsData = false } = rulesFor(affected.type.target);
  return new Map(
    holds
      .filter(
        ({ cluster, id, onlyForVolumes }) =>
          id !== earlier?.get(cluster)?.id && (!onlyForVolumes || holdsData),
      )
      .map(({ cluster, id }) => [cluster, id]),
  );
}

interface Loss {
  deletion: Deletion;
  /** What going ahead has to approve. */
  approval: RemovalRef | undefined;
  /** Whether it is held for a reason that going ahead does not approve. */
  staysHeld: boolean;
  /** Whether it will be held, once its app has moved. */
  willBeHeld: boolean;
}

function lossesOf(affected: Affected, future: Forecast): Loss[] {
  const { type, object, ref } = affected;
  const { intent, copies } = future.desiredStateOf(affected);
  const holdsData = rulesFor(type.target).holdsData ?? (intent.goal === "delete" && isKept(object));
  const caused = holdsCausedFor(affected, future);
  const held = new Set(holdsIn(object, copies).map(({ cluster }) => cluster));
  const losers = [...copies].flatMap(([cluster, copy]) =>
    copy.goal === "absent" && !copy.orphan ? { cluster, hold: copy.hold } : [],
  );
  return losers.map(({ cluster, hold }) => {
    const willBeHeld =
      hold !== undefined &&
      isMove(affected, hold, future) &&
      (!hold.onlyForVolumes || hold.onlyForVolumes === "itself");
    const id = caused.get(cluster);
    const isHeld = held.has(cluster);
    return {
      deletion: {
        cluster,
        kind: type.target.kind,
        ...locateCopies(type, object),
        holdsData,
        ...(isHeld && { isHeld }),
      },
      approval: id === undefined ? undefined : { id, federated: { type: type.federated, ...ref } },
      staysHeld: isHeld && id === undefined && !willBeHeld,
      willBeHeld,
    };
  });
}

/** What going ahead deletes from the members, the approvals that this takes, and warnings about what stays held. */
export async function reviewDeletions(
  { federation }: Pick<Proposal, "federation">,
  future: Forecast,
  options: Cancellable,
): Promise<{ deletions: Deletion[]; approvals: RemovalRef[]; warnings: string[] }> {
  const losses = future.affected.flatMap((affected) => lossesOf(affected, future));
  const asked = losses.flatMap(({ approval }) => approval ?? []);
  const forbidden = new Set(await forbiddenAmong(federation.host, asked, options));
  const isForbidden = ({ approval }: Loss) => approval !== undefined && forbidden.has(approval);
  const warningAbout = (staying: Loss[], why: string) => {
    const copies = staying.map(
      ({ deletion }) => `${deletion.kind} ${keyOf(deletion)} from ${deletion.cluster}`,
    );
    return copies.length > 0 ? `The removal of ${listSome(copies)} ${why}. See "fedkit removals".` : [];
  };
  const going = losses.filter((loss) => !loss.staysHeld && !loss.willBeHeld && !isForbidden(loss));
  return {
    deletions: going.map(({ deletion }) => deletion),
    approvals: going.flatMap(({ approval }) => approval ?? []),
    warnings: [
      warningAbout(
        losses.filter(({ staysHeld }) => staysHeld),
        "is held already, and this does not approve it",
      ),
      warningAbout(
        losses.filter(({ willBeHeld }) => willBeHeld),
        "will be held once the app has moved",
      ),
      warningAbout(losses.filter(isForbidden), "will be held, since you may not delete the federated object"),
    ].flat(),
  };
}
