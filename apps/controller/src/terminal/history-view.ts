import type { AppReport } from "@fedkit/federation-client/admin";
import type { AppAction } from "@fedkit/federation-core/api";
import { stateCell } from "./rollout-view.js";
import { formatTable } from "./table.js";

const nameOf = ({ user = "(unknown)", unverified }: Pick<AppAction, "user" | "unverified">) =>
  unverified ? `${user} (unverified)` : user;

function authorsIn(actions: readonly AppAction[] = []): string {
  const made = actions.filter(({ action }) => action === "Made");
  return [...new Set((made.length > 0 ? made : [{}]).map(nameOf))].join(", ");
}

function describeAction({ action, stage, toRevision, refusal }: AppAction): string {
  const words = action.replace(/(?<=.)[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  const subject = stage ? ` for stage ${stage}` : toRevision ? `, back to ${toRevision}` : "";
  return `${words}${subject}${refusal ? " (refused)" : ""}`;
}

/** The revisions, and below them who did what. */
export function formatHistory({ history = [], revision: latest, clusters = [] }: AppReport): string {
  const items = history.toSorted((a, b) => a.revision - b.revision);
  const revisions = items.map(({ revision, createdAt, objects, restartOf, actions, ...item }) => ({
    REVISION: revision,
    CREATED: createdAt,
    OBJECTS: objects,
    RESULT: stateCell(item.result ?? (revision === latest ? "Progressing" : "Superseded")),
    CLUSTERS: clusters.filter((cluster) => cluster.revision === revision).length,
    AUTHORS: authorsIn(actions),
    NOTE: restartOf ? `Restart of revision ${restartOf}` : null,
  }));
  const log = items
    .flatMap(({ revision, actions = [] }) => actions.map((action) => ({ revision, ...action })))
    .sort((a, b) => Date.parse(a.time) - Date.parse(b.time))
    .map((each) => ({
      TIME: each.time,
      REVISION: each.revision,
      USER: nameOf(each),
      ACTION: describeAction(each),
      COMMIT: each.commit,
      MESSAGE: each.message,
    }));
  return [revisions, log]
    .filter((rows) => rows.length > 0)
    .map(formatTable)
    .join("\n\n");
}
