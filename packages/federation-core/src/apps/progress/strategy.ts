import { InputError, excessOf, formatSelector, type Labels } from "@fedkit/kube-client/offline";
import { hashJson } from "@fedkit/version-manager/offline";
import { lastStageName, weekdays, type Check, type Strategy } from "@fedkit/rollout-planner";
import { parseDuration } from "../../api/duration.js";
import { orError } from "../../api/expected-errors.js";
import type { AppCheck } from "../../api/gates/check.js";
import type { Problem } from "../../api/problem.js";
import { appSpecSchema, type AppSpec, type FleetApp } from "../../api/resources/app.js";
import type { PlacementGroups } from "../../api/resources/app-placement.js";
import { validate } from "../../api/schema.js";
import { matcherFor } from "../../placement/placement.js";
import { mistakeInVariable, variablesIn } from "../../render/variables.js";
import type { PlacementRules } from "../choosing/choice.js";

export interface AppStrategy extends Strategy {
  stageOf(labels: Labels | undefined): string;
}

/** Throws an `InputError` that names each wrong field. `what` names the spec in it. */
export function readStrategy({ spec = {} }: Pick<FleetApp, "spec">, what = "Its spec"): AppStrategy {
  const valid = validate(appSpecSchema, spec, what);
  const strategy = orError(InputError, () => strategyOf(valid));
  if (!(strategy instanceof InputError)) return strategy;
  throw new InputError(`${what} is not valid: ${strategy.message}.`, { cause: strategy });
}

const deadlineOf = ({ rollout }: AppSpec) => Math.ceil(parseDuration(rollout?.deadline ?? "10m") ?? Infinity);

function plannedCheck({ name, min, max, interval = "", failureLimit, ...subject }: AppCheck): Check {
  return { name, min, max, failureLimit, intervalMs: parseDuration(interval), version: hashJson(subject) };
}

function strategyOf({ rollout = {}, placement }: AppSpec): AppStrategy {
  const { stages = [], onFailure } = rollout;
  const matchers = stages.map(({ name, clusterSelector }) => ({
    name,
    matches: matcherFor(clusterSelector, `stage "${name}"`),
  }));
  for (const { name: stage, checks = [] } of stages)
    for (const check of checks) {
      const [mistake] = variablesIn(check).flatMap((name) => mistakeInVariable(name) ?? []);
      if (mistake) throw new InputError(`In the check "${check.name}" of stage "${stage}", ${mistake}`);
    }
  if (placement) placementRules({ spec: { placement } }, placement.groups);
  return {
    stages: stages.map(({ clusterSelector, soak = "0s", checks, windows, ...stage }) => ({
      ...stage,
      checks: checks?.map(plannedCheck),
      windows: windows?.map(({ days, ...window }) => ({
        days: days && weekdays.filter((day) => days.includes(day)),
        ...window,
      })),
      soakMs: parseDuration(soak),
    })),
    deadlineMs: deadlineOf({ rollout }),
    onFailure,
    stageOf: (labels) => matchers.find(({ matches }) => matches(labels))?.name ?? lastStageName,
  };
}

/** A spec that can't be read must not stop an undo or a repair. So it gives no stages, and the caller pauses. */
export function usableStrategy(app: FleetApp): { strategy: AppStrategy; fault?: Problem } {
  const excess = excessOf(app);
  if (excess) return { strategy: readStrategy({}), fault: { reason: "TooLarge", message: excess } };
  const strategy = orError(InputError, () => readStrategy(app));
  if (!(strategy instanceof InputError)) return { strategy };
  return { strategy: readStrategy({}), fault: { reason: "InvalidSpec", message: strategy.message } };
}

/** A revision's groups, with the app's present times. Throws an `InputError` for a bad selector. */
export function placementRules(
  { spec = {} }: Pick<FleetApp, "spec">,
  groups: PlacementGroups,
): PlacementRules {
  return {
    groups: groups.map(({ name, clusterSelector = {}, count, spreadBy, prefer = [] }) => ({
      name,
      count,
      spreadBy,
      matches: matcherFor(clusterSelector, `group "${name}"`),
      prefer: prefer.map((selector) => ({
        matches: matcherFor(selector, `group "${name}"`),
        selector: formatSelector(selector),
      })),
    })),
    replaceAfterMs: parseDuration(spec.placement?.replaceAfter ?? "") ?? Infinity,
    deadlineMs: deadlineOf(spec),
  };
}
