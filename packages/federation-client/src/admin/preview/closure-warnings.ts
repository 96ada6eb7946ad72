import { appOf, listSome } from "@fedkit/federation-core/api";
import { freezeNotice, usableStrategy, zoneProblemOf } from "@fedkit/federation-core/apps";
import { jsonEqual, keyOf } from "@fedkit/kube-client";
import { describeFederated } from "../host/removals.js";
import type { Forecast } from "./forecast.js";

/** Names what a freeze holds and what it does not, and the clusters in which a window can never open. */
export function closureWarnings({ view, apps, affected, isHidden }: Forecast): string[] {
  const zoneless = [...apps.values()].flatMap(({ ref, app, preview }) => {
    if (!app || isHidden) return [];
    const { strategy } = usableStrategy(app);
    return view.clusters
      .filter(
        ({ name }) =>
          preview?.start !== "Stages" || preview.stages.some((stage) => stage.clusters.includes(name)),
      )
      .flatMap((cluster) => zoneProblemOf(cluster, strategy) ?? [])
      .map(({ message }) => `App ${keyOf(ref)}: ${message}.`);
  });
  const frozen = freezeNotice(view.settings.freezes, Date.now());
  if (!frozen) return zoneless;
  const held = [...apps.values()]
    .filter(({ preview }) => preview?.start === "Stages")
    .map(({ ref }) => keyOf(ref));
  const loose = affected
    .filter(({ object, stored }) => !appOf(object) && !jsonEqual(object.spec, stored?.spec))
    .map(({ object }) => describeFederated(object));
  return [
    ...zoneless,
    ...held.map((app) => `${frozen}, so the rollout of app ${app} will wait.`),
    ...(loose.length > 0
      ? [`${frozen}, but that holds only apps, and not the change to ${listSome(loose)}.`]
      : []),
  ];
}
