export { claimedHolders, holdersJoinedOf, isLeftover, isOfAnotherHost } from "./placement/holders.js";
export { isReservedNamespace, type Intent, type IntentInput } from "./placement/intent.js";
export { selectClusters } from "./placement/placement.js";
export { explainPlacement } from "./placement/placement-reasons.js";
export { describeSuspension, suspensionOf } from "./placement/suspension.js";
export { namesForeignApp, userNameOf, writerOf, type Writer } from "./placement/teams.js";
