import {
  InputError,
  KubeClient,
  accessOf,
  type ClusterAccess,
  type Connectable,
  type ObjectMeta,
} from "@fedkit/kube-client";
import type { KubeConfig } from "@kubernetes/client-node";
import { clusterSchema, type KubeFedCluster } from "../api/cluster.js";
import { annotations } from "../api/names.js";
import { builtInTypes } from "../api/resource-types.js";
import { dnsSubdomain, validate } from "../api/schema.js";
import { ChangeSet, type AdminOptions, type AdminResult } from "./changes.js";
import { accountFor, ensureAccount, waitWhileTerminating } from "./member-account.js";
import { ensureToken } from "./member-token.js";
import { firstWorking } from "./member-trial.js";
import { openFederation } from "./open-federation.js";

export interface JoinOptions extends AdminOptions {
  clusterName: string;
  /** Admin access to the member. The controller will use the same address. */
  member: KubeConfig | ClusterAccess;
  /** Part of the names made in the member, so that several hosts can share it. */
  hostClusterName: string;
  /** The host's Secret for the token. Default: the one in use, else `<clusterName>-credentials`. */
  secretName?: string | undefined;
  /**
   * `true` refuses a cluster that is joined, wholly or in part. `false` overwrites, even with another address.
   * Unset, a join can be repeated and resumed, but neither moves a cluster nor registers one twice.
   */
  errorOnExisting?: boolean | undefined;
  /** A ClusterRole that the member already has, to bind in place of admin rights. */
  clusterRole?: string | undefined;
  /** Issues a new token, and revokes the old ones once the host has it. */
  rotateToken?: boolean | undefined;
}

/** Registers a member with the host, after reaching it as the controller will. If a step fails, what was created is removed again. */
export async function join(host: Connectable, options: JoinOptions): Promise<AdminResult> {
  const { clusterName, clusterRole, signal } = options;
  const federation = openFederation(host, options);
  const account = accountFor(clusterName, options.hostClusterName, federation.systemNamespace);
  const access = "getCurrentCluster" in options.member ? accessOf(options.member) : options.member;
  const member = new KubeClient(access);

  const { scope } = await federation.settings({ signal });
  const joined = await federation.clusters.list({ namespace: federation.systemNamespace, signal });
  const existing = joined.find(({ metadata }) => metadata.name === clusterName);
  const secretName = options.secretName ?? existing?.spec.secretRef.name ?? `${clusterName}-credentials`;
  validate(dnsSubdomain, secretName, `Secret name "${secretName}"`);
  const spec: KubeFedCluster["spec"] = {
    apiEndpoint: access.server,
    secretRef: { name: secretName },
    disabledTLSValidations: access.skipTlsChecks?.length ? [...access.skipTlsChecks] : undefined,
    proxyURL: access.proxyUrl ?? "",
  };
  validate(clusterSchema, { spec }, `The address of cluster "${clusterName}"`);
  const metadata = withServerName(federation.systemRef(clusterName), access.serverName);
  checkNoClash(joined, { metadata, spec }, options);

  const hasAccount = await member.resource(builtInTypes.serviceAccounts).find(account, { signal });
  if (options.errorOnExisting && (hasAccount ?? existing)) {
    throw new InputError(
      `Cluster "${clusterName}" is already joined, wholly or in part. Leave out --error-on-existing to reuse what is there.`,
    );
  }

  if (
    clusterRole &&
    !(await member.resource(builtInTypes.clusterRoles).find({ name: clusterRole }, { signal }))
  ) {
    throw new InputError(`The member has no ClusterRole "${clusterRole}". Create it first.`);
  }
  await waitWhileTerminating(member, account.namespace, { signal });

  const changes = new ChangeSet(options);
  const replacedTokens = await changes.allOrNothing(async () => {
    await ensureAccount(
      member,
      account,
      { scope, clusterRole, overwrite: options.errorOnExisting === false },
      changes,
    );
    const issued = await ensureToken(member, account, changes, options);
    // The token's Secret holds a CA too, but a public endpoint's certificate is not signed by that one.
    const { ca } = (await access.credentials?.({ signal })) ?? {};
    const caBundles = ca ? [Buffer.from(ca).toString("base64")] : [existing?.spec.caBundle, undefined];
    const candidates = [...new Set(caBundles)].map((caBundle) => ({ metadata, spec: { ...spec, caBundle } }));
    const cluster = await firstWorking(candidates, Buffer.from(issued.token, "base64").toString(), options);

    const data = { token: issued.token };
    await changes.ensure(
      federation.host.resource(builtInTypes.secrets),
      { metadata: federation.systemRef(secretName), data },
      (stored) => ({ ...stored, data: { ...(stored.data as object | undefined), ...data } }),
    );
    await changes.ensure(federation.clusters, cluster, (stored) => ({
      ...stored,
      metadata: withServerName(stored.metadata, access.serverName),
      spec: cluster.spec,
    }));
    return issued.replaced;
  });
  for (const token of replacedTokens) await changes.remove(member.resource(builtInTypes.secrets), token);
  return changes.result;
}

function withServerName<Meta extends ObjectMeta>(metadata: Meta, serverName: string | undefined): Meta {
  const { [annotations.tlsServerName]: stored, ...others } = metadata.annotations ?? {};
  if (serverName) return { ...metadata, annotations: { ...others, [annotations.tlsServerName]: serverName } };
  return stored === undefined ? metadata : { ...metadata, annotations: others };
}

function checkNoClash(
  joined: KubeFedCluster[],
  { metadata: wantedMetadata, spec: wanted }: KubeFedCluster,
  { clusterName, errorOnExisting }: JoinOptions,
) {
  const bare = (endpoint: string) => endpoint.replace(/^https:\/\/|(:443)?\/?$/g, "");
  const override = "or pass --error-on-existing=false";
  for (const {
    metadata: { name = "", annotations: marks },
    spec,
  } of joined) {
    const sameAddress =
      bare(spec.apiEndpoint) === bare(wanted.apiEndpoint) && (spec.proxyURL ?? "") === wanted.proxyURL;
    if (name !== clusterName && spec.secretRef.name === wanted.secretRef.name) {
      throw new InputError(
        `Cluster "${name}" keeps its token in Secret "${spec.secretRef.name}". Choose another --secret-name.`,
      );
    }
    if (errorOnExisting === false) continue;
    if (name === clusterName && !sameAddress) {
      throw new InputError(
        `Cluster "${name}" is already joined at another address. Check --cluster-context, ${override} to move it.`,
      );
    }
    // A gateway can tell several clusters at one address apart by the server name.
    const [serverName, wantedName] = [marks, wantedMetadata.annotations].map(
      (notes) => notes?.[annotations.tlsServerName],
    );
    const namesDiffer = serverName && wantedName && serverName !== wantedName;
    if (name !== clusterName && sameAddress && !namesDiffer) {
      throw new InputError(
        `That cluster is already joined as "${name}". Check --cluster-context, ${override} to join it twice.`,
      );
    }
  }
}
