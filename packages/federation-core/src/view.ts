export { planDesiredState, type DesiredState } from "./view/desired-state.js";
export type { NamespaceAbsence } from "./view/safe-intent.js";
