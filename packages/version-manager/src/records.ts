import { parseApiVersion, type ObjectMeta } from "@fedkit/kube-client/offline";
import { compareBytes } from "./go-json.js";
import { hashJson, type Hashes } from "./hashes.js";

export interface ClusterVersion {
  clusterName: string;
  version: string;
  /** The copy's UID. Without it, a re-created copy at the same generation passes as current. */
  uid?: string | undefined;
  /** A digest of the fields that were applied. While it is unchanged, a newer version is only someone else's fields. */
  fieldsVersion?: string | undefined;
  /** A digest of all that this one copy was rendered from. It outlasts an edit that concerns other clusters. */
  renderVersion?: string | undefined;
}

export interface VersionStatus extends Hashes {
  clusterVersions?: ClusterVersion[] | undefined;
}

/** A PropagatedVersion or a ClusterPropagatedVersion. */
export interface PropagatedVersion {
  apiVersion?: string;
  kind?: string;
  metadata: ObjectMeta;
  status?: VersionStatus | undefined;
}

export interface VersionUpdate {
  /** The hashes that `versions` were rendered from. */
  hashes: Hashes;
  /** These clusters keep their earlier entries, if the hashes are unchanged. */
  selected: Iterable<string>;
  versions: readonly ClusterVersion[];
}

/** Any stored object. Kubernetes deletes its record with it. */
export interface Owner {
  apiVersion: string;
  kind: string;
  metadata: { name: string; namespace?: string | undefined; uid: string };
}

const groupOf = (apiVersion: string) => parseApiVersion(apiVersion)?.group;
const validName = /^(?=.{1,253}$)[a-z0-9](?:[a-z0-9-]*[a-z0-9])?(?:\.[a-z0-9](?:[a-z0-9-]*[a-z0-9])?)*$/;

/** KubeFed's name for a record, unless it is not a valid one. */
export function plainName(targetKind: string, owner: Owner): string | undefined {
  const name = `${targetKind.toLowerCase()}-${owner.metadata.name}`;
  return validName.test(name) ? name : undefined;
}

/** For when the plain name is invalid, or taken by the same kind in another group. */
export function suffixedName(targetKind: string, { apiVersion, kind, metadata }: Owner): string {
  const stem = `${targetKind}-${metadata.name}`.toLowerCase().replace(/[^a-z0-9]/g, "-");
  return `${stem.slice(0, 236)}-${hashJson([groupOf(apiVersion), kind, metadata.name]).slice(0, 16)}`;
}

export const looksSuffixed = (name: string): boolean => /-[0-9a-f]{16}$/.test(name);

/** An earlier owner of the same type and name doesn't count as another. */
export function belongsToAnother(record: PropagatedVersion, owner: Owner): boolean {
  const [reference] = record.metadata.ownerReferences ?? [];
  if (!reference || (reference.kind === owner.kind && reference.apiVersion === owner.apiVersion))
    return false;
  return reference.kind !== owner.kind || groupOf(reference.apiVersion) !== groupOf(owner.apiVersion);
}

/** A record's entries count only under the hashes that they were written for. */
export function versionsUnder(hashes: Hashes, status: VersionStatus | undefined): ClusterVersion[] {
  const same =
    status?.templateVersion === hashes.templateVersion &&
    status.overridesVersion === hashes.overridesVersion &&
    status.inputsVersion === hashes.inputsVersion;
  return same ? (status.clusterVersions ?? []) : [];
}

export function nextStatus(
  previous: VersionStatus | undefined,
  { hashes, selected, versions }: VersionUpdate,
): VersionStatus {
  const stillSelected = new Set(selected);
  const kept = versionsUnder(hashes, previous).filter(({ clusterName }) => stillSelected.has(clusterName));
  const entries = [...new Map([...kept, ...versions].map((entry) => [entry.clusterName, entry])).values()]
    .filter(({ version }) => version !== "")
    .sort((a, b) => compareBytes(a.clusterName, b.clusterName));
  const { templateVersion, overridesVersion, inputsVersion } = hashes;
  return {
    templateVersion,
    overridesVersion,
    inputsVersion,
    clusterVersions: entries.length > 0 ? entries : undefined,
  };
}
