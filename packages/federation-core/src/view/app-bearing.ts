// How an object's app bears on where its copies go.
import { annotationOf } from "../api/annotations.js";
import { isSuspended } from "../api/metadata.js";
import { appOf, type FleetApp } from "../api/resources/app.js";
import type { AppPins, AppProblem } from "../apps/pins.js";
import type { Intent } from "../placement/intent.js";
import { namesForeignApp } from "../placement/teams.js";
import { chosenFor, objectAt, type FleetView, type ObjectKey } from "./fleet-view.js";
import { selectedBy } from "./places.js";
import { pendingIntent } from "./safe-intent.js";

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
  const { hasLeftHost, isStandIn } = view.facts(key);
  const ref = hasLeftHost && !isStandIn ? undefined : appOf(object);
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

/** Without its app an object changes no copy, but its deletion still cascades. Nobody has deleted a stand-in. */
export function withinApp(intent: Intent, stop: AppBearing["stop"], isStandIn = false): Intent {
  if (!stop) return intent;
  if (stop === "pending") return pendingIntent;
  const isStopped =
    intent.goal === "propagate" || (intent.goal === "delete" && (isStandIn || !stop.isMissing));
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

/** The clusters that a deleted object would have, if it were alive. */
export function placedIfAlive(view: FleetView, key: ObjectKey): Set<string> {
  const selected = selectedBy(view, key, objectAt(view, key).spec.placement ?? {});
  const { intent } = withinChoice(view, key, { goal: "propagate", selected, warnings: [] });
  return new Set(intent.goal === "propagate" ? intent.selected : []);
}

/** The view as it would be if no object were in an app, so that each goes at once to all its clusters. */
export const withoutStages = (view: FleetView): FleetView => ({
  ...view,
  pins: () => ({ chosen: undefined }),
});
