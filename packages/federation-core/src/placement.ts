export {
  asJoined,
  claimedHolders,
  holdersJoinedOf,
  hostMarkOf,
  isLeftover,
  isOfAnotherHost,
  type JoinedCluster,
} from "./placement/holders.js";
export { isReservedNamespace, type Intent, type IntentInput, type Problem } from "./placement/intent.js";
export { selectClusters, selectsEveryCluster, type ClusterLabels } from "./placement/placement.js";
export { explainPlacement } from "./placement/placement-reasons.js";
export { describeSuspension, suspensionOf } from "./placement/suspension.js";
export { namesForeignApp, userNameOf, writerOf, type Writer } from "./placement/teams.js";
