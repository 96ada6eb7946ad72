// What the README shows. Each other file here is the entry of one folder, and has what fedkit's own packages use.
export { annotationOf, withAnnotations, type AnnotationValues } from "./api/annotations.js";
export type { KubeFedCluster } from "./api/resources/cluster.js";
export type { FederatedObject } from "./api/resources/federated.js";
export { defaultTypes, type FederatedType } from "./api/resources/federated-type.js";
export { readSettings, type Settings } from "./api/resources/settings.js";
export type { DesiredCopy } from "./copies/goal.js";
export { planStep, type CopyFacts, type Step } from "./safety/step.js";
export type { Schedule } from "./scheduling/report.js";
export { planDesiredState, type DesiredState } from "./view/desired-state.js";
export type { FleetView, ObjectKey } from "./view/fleet-view.js";
export { viewOf, type FleetLists } from "./view/listed-view.js";
export { planSchedule } from "./view/schedule.js";
