import {
  annotationOf,
  annotationPatch,
  withAnnotations,
  type ClusterSource,
  type KubeFedCluster,
  type Settings,
} from "@fedkit/federation-core/api";
import {
  InputError,
  KubeError,
  formatSelector,
  isAlreadyExists,
  isConflict,
  isNotFound,
  jsonEqual,
  keyOf,
  unlessNotFound,
  type Connectable,
  type KubeObject,
  type Stored,
} from "@fedkit/kube-client";
import { providerFor } from "../../../client/members/credential-providers.js";
import {
  credentialIn,
  withCredential,
  type MemberCredential,
} from "../../../client/members/member-credential.js";
import { withoutProxyPassword } from "../../../client/members/proxy-login.js";
import { inParallel } from "../../../client/requests/in-parallel.js";
import { AdminClient } from "../../host/admin-client.js";
import type { AdminOptions, Change } from "../../host/changes.js";
import { isSameMember } from "../accounts/cluster-clashes.js";
import { removeProxyPassword, storeProxyPassword } from "../accounts/proxy-passwords.js";
import { argoCdClusters } from "./argo-cd.js";
import { clusterApiClusters } from "./cluster-api.js";
import { clusterProfiles } from "./cluster-profile.js";
import type { SourceReader } from "./found-cluster.js";
import { Newcomers } from "./newcomers.js";
import { registrationOf } from "./registration.js";

export interface ImportOptions extends AdminOptions {
  /** Default: the host's. */
  settings?: Pick<Settings, "scope" | "clusterSources"> | undefined;
}

export interface ImportProblem {
  /** As `ArgoCD argocd/eu-west`, or `ArgoCD argocd` for a whole namespace. */
  source: string;
  message: string;
  /** The object that describes the cluster, without its contents, or else its KubeFedCluster. */
  object?: Stored<object> | undefined;
}

export interface ImportResult {
  changes: Change[];
  problems: ImportProblem[];
}

const readers: Record<ClusterSource["kind"], SourceReader> = {
  ClusterProfile: clusterProfiles,
  ClusterAPI: clusterApiClusters,
  ArgoCD: argoCdClusters,
};

/** Of each request to a cluster that is not a member yet. */
const timeoutMs = 10_000;
const longestMessage = 512;

interface Selected {
  source: string;
  rule: ClusterSource;
  object: Stored;
}

function describe(error: unknown): string {
  if (!(error instanceof KubeError)) throw error;
  return error.message.replace(/\.$/, "").slice(0, longestMessage);
}

/** By source, the objects that the rules select. A rule that can't be read adds a problem. */
async function select({ host, signal }: AdminClient, rules: readonly ClusterSource[]) {
  const selected = new Map<string, Selected>();
  const problems: ImportProblem[] = [];
  for (const rule of rules) {
    const { kind, namespace, selector } = rule;
    try {
      const labelSelector = formatSelector(selector);
      for (const object of await readers[kind].list(host, { namespace, labelSelector, signal })) {
        const source = `${kind} ${keyOf(object.metadata)}`;
        if (!object.metadata.deletionTimestamp) selected.set(source, { source, rule, object });
      }
    } catch (error) {
      const why = isNotFound(error) ? "the host has no such kind" : describe(error);
      problems.push({ source: `${kind} ${namespace}`, message: `It can't be listed: ${why}` });
    }
  }
  return { selected, problems };
}

async function storeCredential(
  federation: AdminClient,
  cluster: KubeFedCluster,
  credential: MemberCredential,
) {
  const metadata = federation.systemRef(cluster.spec.secretRef.name);
  const source = annotationOf(cluster, "source");
  const secret = withAnnotations(withCredential<KubeObject>({ metadata }, credential), { source });
  // The one in use stays if the new one could not be read back.
  credentialIn(secret, "It");
  await federation.changes.ensure(federation.secrets, secret, (stored) => {
    if (annotationOf(stored, "source") !== source)
      throw new InputError(`The Secret ${keyOf(metadata)} was not made for it, and is not overwritten`);
    return withCredential(stored, credential);
  });
}

async function follow(
  federation: AdminClient,
  newcomers: Newcomers,
  { source, rule, object }: Selected,
  stored: Stored<KubeFedCluster> | undefined,
) {
  const { host, systemNamespace, credentialProviders: providers, changes, signal } = federation;
  const found = await readers[rule.kind].read(object, { host, providers, signal });
  const { credential } = found;
  if (credential.kind === "Plugin") providerFor(credential, providers);

  let cluster = registrationOf({ source, object, found, stored, systemNamespace });
  if (!stored) cluster = withAnnotations(cluster, { host: rule.host });
  if (!stored || !isSameMember(stored, cluster)) cluster = await newcomers.admit(cluster, credential);
  await storeCredential(federation, cluster, credential);
  await storeProxyPassword(federation, cluster);
  const next = withoutProxyPassword(cluster);
  if (!jsonEqual(next, stored)) await changes.store(federation.clusters, next);
  await removeProxyPassword(federation, { cluster: stored, next });
}

/**
 * Registers the clusters that the host's sources describe, and brings their labels, addresses and credentials up to
 * date. It removes nothing: a cluster whose source is gone or unusable stays as it is, annotated with the problem.
 */
export async function importClusters(host: Connectable, options: ImportOptions = {}): Promise<ImportResult> {
  const { signal } = options;
  const federation = new AdminClient(host, options);
  const { scope, clusterSources = [] } = options.settings ?? (await federation.settings({ signal }));
  const joined = await federation.listClusters();
  const imported = new Map(
    joined.flatMap((cluster) => {
      const source = annotationOf(cluster, "source");
      return source ? [[source, cluster] as const] : [];
    }),
  );
  const newcomers = new Newcomers(federation, joined, { scope, signal, timeoutMs });

  const { selected, problems: unlisted } = await select(federation, clusterSources);
  const lists = await inParallel([...new Set([...selected.keys(), ...imported.keys()])], async (source) => {
    const [each, stored] = [selected.get(source), imported.get(source)];
    let message =
      unlisted.find((problem) => source.startsWith(`${problem.source}/`))?.message ??
      "It is gone, or no longer selected";
    try {
      if (each) return await follow(federation, newcomers, each, stored).then(() => []);
    } catch (error) {
      if (isConflict(error) || isAlreadyExists(error)) return [];
      message = describe(error);
    }
    if (stored && annotationOf(stored, "sourceProblem") !== message && !options.dryRun) {
      const metadata = { annotations: annotationPatch({ sourceProblem: message }) };
      await unlessNotFound(federation.clusters.patch(stored.metadata, { metadata }, { signal }));
    }
    return { source, message, object: each ? withoutContents(each.object) : stored };
  });
  return {
    changes: federation.changes.changes.filter(({ action }) => action !== "unchanged"),
    problems: [...unlisted, ...lists.flat()],
  };
}

/** kubectl's record in the annotations holds a Secret's data too. */
function withoutContents({
  apiVersion,
  kind,
  metadata: { namespace, name, uid, resourceVersion },
}: Stored): Stored<object> {
  return { apiVersion, kind, metadata: { namespace, name, uid, resourceVersion } };
}
