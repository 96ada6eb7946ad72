import { X509Certificate } from "node:crypto";
import {
  annotationOf,
  hasAgent,
  isNamespaceType,
  unlessError,
  type FederatedType,
  type KubeFedCluster,
} from "@fedkit/federation-core/api";
import {
  InputError,
  apiVersionOf,
  builtInTypes,
  parseApiVersion,
  type CallOptions,
  type ClusterAccess,
  type CredentialRequest,
  type KubeClient,
  type KubeObject,
  type ResourceClient,
  type ResourceType,
  type Stored,
} from "@fedkit/kube-client";
import { agentCredentialIn, agentRecordIn } from "./agent-secrets.js";
import { pluginKeeper, type CredentialProvider } from "./credential-providers.js";
import { credentialIn, type MemberCredential } from "./member-credential.js";
import { completesProxyOf, readProxyLogin } from "./proxy-login.js";

/** How the host logs in to a member. An `InputError` means that the Secret is at fault, not the host. */
export async function readMemberCredential(
  host: KubeClient,
  cluster: KubeFedCluster,
  options?: CallOptions,
): Promise<MemberCredential> {
  const { metadata, spec } = cluster;
  const ref = { namespace: metadata.namespace, name: spec.secretRef.name };
  const named = `Secret ${ref.namespace ?? ""}/${ref.name}`;
  const secret = await host.resource(builtInTypes.secrets).find(ref, options);
  if (!secret) throw new InputError(`${named} does not exist. Restore it, or join the cluster again.`);
  if (hasAgent(cluster)) return agentCredentialIn(secret, named);
  const credential = credentialIn(secret, named);
  const proxyUrl = await readProxyLogin(host, cluster, options);
  return {
    ...credential,
    ...(proxyUrl && { proxyUrl }),
    ...(agentRecordIn(secret) && { hasInvitation: true }),
  };
}

/** As `readMemberCredential`, but `undefined` if the Secret is missing or unusable. */
export const findMemberCredential = (...given: Parameters<typeof readMemberCredential>) =>
  unlessError(InputError, readMemberCredential(...given));

/** How to reach a member. Throws an `InputError` for a `caBundle` that holds no certificate. */
export function memberAccess(
  cluster: KubeFedCluster,
  readCredential: (request?: CredentialRequest) => MemberCredential | Promise<MemberCredential>,
  providers: readonly CredentialProvider[] = [],
): ClusterAccess {
  const { metadata, spec } = cluster;
  const ca = spec.caBundle ? Buffer.from(spec.caBundle, "base64").toString() : undefined;
  try {
    if (ca) new X509Certificate(ca);
  } catch (cause) {
    throw new InputError("spec.caBundle holds no PEM certificate", { cause });
  }
  const pluginFor = pluginKeeper(cluster, providers);
  return {
    server: spec.apiEndpoint,
    serverName: annotationOf({ metadata }, "tlsServerName"),
    proxyUrl: spec.proxyURL,
    skipTlsChecks: spec.disabledTLSValidations,
    async credentials(request) {
      const credential = await readCredential(request);
      const route = {
        ca,
        ...(completesProxyOf(cluster, credential.proxyUrl) && { proxyUrl: credential.proxyUrl }),
      };
      if (credential.kind === "Token")
        return { ...route, headers: { authorization: `Bearer ${credential.token}` } };
      if (credential.kind === "Agent") return { ca, headers: { authorization: `Bearer ${credential.pass}` } };
      if (credential.kind === "Certificate") return { ...route, cert: credential.cert, key: credential.key };
      return { ...(await pluginFor(credential).credentials(request)), ...route };
    },
  };
}

/** The client for the version that a rendered copy names, which a template or override may have changed. */
export function resourceFor(
  member: Pick<KubeClient, "resource">,
  target: ResourceType,
  desired: KubeObject,
): ResourceClient {
  return member.resource({ ...target, ...parseApiVersion(desired.apiVersion ?? apiVersionOf(target)) });
}

/** Whether a member's copy is a Namespace of the host itself, as when the host is a member too. */
export async function isHostsOwn(
  host: KubeClient,
  type: FederatedType,
  copy: Stored | undefined,
  options: CallOptions,
) {
  if (!copy || !isNamespaceType(type)) return false;
  return (await host.resource(type.target).find(copy.metadata, options))?.metadata.uid === copy.metadata.uid;
}
