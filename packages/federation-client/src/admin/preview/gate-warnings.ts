// What an edit would be held up by, and the gates that it would pass without the user's meaning to.
import { appOf, listSome } from "@fedkit/federation-core/api";
import { freezeNotice, usableStrategy, zoneProblemOf } from "@fedkit/federation-core/apps";
import { jsonEqual, keyOf } from "@fedkit/kube-client";
import { describeFederated } from "../host/removals.js";
import type { AppForecast } from "./app-forecast.js";
import type { Forecast } from "./forecast.js";

/** A mistyped selector or label makes a stage test nothing, or wait for ever. */
function mismatches({ app, preview, warnings = [] }: AppForecast, { view, isHidden }: Forecast): string[] {
  if (!app || isHidden) return [];
  const { strategy } = usableStrategy(app);
  const matched = new Set(view.clusters.map(({ labels }) => strategy.stageOf(labels)));
  const isTold = (stage: string) => warnings.some((each) => each.includes(`Stage ${stage} can't try`));
  const hasLater = (index: number) =>
    matched.size > strategy.stages.slice(0, index).filter(({ name }) => matched.has(name)).length;
  const empty = strategy.stages
    .filter(({ name }, index) => !matched.has(name) && !isTold(name) && hasLater(index))
    .map(({ name }) => `Stage ${name} matches no cluster, so it can't try a release for the later stages`);
  const isReached = ({ name }: { name: string }) =>
    preview?.start !== "Stages" || preview.stages.some(({ clusters }) => clusters.includes(name));
  const zoneless = view.clusters
    .filter(isReached)
    .flatMap((each) => zoneProblemOf(each, strategy)?.message ?? []);
  return [...empty, ...zoneless];
}

/** Someone may have added them to the FleetApp by hand. */
function droppedGates({ stored, app }: AppForecast): string[] {
  if (!stored || !app) return [];
  const { stages } = usableStrategy(app).strategy;
  return usableStrategy(stored).strategy.stages.flatMap(({ name, windows, checks = [] }) => {
    const next = stages.find((each) => each.name === name);
    const lost = checks.filter((check) => !next?.checks?.some((each) => each.name === check.name));
    return [
      ...(windows && !next?.windows ? ["windows"] : []),
      ...lost.map((check) => `check ${check.name}`),
    ].map((what) => `This takes away the ${what} of stage ${name}`);
  });
}

function freezeWarnings({ view, apps, affected }: Forecast): string[] {
  const frozen = freezeNotice(view.settings.freezes, Date.now());
  if (!frozen) return [];
  const held = [...apps.values()].filter(({ preview }) => preview?.start === "Stages");
  const unheld = [
    ...[...apps.values()].flatMap(({ ref, stored, preview }) =>
      !stored && preview?.start === "AtOnce" ? `the install of app ${keyOf(ref)}` : [],
    ),
    ...affected
      .filter(({ object, stored }) => !appOf(object) && !jsonEqual(object.spec, stored?.spec))
      .map(({ object }) => `the change to ${describeFederated(object)}`),
  ];
  return [
    ...held.map(({ ref }) => `${frozen}, so the rollout of app ${keyOf(ref)} will wait.`),
    ...(unheld.length > 0
      ? [`${frozen}, but that holds only an app's later revisions, and not ${listSome(unheld)}.`]
      : []),
  ];
}

export function gateWarnings(future: Forecast): string[] {
  const ofApps = [...future.apps.values()].flatMap((each) =>
    [...mismatches(each, future), ...droppedGates(each)].map((text) => `App ${keyOf(each.ref)}: ${text}.`),
  );
  return [...ofApps, ...freezeWarnings(future)];
}
