import { listSome } from "@fedkit/federation-core/api";
import { keyOf } from "@fedkit/kube-client";
import type { Forecast } from "../preview/forecast.js";
import { foreseeLosses, whyStillHeld, type Deletion, type Loss } from "../preview/losses.js";
import type { RemovalRef } from "../preview/removal-ref.js";
import { forbiddenAmong } from "../safety/approvals.js";

/** What going ahead deletes from the members, the approvals that this takes, and warnings about what stays held. */
export async function reviewDeletions(
  future: Forecast,
): Promise<{ deletions: Deletion[]; approvals: RemovalRef[]; warnings: string[] }> {
  const losses = await foreseeLosses(future);
  const asked = losses.flatMap(({ approval }) => approval ?? []);
  const forbidden = new Set(await forbiddenAmong(future.federation, asked));
  const isForbidden = ({ approval }: Loss) => approval !== undefined && forbidden.has(approval);
  const warningAbout = (staying: Loss[], why: string) => {
    const copies = staying.map(
      ({ deletion }) => `${deletion.kind} ${keyOf(deletion)} from ${deletion.cluster}`,
    );
    return copies.length > 0 ? `The removal of ${listSome(copies)} ${why}. See "fedkit removals".` : [];
  };
  const going = losses.filter((loss) => !loss.staysHeld && !isForbidden(loss));
  return {
    deletions: going.map(({ deletion }) => deletion),
    approvals: going.flatMap(({ approval }) => approval ?? []),
    warnings: [
      ...Object.entries(whyStillHeld).map(([reason, why]) =>
        warningAbout(
          losses.filter(({ staysHeld }) => staysHeld === reason),
          why,
        ),
      ),
      warningAbout(losses.filter(isForbidden), "will be held, since you may not delete the federated object"),
    ].flat(),
  };
}
