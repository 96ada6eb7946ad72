export { withoutStages } from "./view/app-bearing.js";
export { choiceInputOf, reachOf, stateOf } from "./view/choice-input.js";
export { leftAlone, planDesiredState, type DesiredState } from "./view/desired-state.js";
export {
  chosenFor,
  objectAt,
  withObject,
  type EnabledType,
  type FleetView,
  type HostFacts,
  type NamespaceAbsence,
  type ObjectKey,
} from "./view/fleet-view.js";
export { choiceOf, viewOf } from "./view/listed-view.js";
export { pendingIntent } from "./view/safe-intent.js";
export { autoscalerFor, pathsOf, planFinalSchedule, planSchedule, preferenceFor } from "./view/schedule.js";
