// The agent loads this entry alone, so it imports nothing that is large.
export {
  inviteAgain,
  judgeApplication,
  unknownAgent,
  type AgentRecord,
  type Application,
} from "./agents/admission.js";
export { agentLabel } from "./api/names.js";
export { withoutOwnSecret } from "./agents/own-secret.js";
export {
  gatewayPaths,
  parseGatewayPath,
  tunnelProtocol,
  type AgentSettings,
  type CertificateRequest,
} from "./agents/protocol.js";
