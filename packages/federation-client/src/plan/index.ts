// The entry `./plan`. Nothing here may read a file or import network code.
export { checkManifests, type ManifestFindings } from "./check-manifests.js";
export { RenderError, type ClusterStatus } from "./failure.js";
export { federateObject } from "./federate.js";
export { healthOfCopy, type CopyHealth, type HealthRules } from "./health/rules.js";
export type { IntentInput } from "./intent.js";
export { federateManifests, type ManifestConversion } from "./manifests.js";
export { unjudgedRulesOf } from "./overrides.js";
export { applyOverrides } from "./patch.js";
export { explainPlacement } from "./placement-reasons.js";
export { selectClusters, type ClusterLabels } from "./placement.js";
export { withPrerequisites, type PrerequisiteOptions } from "./prerequisites.js";
export type { RenderSource } from "./render-inputs.js";
export { renderCopy, type RenderInput } from "./render.js";
