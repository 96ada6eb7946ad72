// How an object's app bears on where its copies go.
import { annotationOf } from "../api/annotations.js";
import { collecting } from "../api/input-problems.js";
import { isSuspended } from "../api/metadata.js";
import { appOf, type FleetApp } from "../api/resources/app.js";
import type { AppPins, AppProblem } from "../apps/pinned-copies.js";
import type { Intent } from "../placement/intent.js";
import { clustersAllowedFor, namesForeignApp } from "../placement/teams.js";
import { chosenFor, objectAt, withObject, type FleetView, type ObjectKey } from "./fleet-view.js";
import { pendingIntent, safeIntentOf } from "./safe-intent.js";

const foreignApp: AppProblem = {
  problem: { reason: "AppNotAllowed", message: "A team's object can only be in an app of its own namespace" },
  isMissing: true,
};

interface AppBearing {
  app?: FleetApp | undefined;
  pins?: AppPins | undefined;
  /** Why the pins are not known. */
  stop?: AppProblem | "pending";
  /** Whether the app is suspended, or was when it was deleted. Absent if that is not known. */
  isAppSuspended: boolean | undefined;
}

export function appBearingOn(view: FleetView, key: ObjectKey): AppBearing {
  const object = objectAt(view, key);
  const ref = view.facts(key).hasLeftHost ? undefined : appOf(object);
  if (!ref) return { isAppSuspended: false };
  const pins = namesForeignApp(object, view.settings.teams) ? foreignApp : view.pins(ref);
  if (pins === "pending") return { stop: pins, isAppSuspended: undefined };
  if ("problem" in pins) {
    const wasSuspended = pins.wasSuspended ?? annotationOf(object, "appSuspended");
    return { stop: pins, isAppSuspended: pins.isMissing && wasSuspended };
  }
  const app = view.app(ref);
  return {
    app,
    pins: "layers" in pins ? pins : undefined,
    isAppSuspended: app !== undefined && isSuspended(app),
  };
}

/** Without its app an object changes no copy, but its deletion still cascades. */
export function withinApp(intent: Intent, stop: AppBearing["stop"]): Intent {
  if (!stop) return intent;
  if (stop === "pending") return pendingIntent;
  const isStopped = intent.goal === "propagate" || (intent.goal === "delete" && !stop.isMissing);
  return isStopped ? { goal: "blocked", problem: stop.problem } : intent;
}

/** Until an app with a placement has chosen, its objects stay where they are and go nowhere else. */
export function withinChoice(
  view: FleetView,
  key: ObjectKey,
  intent: Intent,
): { intent: Intent; unchosen?: Set<string> } {
  const chosen = intent.goal === "propagate" ? chosenFor(view, objectAt(view, key)) : undefined;
  if (!chosen || intent.goal !== "propagate") return { intent };
  const allowed = chosen === "unknown" ? new Set(view.holders(key)) : chosen;
  return {
    intent: { ...intent, selected: intent.selected.filter((name) => allowed.has(name)) },
    unchosen: new Set(intent.selected.filter((name) => !allowed.has(name))),
  };
}

/** The clusters that keep a deleted object's copy until their stage. */
export function placedIfAlive(view: FleetView, key: ObjectKey): Set<string> {
  const object = objectAt(view, key);
  const alive = withObject(view, key, {
    ...object,
    metadata: { ...object.metadata, deletionTimestamp: undefined },
  });
  const { intent } = withinChoice(alive, key, safeIntentOf(alive, key));
  if (intent.goal === "propagate") return new Set(intent.selected);
  // The holders come from an annotation, which a team can write.
  const allowed = collecting([], () => clustersAllowedFor(object, view.clusters, view.settings.teams));
  return new Set(view.holders(key).filter((name) => allowed?.some((cluster) => cluster.name === name)));
}

/** The view as it would be if no app had stages, so that each object goes at once to the clusters of its app. */
export function withoutStages(view: FleetView): FleetView {
  const choiceIn = (pins: ReturnType<FleetView["pins"]>) =>
    typeof pins === "object" && "chosen" in pins ? pins.chosen : undefined;
  return { ...view, pins: (app) => ({ chosen: choiceIn(view.pins(app)) }) };
}
