import { explaining } from "@fedkit/federation-core/api";
import { isSameEntry, type Entry, type Revision } from "@fedkit/federation-core/apps";
import {
  InputError,
  isJsonObject,
  type Connectable,
  type KubeObject,
  type ObjectRef,
} from "@fedkit/kube-client";
import { isForbidden } from "../../client/requests/forbidden.js";
import { RolloutStore } from "../../client/rollout-store.js";
import { checkOptions } from "../host/admin-client.js";
import { openApp, type AppQuery } from "../host/apps.js";
import { diffCopies } from "../preview/diff-copies.js";

export interface RevisionChange extends ObjectRef {
  /** "restart" is for a workload whose pods roll only because their configuration has changed. */
  action: "create" | "update" | "restart" | "delete";
  kind: string;
  /** The lines of a unified diff, with a Secret's values masked. */
  diff: string[];
}

/** The rest stands beside the template's fields, so that a Secret's overrides are masked as any unknown field is. */
function documentOf({ content: { template, annotations, ...rest } }: Entry): KubeObject {
  const settings = Object.keys(annotations ?? {}).length > 0 && { settings: annotations };
  return {
    ...template,
    metadata: isJsonObject(template?.metadata) ? template.metadata : {},
    ...rest,
    ...settings,
  };
}

function changeOf(entry: Entry, before: Entry | undefined, after: Entry | undefined): RevisionChange {
  const { kind, namespace, name } = entry;
  const action = !after
    ? "delete"
    : !before
      ? "create"
      : before.digest === after.digest
        ? "restart"
        : "update";
  return {
    action,
    kind,
    namespace,
    name,
    diff: after ? diffCopies(entry, before && documentOf(before), documentOf(after)) : [],
  };
}

/** How two of an app's revisions differ. It needs the right to read Secrets in the system namespace. */
export async function diffRevisions(
  host: Connectable,
  query: AppQuery & { from: number; to: number },
): Promise<RevisionChange[]> {
  checkOptions(query, { from: "number", to: "number" });
  const { federation, app, subject } = await openApp(host, query);
  const store = new RolloutStore(federation, app.metadata, query);
  const hidden = `What the revisions hold is unknown, since you may not read the Secrets in ${federation.systemNamespace}.`;
  const stored = await store.readRecord().catch(explaining(isForbidden, () => hidden));
  const { history = [] } = stored?.record ?? {};
  async function read(number: number): Promise<Revision["entries"]> {
    const item = history.find(({ revision }) => revision === number);
    const revision = item && (await store.readRevision(item));
    if (revision) return revision.entries;
    const kept = history.map((each) => each.revision).join(", ") || "none";
    throw new InputError(`${subject} has no revision ${number}. It keeps: ${kept}.`);
  }
  const [before, after] = [await read(query.from), await read(query.to)];
  return [...new Map([...before, ...after]).values()]
    .filter(({ id }) => !isSameEntry(before.get(id), after.get(id)))
    .sort((a, b) => a.step - b.step || (a.id < b.id ? -1 : 1))
    .map((entry) => changeOf(entry, before.get(entry.id), after.get(entry.id)));
}
