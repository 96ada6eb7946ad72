// The ClusterRoles for a team on the host. They are bound to nobody and join no aggregate, so they give no right alone.
import { fleetApps, itemsAt, kubefedTypes, removalHolds } from "@fedkit/federation-core/api";
import {
  builtInTypes,
  jsonEqual,
  type KubeClient,
  type KubeObject,
  type ResourceType,
} from "@fedkit/kube-client";
import { isForbidden } from "../../client/requests/forbidden.js";
import type { ChangeSet } from "../host/changes.js";
import { valuesRules } from "./values-policy.js";

const roles = ["view", "edit", "admin"] as const;
type Role = (typeof roles)[number];

/**
 * fedkit sets this label on the ClusterRoles `fedkit-view`, `fedkit-edit`, `fedkit-admin` and `fedkit-approve`. fedkit
 * updates a ClusterRole with one of those names only if the role has this label.
 */
export const roleLabel = "fedkit.io/team-role";
const reading = ["get", "list", "watch"];
const editing = ["update", "patch"];
const writing = ["create", ...editing, "delete"];

/** The lowest role that may read a kind, and write it. It follows Kubernetes's roles of the same names. */
const usual = { read: "view", write: "edit" } as const;
const exceptions: Partial<Record<string, { read: Role; write?: Role }>> = {
  FederatedSecret: { read: "edit", write: "edit" },
  FederatedRole: { read: "view", write: "admin" },
  FederatedRoleBinding: { read: "view", write: "admin" },
  FederatedNamespace: { read: "view" },
  FederatedResourceQuota: { read: "view" },
  FederatedLimitRange: { read: "view" },
  KubeFedCluster: { read: "view" },
  KubeFedConfig: { read: "view" },
  FederatedTypeConfig: { read: "view" },
};

const { clusters, configs, typeConfigs, preferences } = kubefedTypes;
const scale = { ...preferences, plural: `${preferences.plural}/scale` };
const fixedTypes = [fleetApps, removalHolds, preferences, scale, clusters, configs, typeConfigs];

function rulesFor(role: Role, types: readonly ResourceType[]): object[] {
  const reaches = (lowest: Role | undefined) =>
    lowest !== undefined && roles.indexOf(role) >= roles.indexOf(lowest);
  return types.flatMap(({ group, plural, kind, namespaced }) => {
    const { read, write } = exceptions[kind] ?? usual;
    if (!namespaced || !reaches(read)) return [];
    return {
      apiGroups: [group],
      resources: [plural],
      verbs: reaches(write) ? [...reading, ...(kind === removalHolds.kind ? editing : writing)] : reading,
    };
  });
}

/** Rules are only added, since several control planes can share the roles. */
function withRules(role: KubeObject, wanted: readonly object[]): KubeObject {
  const rules: object[] = [...itemsAt(role, "rules")];
  for (const rule of wanted) if (!rules.some((other) => jsonEqual(other, rule))) rules.push(rule);
  return { ...role, rules };
}

/** Makes the roles cover these federated types. With `onlyExisting`, a role that is missing stays so. */
export async function ensureTeamRoles(
  host: KubeClient,
  federated: readonly ResourceType[],
  changes: ChangeSet,
  { onlyExisting = false, storesValues = false } = {},
): Promise<void> {
  const resource = host.resource(builtInTypes.clusterRoles);
  try {
    for (const role of roles) {
      const metadata = { name: `fedkit-${role}`, labels: { [roleLabel]: role } };
      const wanted = [
        ...rulesFor(role, [...fixedTypes, ...federated]),
        ...(storesValues && role !== "view" ? valuesRules : []),
      ];
      const merge = (stored: KubeObject) => {
        if (stored.metadata.labels?.[roleLabel]) return withRules(stored, wanted);
        if (!onlyExisting)
          changes.warnings.push(`The ClusterRole ${metadata.name} is not fedkit's, so it stays as it is.`);
        return stored;
      };
      if (onlyExisting) await changes.edit(resource, metadata, merge);
      else await changes.ensure<KubeObject>(resource, withRules({ metadata }, wanted), merge);
    }
  } catch (error) {
    if (!isForbidden(error)) throw error;
    changes.warnings.push(
      "You may not write the teams' ClusterRoles. An administrator's \"fedkit install\" brings them up to date.",
    );
  }
}
