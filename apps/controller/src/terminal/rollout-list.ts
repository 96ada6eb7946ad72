import type { RolloutList } from "@fedkit/federation-client/admin";
import { plain } from "./output.js";
import { stateCell } from "./rollout-view.js";
import { yesOrNo } from "./status-view.js";
import { formatTable } from "./table.js";

/** Without `namespace`, the list is of every namespace. */
export function formatRolloutList({ apps }: RolloutList, namespace: string | undefined): string {
  if (apps.length === 0)
    return plain(namespace ? `There is no app in namespace ${namespace}. Try -A.` : "There is no app.");
  return formatTable(
    apps.map((app) => ({
      NAMESPACE: namespace ? null : app.namespace,
      APP: app.name,
      READY: yesOrNo(app.ready),
      PHASE: stateCell(app.phase ?? "Pending"),
      PAUSED: app.paused ? "yes" : undefined,
      SETTINGS: app.heldSettings ? "held" : null,
      REVISION: app.revision,
      STAGE: app.stage,
      WHY: app.message,
    })),
  );
}
