export { builtInKinds, builtInRelease, builtInTypeOf } from "./manifests/built-in-kinds.js";
export { checkManifests, type ManifestFindings } from "./manifests/check-manifests.js";
export { checkVariables } from "./manifests/check-variables.js";
export { federateObject } from "./manifests/federate.js";
export { hostCopyOf, isCarried, isLookedUp, isTestEvent, withName } from "./manifests/helm.js";
export type { RenderedInput } from "./manifests/inputs/merge.js";
export { mayPlaceIn } from "./manifests/inputs/reach.js";
export {
  belongsToHost,
  convertManifests,
  federateManifests,
  type ManifestConversion,
} from "./manifests/manifests.js";
export { byPreference } from "./manifests/custom-kinds.js";
export {
  isKubernetesGroup,
  kubernetesKinds,
  kubernetesTypeOf,
  versionToEnable,
} from "./manifests/newer-kinds.js";
export { newClusterMentions, unknownClusters } from "./manifests/overrides/cluster-names.js";
export { overridesByKey, slideWarnings, slidesBetween } from "./manifests/overrides/slides.js";
export { PolicyMatcher } from "./manifests/policy.js";
export { withPrerequisites, type PrerequisiteOptions } from "./manifests/prerequisites.js";
export { sopsProblem } from "./manifests/sops.js";
