import type { AgentRecord } from "@fedkit/federation-core/agents";
import {
  annotationOf,
  awaitsAgent,
  dnsSubdomain,
  hasAgent,
  isClusterReady,
  unlessError,
  validate,
  withAnnotations,
  type KubeFedCluster,
  type Scope,
} from "@fedkit/federation-core/api";
import {
  InputError,
  KubeError,
  timestamp,
  type Connectable,
  type KubeObject,
  type Stored,
} from "@fedkit/kube-client";
import {
  agentRecordIn,
  digestOf,
  gatewaySecretName,
  newSecretText,
  withAgentRecord,
} from "../../client/members/agent-secrets.js";
import { mayI } from "../../client/requests/forbidden.js";
import { AdminClient, managedNamespace } from "../host/admin-client.js";
import { checkNoClash } from "./accounts/cluster-clashes.js";
import { agentEndpoint, readFormerMark } from "./accounts/former-marks.js";
import { readIdentity, type HostIdentity } from "./accounts/host-identity.js";
import { readMemberId } from "./accounts/member-id.js";
import { takeOverMember } from "./accounts/member-takeover.js";
import { checkLabels, withLabels } from "./cluster-labels.js";
import { compareWithFleet } from "./join-preview.js";
import type { JoinOptions, JoinResult } from "./join-options.js";
import {
  announceGatewayUrl,
  gatewayProblem,
  parseGatewayUrl,
  routeThrough,
} from "./agents/gateway-address.js";
import { agentManifests, agentNameFor, type AgentRights } from "./agents/manifests.js";
import { readAgentMarks } from "./agents/settle.js";
import type { LoginOptions } from "./accounts/login-choice.js";

export interface InviteOptions extends Omit<JoinOptions, "member" | "preview" | keyof LoginOptions> {
  /** Where the member reaches the gateway. Default: the URL of the cluster's last invitation. */
  gatewayUrl?: string | undefined;
  /** The agent's image. Default: the one that was last given for the cluster, or else `defaultImage`. */
  image?: string | undefined;
  /** It is not remembered, so that a repeat with a later one upgrades the agent. */
  defaultImage?: string | undefined;
  /** Default: a day. */
  invitationTtlMs?: number | undefined;
}

export interface InviteResult extends Omit<JoinResult, "plan"> {
  /** For someone to apply in the member. They hold the invitation, so a dry run has none. */
  manifests: KubeObject[];
  expiresAt: string;
  image: string;
  /** The rights over objects that they give. "unchanged" keeps a role that the member's owner may have narrowed. */
  rights: AgentRights;
}

const dayMs = 24 * 3_600_000;
const longestTtlMs = 365 * dayMs;

function checkInvitation(options: InviteOptions, existing: KubeFedCluster | undefined) {
  const { clusterName, image, invitationTtlMs = dayMs } = options;
  validate(dnsSubdomain, clusterName, `Cluster name "${clusterName}"`);
  checkLabels(options.labels ?? {});
  if (image !== undefined && !/^[\w][\w./:@-]*$/.test(image))
    throw new InputError(`--agent-image "${image}" is not an image's name.`);
  if (!(invitationTtlMs > 0 && invitationTtlMs <= longestTtlMs))
    throw new InputError("--invitation-ttl must be above 0, and at most a year.");
  if (options.errorOnExisting && existing)
    throw new InputError(`Cluster "${clusterName}" is already joined. Leave out --error-on-existing.`);
  if ((options.takeOver || options.adopt) && !(existing && isClusterReady(existing)))
    throw new InputError(
      "--take-over and --adopt need to see the member. Join without them, and repeat this once the member is ready.",
    );
}

/** A plain repeat must not widen rights that were narrowed. Only the member can say that an agent's were not. */
async function chooseRights(
  federation: AdminClient,
  {
    existing,
    last,
    scope,
  }: { existing: KubeFedCluster | undefined; last: AgentRecord | undefined; scope: Scope },
  { errorOnExisting, ...options }: InviteOptions,
): Promise<AgentRights> {
  const clusterRole = options.clusterRole ?? (errorOnExisting === false ? undefined : last?.clusterRole);
  if (clusterRole) return { clusterRole };
  if (errorOnExisting === false || !existing || awaitsAgent(existing)) return "admin";

  const limits = {
    signal: federation.signal,
    timeoutMs: 5000,
    namespace: managedNamespace(federation, scope),
  };
  const ask = async () =>
    mayI(await federation.reach(existing, limits), "*", { group: "*", plural: "*" }, limits);
  const isAdmin = isClusterReady(existing) ? await unlessError(KubeError, ask()) : undefined;
  if (hasAgent(existing)) return isAdmin ? "admin" : "unchanged";
  if (isAdmin !== false) return "admin";
  throw new InputError(
    "The host has less than admin rights in this member. Name the agent's role with --cluster-role, or pass --error-on-existing=false to give it admin rights.",
  );
}

/**
 * Invites an agent to speak for a cluster, and needs only the host. A new cluster is registered at once. One that is
 * joined already is reached as before, until the invited agent connects.
 */
export async function inviteAgent(host: Connectable, options: InviteOptions): Promise<InviteResult> {
  const shape = { clusterName: "string", hostClusterName: "string" } as const;
  const federation = new AdminClient(host, options, shape);
  const { changes, secrets, signal, dryRun, systemNamespace: namespace } = federation;
  const { clusterName, labels = {}, invitationTtlMs = dayMs } = options;
  const { scope } = await federation.settings({ signal });
  const identity = await readIdentity(federation, options.hostClusterName);
  const existing = identity.joined.find(({ metadata }) => metadata.name === clusterName);
  checkInvitation(options, existing);

  const secretName = existing?.spec.secretRef.name ?? options.secretName ?? `${clusterName}-credentials`;
  validate(dnsSubdomain, secretName, `Secret name "${secretName}"`);
  if (secretName === gatewaySecretName || secretName !== (options.secretName ?? secretName))
    throw new InputError(`The cluster can't use that Secret. Leave out --secret-name.`);
  const secretRef = federation.systemRef(secretName);
  const last = existing && agentRecordIn(await secrets.find(secretRef, { signal }));
  const address = options.gatewayUrl ?? last?.gatewayUrl;
  if (address === undefined)
    throw new InputError("--agent needs --gateway-url, the address at which the member reaches the gateway.");
  const url = parseGatewayUrl(address);
  const chosenImage = options.image ?? last?.image;
  const image = chosenImage ?? options.defaultImage;
  if (image === undefined) throw new InputError("The agent needs an image.");

  const hostId = annotationOf(existing, "hostId") ?? identity.id;
  const name = annotationOf(existing, "agentName") ?? agentNameFor(clusterName, hostId);
  const registration = (ca: string): KubeFedCluster =>
    withAnnotations(
      {
        metadata: withLabels(federation.systemRef(clusterName), labels),
        spec: { ...routeThrough(url.origin, ca, clusterName), secretRef: { name: secretName } },
      },
      { agentName: name, hostId },
    );
  checkNoClash(identity.joined, registration(""), options);
  const rights = await chooseRights(federation, { existing, last, scope }, options);
  const gatewayCa = await announceGatewayUrl(federation, url);
  const wanted = registration(gatewayCa);

  const invitation = newSecretText();
  const record: AgentRecord = {
    name,
    gatewayUrl: url.origin,
    image: chosenImage,
    host: {
      name: identity.name,
      id: hostId,
      memberId: await readMemberId(federation.host, { signal }),
      formerMark: await readFormerMark(federation, agentEndpoint(clusterName)),
    },
    clusterRole: typeof rights === "object" ? rights.clusterRole : undefined,
    invitation: {
      digest: digestOf(invitation),
      expiresAt: timestamp(Date.now() + invitationTtlMs),
      admitsAnyCluster: options.errorOnExisting === false,
    },
  };
  const takeovers = existing ? await lookIntoMember(federation, { existing, identity, record }, options) : [];
  await changes.allOrNothing(async () => {
    // A Secret that has outlived its cluster vouches for no agent.
    const invited = (secret: KubeObject) =>
      withAgentRecord(secret, { ...record, agent: existing && agentRecordIn(secret)?.agent });
    await changes.ensure<KubeObject>(secrets, invited({ metadata: secretRef }), invited);
    await changes.ensure(federation.clusters, wanted, (stored) => ({
      ...stored,
      metadata: withLabels(stored.metadata, labels),
    }));
  });

  if (existing && !hasAgent(existing))
    changes.warnings.push(
      "The host reaches the member directly until the agent connects. It then deletes its credential, and its old service account in the member.",
    );
  if (scope === "Namespaced" && !existing)
    changes.warnings.push(`Create the namespace ${namespace} in the member first, unless it has one.`);
  const problem = dryRun ? undefined : await gatewayProblem(url, gatewayCa, signal);
  if (problem)
    changes.warnings.push(
      `${problem}. Check --gateway-url, since the agent and commands such as "fedkit plan" go there.`,
    );
  const settings = { cluster: clusterName, gatewayUrl: url.origin, gatewayCa };
  return {
    ...changes.result,
    manifests: dryRun
      ? []
      : agentManifests({ namespace, scope, record, rights, settings, invitation, image }),
    expiresAt: record.invitation.expiresAt,
    image,
    rights,
    takeovers,
  };
}

/** The steps of a join that need the member, which a repeat can reach through the host. */
async function lookIntoMember(
  federation: AdminClient,
  known: { existing: Stored<KubeFedCluster>; identity: HostIdentity; record: AgentRecord },
  options: InviteOptions,
) {
  const { existing, identity, record } = known;
  const { clusterName, takeOver, signal } = options;
  if (!takeOver && !options.adopt) return [];
  const member = await federation.reach(existing, { signal });
  const { scope } = await federation.settings({ signal });
  const query = { member, cluster: existing, record, scope, host: identity, takeOver, signal };
  const { takeover, warnings } = await readAgentMarks(query);
  federation.changes.warnings.push(...warnings);
  if (takeover)
    await takeOverMember(federation, { ...takeover, member, clusterName, scope, hostName: identity.name });
  const cluster = takeover ? withAnnotations(existing, { host: undefined }) : existing;
  return (await compareWithFleet(federation, { cluster, member }, options)).takeovers;
}
