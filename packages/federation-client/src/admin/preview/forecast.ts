import { appKeyOf, memoize } from "@fedkit/federation-core/api";
import { choiceOf, planDesiredState, type DesiredState, type FleetView } from "@fedkit/federation-core/view";
import { keyOf, type ResourceType } from "@fedkit/kube-client";
import { AdminClient } from "../host/admin-client.js";
import { editOf } from "../host/edit.js";
import { readHost, type EditedHost } from "../host/host.js";
import { candidatesIn, concernedAmong, impactOf, type Affected } from "./affected.js";
import { forecastApps, type AppForecast } from "./app-forecast.js";
import { readFacts } from "./desired-states.js";
import { readEditedFleet } from "./edited-fleet.js";
import { guessedView } from "./hidden-placement.js";

/** The edits, and what will come of them. */
export interface Forecast extends EditedHost {
  /** The fleet after the edits. */
  view: FleetView;
  /** The same without them. */
  storedView: FleetView;
  /** Whether the user may not read the clusters. They are then those that the objects name, and selectors are guessed. */
  isHidden: boolean;
  /** The types of which the edits may move objects that the user can't list. */
  unseen: ResourceType[];
  affected: Affected[];
  /** By key. */
  apps: ReadonlyMap<string, AppForecast>;

  desiredStateOf(affected: Affected): DesiredState;
  /** The same without the edits. `undefined` for a new object. */
  storedStateOf(affected: Affected): DesiredState | undefined;
}

/** Which objects the edits bear on, and what the controller will make of them. It reads from the host alone. */
export async function forecast<Edited extends EditedHost>(edited: Edited): Promise<Edited & Forecast> {
  const impact = impactOf(edited);
  const fleet = await readEditedFleet(edited, impact.only);
  const all = candidatesIn(fleet, edited.edits, impact);
  const concerned = concernedAmong(all, fleet.after, edited.edits, impact);
  const apps = await forecastApps(edited, fleet, [...concerned]);
  const affected = all.filter(
    (each) => concerned.has(each) || apps.get(appKeyOf(each.object))?.moves?.length,
  );

  const storedObjects = affected.flatMap(({ type, stored }) => (stored ? { type, object: stored } : []));
  const hostFacts = await readFacts(edited.federation, storedObjects);
  const facts: FleetView["facts"] = (key) => ({ ...fleet.after.facts(key), ...hostFacts(key) });
  const before: FleetView = {
    ...fleet.before,
    facts,
    holders: fleet.after.holders,
    app: (ref) => apps.get(keyOf(ref))?.stored,
    pins: (ref) => choiceOf(apps.get(keyOf(ref))?.stored),
  };
  const view: FleetView = {
    ...fleet.after,
    facts,
    app: (ref) => apps.get(keyOf(ref))?.app,
    pins: (ref) => apps.get(keyOf(ref))?.pins ?? fleet.after.pins(ref),
  };
  const { isHidden, unlisted } = fleet;
  const [seenBefore, seenAfter] = isHidden
    ? [guessedView(before, before), guessedView(view, before)]
    : [before, view];

  return {
    ...edited,
    view,
    storedView: before,
    isHidden,
    unseen: unlisted.flatMap(({ type, hidden }) =>
      impact.isFleetWide || (impact.namespaces.size > 0 && hidden === "all") ? type : [],
    ),
    affected,
    apps,
    // The review, the preview and each look of a wait all ask about the same objects.
    desiredStateOf: memoize((each) => planDesiredState(seenAfter, each)),
    storedStateOf: memoize((each) => each.stored && planDesiredState(seenBefore, each)),
  };
}

/** The forecast for replacing one stored object. */
export async function forecastEdit(
  federation: AdminClient,
  edit: Parameters<typeof editOf>[0],
): Promise<Forecast> {
  return forecast({ ...(await readHost(federation)), edits: [editOf(edit)] });
}
