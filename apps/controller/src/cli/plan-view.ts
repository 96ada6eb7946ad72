import type { ClusterPlan, CopyChange, Plan } from "@fedkit/federation-client/admin";
import { keyOf } from "@fedkit/kube-client";
import { colour, plain, withoutControls, type Colour } from "./output.js";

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

function linesOf(change: CopyChange): string[] {
  const { action, kind, replicas, message, diff = [], contents } = change;
  const moving = replicas ? ` (replicas ${replicas.from} -> ${replicas.to})` : "";
  return [
    `  ${colour(action, colours[action] ?? "yellow")} ${plain(`${kind} ${keyOf(change)}${moving}${message ? `: ${message}` : ""}`)}`,
    ...contentLines(contents),
    // A new object's text is the input's own, and would bury the rest.
    ...(action === "create" ? [] : diff).map(
      (line) => `      ${colour(withoutControls(line), colours[line.charAt(0)])}`,
    ),
  ];
}

const section = (title: string, lines: string[]) =>
  [title + (lines.length > 0 ? ":" : ": no change"), ...lines].join("\n");

const sectionOf = ({ name, unknown, changes }: ClusterPlan) =>
  section(plain(`Cluster ${name}${unknown ? ` is unknown (${unknown})` : ""}`), changes.flatMap(linesOf));

export const formatClusterPlans = (clusters: readonly ClusterPlan[]) => clusters.map(sectionOf).join("\n\n");

export function formatPlan({ host, clusters }: Plan): string {
  return [
    section(
      "Host",
      host.map(
        (change) => `  ${change.action.replace(/d$/, "")} ${plain(`${change.kind} ${keyOf(change)}`)}`,
      ),
    ),
    ...clusters.map(sectionOf),
  ].join("\n\n");
}
