import type {
  ApplyResult,
  ClusterPlan,
  CopyChange,
  Plan,
  RevisionChange,
} from "@fedkit/federation-client/admin";
import { groupBy, listSome } from "@fedkit/federation-core/api";
import { keyOf } from "@fedkit/kube-client";
import { colour, plain, withoutControls, type Colour } from "./output.js";
import { formatRolloutPreview } from "./rollout-view.js";

const colours: Partial<Record<string, Colour>> = {
  "+": "green",
  "-": "red",
  create: "green",
  delete: "red",
  recreate: "red",
  fail: "red",
};

export const contentLines = (contents: readonly string[] = []) =>
  contents.map((name) => `      and with it ${plain(name)}`);

/** `diff` is indented and coloured, under the line that names its object. */
export const diffLines = (diff: readonly string[]) =>
  diff.map((line) => `      ${colour(withoutControls(line), colours[line.charAt(0)])}`);

const actionWord = (action: string) => colour(action, colours[action] ?? "yellow");

export const formatChanges = (changes: readonly RevisionChange[]): string =>
  changes
    .flatMap((change) => [
      `${actionWord(change.action)} ${plain(`${change.kind} ${keyOf(change)}`)}`,
      ...diffLines(change.diff),
    ])
    .join("\n");

function linesOf(change: CopyChange): string[] {
  const { action, kind, replicas, message, diff = [], contents } = change;
  const moving = replicas ? ` (replicas ${replicas.from} -> ${replicas.to})` : "";
  return [
    `  ${actionWord(action)} ${plain(`${kind} ${keyOf(change)}${moving}${message ? `: ${message}` : ""}`)}`,
    ...contentLines(contents),
    // A new object's text is the input's own, and would bury the rest.
    ...diffLines(action === "create" ? [] : diff),
  ];
}

const section = (title: string, lines: string[]) =>
  [title + (lines.length > 0 ? ":" : ": no change"), ...lines].join("\n");

const sectionOf = ({ name, unknown, changes }: ClusterPlan) =>
  section(plain(`Cluster ${name}${unknown ? ` is unknown (${unknown})` : ""}`), changes.flatMap(linesOf));

export const formatClusterPlans = (clusters: readonly ClusterPlan[]) => clusters.map(sectionOf).join("\n\n");

/** One line for each set of clusters that gets the same new copies. */
export function describeNewCopies(copies: ApplyResult["newCopies"]): string[] {
  const byObject = groupBy(copies, (copy) => `${copy.kind} ${keyOf(copy)}`);
  const byClusters = groupBy(byObject, ([, each]) => each.map(({ cluster }) => cluster).join(", "));
  return [...byClusters].map(
    ([where, objects]) => `New copies go to ${where}: ${listSome(objects.map(([name]) => name))}`,
  );
}

export function formatPlan({ host, clusters, rollouts = [] }: Plan): string {
  return [
    section(
      "Host",
      host.map(
        (change) => `  ${change.action.replace(/d$/, "")} ${plain(`${change.kind} ${keyOf(change)}`)}`,
      ),
    ),
    ...clusters.map(sectionOf),
    ...rollouts.map(formatRolloutPreview),
  ].join("\n\n");
}
