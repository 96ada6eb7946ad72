import type { CopyChange, Plan } from "@fedkit/federation-client/admin";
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

function linesOf(change: CopyChange): string[] {
  const { action, kind, replicas, message, diff = [], contents = [] } = change;
  const moving = replicas ? ` (replicas ${replicas.from} -> ${replicas.to})` : "";
  return [
    `  ${colour(action, colours[action] ?? "yellow")} ${plain(`${kind} ${keyOf(change)}${moving}${message ? `: ${message}` : ""}`)}`,
    ...contents.map((name) => `      and with it ${plain(name)}`),
    // A new object's text is the input's own, and would bury the rest.
    ...(action === "create" ? [] : diff).map(
      (line) => `      ${colour(withoutControls(line), colours[line.charAt(0)])}`,
    ),
  ];
}

export function formatPlan({ host, clusters }: Plan): string {
  const section = (title: string, lines: string[]) =>
    [title + (lines.length > 0 ? ":" : ": no change"), ...lines].join("\n");
  return [
    section(
      "Host",
      host.map(
        (change) => `  ${change.action.replace(/d$/, "")} ${plain(`${change.kind} ${keyOf(change)}`)}`,
      ),
    ),
    ...clusters.map(({ name, unknown, changes }) =>
      section(plain(`Cluster ${name}${unknown ? ` is unknown (${unknown})` : ""}`), changes.flatMap(linesOf)),
    ),
  ].join("\n\n");
}
