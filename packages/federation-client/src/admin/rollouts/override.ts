import { configName, kubefedTypes } from "@fedkit/federation-core/api";
import { overrideOf } from "@fedkit/federation-core/apps";
import { InputError, type Connectable } from "@fedkit/kube-client";
import { mayI } from "../../client/requests/forbidden.js";
import type { AppReport } from "../reports/app-report.js";
import {
  approving,
  checkUnedited,
  openRollout,
  sendRequest,
  type RequestOptions,
  type RequestResult,
} from "./requests.js";

export interface OverrideOptions extends RequestOptions {
  /** Default: the first stage that waits for a window or a freeze. */
  stage?: string | undefined;
  /** Overrides only if this is the revision that is being rolled out. */
  revision?: number | undefined;
  /** Lifts a freeze for the stage too. That takes the right to update the KubeFedConfig. */
  freeze?: boolean | undefined;
}

const closures = ["AwaitingWindow", "Frozen", "TimeZoneUnknown"];

/** A cluster that catches up after a complete rollout waits in a stage that has passed. */
function stageToOverride(subject: string, report: AppReport, name: string | undefined): string {
  const { stages = [], clusters = [], phase = "", reason = "", revision, message = "" } = report;
  const isDue = (stage: string) =>
    clusters.some((each) => each.stage === stage && each.revision !== revision);
  const open = ["Failed", "RolledBack"].includes(phase) ? [] : stages.filter((each) => isDue(each.name));
  const waiting = closures.includes(reason)
    ? (stages.find(({ state }) => state === "AwaitingWindow") ??
      open.find(({ opensAt }) => opensAt) ??
      open[0])
    : undefined;
  const stage = name ? [waiting, ...open].find((each) => each?.name === name) : waiting;
  if (stage) return stage.name;
  const names = open.map((each) => each.name).join(" or ");
  throw new InputError(
    `${subject} is ${phase}, and ${name ? `has no stage "${name}" with a cluster to update` : "no stage waits for a window"}. ${message && `${message}. `}Nothing was overridden.${names && ` To override ahead of time, pass --stage ${names}.`}`,
  );
}

/** Lets one stage update its clusters outside its windows. It holds for this rollout alone, and the history shows it. */
export async function overrideRollout(
  host: Connectable,
  options: OverrideOptions,
): Promise<RequestResult & { stage: string }> {
  const opened = await openRollout(host, options);
  const { federation, app, subject, report } = opened;
  const { revision, reason, message = "" } = report;
  checkUnedited(opened, options.revision, "overridden");
  const stage = stageToOverride(subject, report, options.stage);
  const config = { namespace: federation.systemNamespace, name: configName, signal: federation.signal };
  if (options.freeze && !(await mayI(federation.host, "update", kubefedTypes.configs, config)))
    throw new InputError(
      "Only someone who may update the KubeFedConfig can lift a freeze. Nothing was overridden.",
    );
  if (!options.freeze && reason === "Frozen")
    throw new InputError(
      `${message}. Nothing was overridden. An administrator can pass --freeze to lift that for this stage.`,
    );
  // While settings are held, the spec does not say which windows are in force.
  const hasWindows =
    report.heldSettings !== undefined ||
    app.spec?.rollout?.stages?.some(({ name, windows }) => name === stage && windows) === true;
  if (!hasWindows && !options.freeze)
    throw new InputError(`Stage ${stage} has no windows. Nothing was overridden.`);

  const lifts = [
    ...(hasWindows ? (["Window"] as const) : []),
    ...(options.freeze ? (["Freeze"] as const) : []),
  ];
  const request = approving(
    report,
    lifts.map((of) => overrideOf({ stage, of })),
  );
  return { ...(await sendRequest(opened, request, options)), revision, stage };
}
