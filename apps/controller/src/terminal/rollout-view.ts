import type { AppReport, Move, RolloutPreview } from "@fedkit/federation-client/admin";
import type { AppCluster, AppStage } from "@fedkit/federation-core/api";
import { keyOf } from "@fedkit/kube-client";
import { plain, type Colour } from "./output.js";
import { formatTable, paint, type Cell } from "./table.js";

const colours: Partial<Record<string, Colour>> = {
  Complete: "green",
  Healthy: "green",
  Passed: "green",
  Chosen: "green",
  Good: "green",
  Bad: "red",
  Failed: "red",
  RolledBack: "red",
  Unreachable: "red",
};
export const stateCell = (text: string): Cell => ({ text, colour: colours[text] ?? "yellow" });

/** As `1h5m` or `30s`. */
function formatSeconds(total: number): string {
  const parts = { h: Math.floor(total / 3600), m: Math.floor(total / 60) % 60, s: total % 60 };
  return (
    Object.entries(parts)
      .map(([unit, count]) => (count > 0 ? `${count}${unit}` : ""))
      .join("") || "0s"
  );
}

function soakOf({ soakSeconds, soakEndsAt }: AppStage, nowMs: number): string | undefined {
  if (!soakSeconds) return undefined;
  if (!soakEndsAt) return formatSeconds(soakSeconds);
  const left = Math.min(soakSeconds, Math.max(0, Math.ceil((Date.parse(soakEndsAt) - nowMs) / 1000)));
  return `${formatSeconds(left)} left of ${formatSeconds(soakSeconds)}`;
}

/** A stage is named only in the row of its first cluster. */
function rowsOf(stage: AppStage, clusters: readonly AppCluster[], nowMs: number): Record<string, Cell>[] {
  const own = clusters.filter((cluster) => cluster.stage === stage.name);
  return (own.length > 0 ? own : [undefined]).map((cluster, index) => ({
    STAGE: index === 0 ? stage.name : null,
    STATE: index === 0 ? stateCell(stage.state) : null,
    SOAK: index === 0 ? soakOf(stage, nowMs) : null,
    APPROVAL: index === 0 ? stage.approval : null,
    OPENS: index === 0 ? stage.opensAt : null,
    CLUSTER: cluster?.name,
    REVISION: cluster?.pinnedRevision
      ? `${cluster.revision} (${cluster.pinnedRevision} is due)`
      : cluster?.revision === 0
        ? undefined
        : cluster?.revision,
    HEALTH: cluster && stateCell(cluster.health),
    MESSAGE: cluster?.message,
  }));
}

function adviceFor({
  phase,
  reason,
  name,
  namespace = "",
  revision = 0,
  stages,
  history,
  review,
}: AppReport): string | undefined {
  const command = (verb: string, flags = "") => `"fedkit ${verb} ${name} -n ${namespace}${flags}"`;
  const approval = (flags = "") => command("rollout approve", ` --revision ${revision}${flags}`);
  const untested = stages?.find(({ state }) => state === "Untested");
  if (untested)
    return `Put that right, or go on without that test with ${approval(` --stage ${untested.name}`)}.`;
  if (reason === "AuthorUnknown" || reason === "PolicyMissing") return undefined;
  if (phase === "AwaitingApproval") return `Approve it with ${approval()}.`;
  if (reason === "AwaitingWindow" || reason === "TimeZoneUnknown")
    return `To go on without waiting, ${review ? "have someone who is no author " : ""}run ${command("rollout override")}.`;
  if (phase === "Suspended") return `End that with ${command("resume app")}.`;
  const hasFailed = ["CopyFailed", "DeadlineExceeded", "CheckFailed", "Undone"].includes(reason ?? "");
  if (!hasFailed || phase === "Complete") return undefined;
  if (history?.some((item) => item.revision === revision && item.restartOf))
    return `Try the restart again with ${command("rollout retry")}, or give it up with ${command("rollout undo")}.`;
  return `Correct or revert its objects, or try the same again with ${command("rollout retry")}.`;
}

export function formatRollout(report: AppReport, nowMs: number): string {
  const { phase = "Pending", revision, stages = [], clusters = [], message } = report;
  const rows = stages.flatMap((stage) => rowsOf(stage, clusters, nowMs));
  const verdicts = report.placement?.clusters.map(({ name, group, state, why }) => ({
    CLUSTER: name,
    GROUP: group,
    PLACEMENT: state === "Refused" ? state : stateCell(state),
    WHY: why,
  }));
  const checks = report.checks?.map(({ name, cluster, result, values, measuredAt, message }) => ({
    CHECK: name,
    CLUSTER: cluster,
    RESULT: stateCell(result),
    "LATEST VALUES": values?.join(" "),
    MEASURED: measuredAt,
    MESSAGE: message,
  }));
  return [
    `${plain(`App ${keyOf(report)}${revision ? `, revision ${revision}` : ""}:`)} ${paint(stateCell(phase))}`,
    rows.length > 0 && formatTable(rows),
    checks?.length && formatTable(checks),
    verdicts?.length && formatTable(verdicts),
    plain(
      [
        message ? `${message.replace(/\.$/, "")}.` : "Every cluster is healthy at this revision.",
        adviceFor(report),
        report.paused && report.reason !== "Paused"
          ? `Its rollouts are paused until "fedkit rollout resume ${report.name} -n ${report.namespace ?? ""}".`
          : undefined,
      ]
        .filter(Boolean)
        .join(" "),
    ),
  ]
    .filter(Boolean)
    .join("\n\n");
}

export const formatMoves = (moves: readonly Move[]) =>
  moves.map(({ cluster, action, why }) => `  ${plain(`${action} ${cluster}: ${why}`)}`);

export function formatRolloutPreview(preview: RolloutPreview): string {
  const { moves = [] } = preview;
  const heading = plain(`App ${keyOf(preview)} changes its clusters:`);
  return [formatRevisionPreview(preview), ...(moves.length > 0 ? [heading, ...formatMoves(moves)] : [])].join(
    "\n",
  );
}

function formatRevisionPreview(preview: RolloutPreview): string {
  const { revision, start, stages, message, moves } = preview;
  const subject = `App ${keyOf(preview)}`;
  if (start === "AtOnce")
    return plain(
      `${subject}: revision ${revision} goes to ${moves ? "all its clusters" : "every cluster"} at once.${message ? ` ${message}.` : ""}`,
    );
  if (start === "None")
    return plain(
      `${subject}: this is revision ${revision} already, so no rollout starts. ${message ? `${message}.` : ""}`,
    );
  const lines = stages.map(
    ({ name, clusters, soakMs, approval, independentApproval, checksFrom, hasWindows }, index) => {
      const terms = [
        clusters.join(", "),
        approval && `after an ${independentApproval ? "independent " : ""}approval`,
        hasWindows && "within its windows",
        checksFrom.length > 0 && `with the checks of ${checksFrom.join(" and ")}`,
        soakMs > 0 && `with a soak of ${formatSeconds(Math.ceil(soakMs / 1000))}`,
      ];
      const what = clusters.length > 0 ? terms.filter(Boolean).join("; ") : "it changes no cluster";
      return `  ${plain(`${index + 1}. ${name}: ${what}`)}`;
    },
  );
  return [plain(`${subject}: revision ${revision} passes through these stages:`), ...lines].join("\n");
}
