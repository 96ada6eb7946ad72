// Once an app asks for an independent approval, its record keeps its rollout settings. They stay in force, even if the
// FleetApp is made anew, until the app's own are at least as strict or someone else has approved those.
import { jsonEqual } from "@fedkit/kube-client/offline";
import { parseDuration } from "../../api/duration.js";
import type { FleetApp } from "../../api/resources/app.js";
import type { RolloutSettings } from "../record/audit.js";
import type { RolloutRecord } from "../record/record.js";
import { sealOf } from "./changes.js";
import { signersOf, withAction, withAudit, withoutValue } from "./log.js";

type Stage = NonNullable<RolloutSettings["stages"]>[number];

export const isProtected = (settings: RolloutSettings | undefined) =>
  settings?.stages?.some(({ independentApproval }) => independentApproval) ?? false;

/** It is also their ID, so it has nothing that looks like a flag. */
export const settingsSealOf = (settings: RolloutSettings = {}) =>
  Buffer.from(sealOf({ part: "settings", value: settings }), "base64url").toString("hex");

const soakOf = ({ soak = "0s" }: Stage) => parseDuration(soak) ?? 0;
const needsApproval = ({ approval, independentApproval }: Stage) =>
  approval === true || independentApproval === true;
const lacksAny = (wanted: readonly object[] = [], given: readonly object[] = []) =>
  wanted.some((each) => !given.some((other) => jsonEqual(each, other)));

/** A new field of a stage needs a row here, if it can let a change through sooner. */
const stageWeakenings: Record<string, (before: Stage, after: Stage) => unknown> = {
  "has another selector": (before, after) => !jsonEqual(before.clusterSelector, after.clusterSelector),
  "needs no independent approval": (before, after) =>
    before.independentApproval && !after.independentApproval,
  "needs no approval": (before, after) => needsApproval(before) && !needsApproval(after),
  "has a shorter soak": (before, after) => soakOf(after) < soakOf(before),
  "loses or changes a check": (before, after) => lacksAny(before.checks, after.checks),
  "has other windows": ({ windows }, after) =>
    windows && (!after.windows || lacksAny(after.windows, windows)),
  "updates more clusters at once": (before, after) =>
    (after.maxConcurrency ?? Infinity) > (before.maxConcurrency ?? Infinity),
  "may skip more clusters": (before, after) => (after.maxUnreachable ?? 0) > (before.maxUnreachable ?? 0),
};

/** A sentence for each way in which `after` may let through what `before` would stop. */
export function weakeningsOf(before: RolloutSettings, after: RolloutSettings = {}): string[] {
  const [olds, news] = [before.stages ?? [], after.stages ?? []];
  const namesOf = (stages: readonly Stage[]) => stages.map(({ name }) => name).join(", ") || "none";
  const ofStages = olds.flatMap((old) => {
    const next = news.find(({ name }) => name === old.name);
    return Object.entries(stageWeakenings).flatMap(([what, applies]) =>
      next && applies(old, next) ? `Stage ${old.name} ${what}` : [],
    );
  });
  return [
    namesOf(olds) !== namesOf(news) && `The stages are ${namesOf(news)}, in place of ${namesOf(olds)}`,
    ...ofStages,
    before.deadline !== after.deadline && "The deadline changes",
    before.onFailure !== "Pause" && after.onFailure === "Pause" && "A failure is not rolled back",
  ].filter((each) => each !== false);
}

export const withTermsOf = ({ spec }: FleetApp, record: RolloutRecord) =>
  withAudit(record, { terms: isProtected(spec?.rollout) ? spec?.rollout : undefined, proposal: undefined });

/** Follows the settings of an app whose spec is valid. */
export function withSettings(app: FleetApp, record: RolloutRecord, nowMs: number): RolloutRecord {
  const { rollout: settings } = app.spec ?? {};
  const { terms, proposal } = record.audit ?? {};
  if (!terms && !isProtected(settings)) return record;
  if (!terms || weakeningsOf(terms, settings).length === 0) return withTermsOf(app, record);

  const id = settingsSealOf(settings);
  const signers = signersOf(record, "edit", id);
  const known = proposal?.id === id ? proposal : undefined;
  if (known && signers.length === 0) return record;
  const users = [...new Set([...(proposal?.users ?? []), ...signers.map(({ user }) => user)])].sort();
  const isUnknown = (known?.isUnknown ?? true) && !signers.some(({ isVerified }) => isVerified);
  // An apply signs after it has stored the app, so its name takes the place of the unknown one.
  const unsigned = known && record.audit?.actions?.findLast(({ request, user }) => request === id && !user);
  const actions = record.audit?.actions?.filter((each) => each !== unsigned);
  return (signers.length > 0 ? signers : [undefined]).reduce(
    (next, signer) => withAction(next, { action: "ChangedSettings", request: id }, signer, nowMs),
    withAudit(withoutValue(record, id, "edit"), { actions, proposal: { id, users, isUnknown } }),
  );
}

/** The app with the settings that are in force. */
export function underTerms<App extends FleetApp>(app: App, { audit }: Partial<RolloutRecord> = {}): App {
  return audit?.proposal ? { ...app, spec: { ...app.spec, rollout: audit.terms } } : app;
}
