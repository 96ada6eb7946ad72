// The entry `./plan`. It takes all from federation-core, and so loads no network code.
export { RenderError, type ClusterLabels, type ClusterStatus } from "@fedkit/federation-core/api";
export { healthOfCopy, type CopyHealth, type HealthRules } from "@fedkit/federation-core/health";
export {
  checkManifests,
  federateManifests,
  federateObject,
  withPrerequisites,
  type ManifestConversion,
  type ManifestFindings,
  type PrerequisiteOptions,
} from "@fedkit/federation-core/manifests";
export { explainPlacement, selectClusters, type IntentInput } from "@fedkit/federation-core/placement";
export {
  applyOverrides,
  renderCopy,
  unjudgedRulesOf,
  type RenderInput,
  type RenderSource,
} from "@fedkit/federation-core/render";
