// The entry `./internal`: what fedkit's own controller needs. Any release may change or remove these.
export { needsConfirming } from "./admin/apply/concerns.js";
export { describeRefusal } from "./admin/apply/review.js";
export { moveProxyPassword } from "./admin/members/accounts/proxy-passwords.js";
export { settleAgent } from "./admin/members/agents/settle.js";
export { readConfigFile, readEnableDirective } from "./admin/setup/files.js";
export { ConfigCopy } from "./client/config-copy.js";
export { askRef, leaderLocks } from "./client/freshness/leadership.js";
export {
  agentRecordIn,
  digestOf,
  gatewayIn,
  gatewaySecretName,
  newSecretText,
  passIn,
  withAgentRecord,
  withGateway,
  withPass,
  type GatewayRecord,
} from "./client/members/agent-secrets.js";
export { providerFor } from "./client/members/credential-providers.js";
export { Inquiry } from "./client/members/inquiry.js";
export { runFilterFor } from "./client/members/job-run.js";
export { memberAccess, readMemberCredential, resourceFor } from "./client/members/member-access.js";
export { credentialStatusOf, type MemberCredential } from "./client/members/member-credential.js";
export { withoutProxyPassword } from "./client/members/proxy-login.js";
export { removeCopy } from "./client/members/remove-copy.js";
export { isDroppedField, isInvalid, sendCopy } from "./client/members/send-copy.js";
export { ensureTeamBinding } from "./client/members/team-binding.js";
export { ageMsOf, isDue } from "./client/members/token-life.js";
export { renewMemberToken } from "./client/members/token-renewal.js";
export { isForbidden, isRefusal, unlessForbidden } from "./client/requests/forbidden.js";
export { FreshReads } from "./client/requests/fresh-reads.js";
export { RolloutStore, type StoredRecord } from "./client/rollout-store.js";
export { inParallel } from "./client/requests/in-parallel.js";
export { checksSignatures } from "./client/signature-probe.js";
export { readSource, specWithValues, type Reading } from "./client/secret-sources.js";
