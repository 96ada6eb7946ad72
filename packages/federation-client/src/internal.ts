// The entry `./internal`: what fedkit's own controller needs. Any release may change or remove these.
export { moveProxyPassword } from "./admin/proxy-passwords.js";
export { ConfigCopy } from "./client/config-copy.js";
export { providerFor } from "./client/credential-providers.js";
export { unlessForbidden } from "./client/forbidden.js";
export { FreshReads } from "./client/fresh-reads.js";
export { Inquiry } from "./client/inquiry.js";
export { leaderLocks } from "./client/leadership.js";
export { memberAccess, readMemberCredential, readMemberToken, resourceFor } from "./client/member-access.js";
export { credentialStatusOf, type MemberCredential } from "./client/member-credential.js";
export { withoutProxyPassword } from "./client/proxy-login.js";
export { removeCopy } from "./client/remove-copy.js";
export { RolloutStore, type StoredRecord } from "./client/rollout-store.js";
export { isDroppedField, isInvalid, sendCopy } from "./client/send-copy.js";
export { ensureTeamBinding } from "./client/team-binding.js";
export { ageMsOf, isDue } from "./client/token-life.js";
export { renewMemberToken } from "./client/token-renewal.js";
