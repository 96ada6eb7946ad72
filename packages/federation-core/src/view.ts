export { withoutStages } from "./view/app-bearing.js";
export { choiceInputOf, reachOf, stateOf } from "./view/choice-input.js";
export { leftAlone, planDesiredState, type DesiredState } from "./view/desired-state.js";
export {
  chosenFor,
  objectAt,
  pathsOf,
  preferenceFor,
  withObject,
  type EnabledType,
  type FleetView,
  type HostFacts,
  type NamespaceAbsence,
  type ObjectKey,
} from "./view/fleet-view.js";
export { choiceOf, viewOf } from "./view/listed-view.js";
export { placesOf, usableClusters, withPlacement } from "./view/places.js";
export { pendingIntent } from "./view/safe-intent.js";
export { autoscalerFor, planFinalSchedule, planSchedule } from "./view/schedule.js";
export { sourceNamesOf, withSourceOf } from "./view/secret-sources.js";
export { checkPermitFor } from "./view/check-permit.js";
