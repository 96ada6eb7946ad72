// What a member's owner applies to run the agent.
import { agentLabel, type AgentRecord, type AgentSettings } from "@fedkit/federation-core/agents";
import { formatAnnotations, type Scope } from "@fedkit/federation-core/api";
import { apiVersionOf, builtInTypes, type KubeObject, type ResourceType } from "@fedkit/kube-client";
import { digestOf } from "../../../client/members/agent-secrets.js";
import { withTexts } from "../../../client/members/member-credential.js";
import { grantsFor, type Account, type Grant } from "../accounts/member-account.js";

/** A valid name for a namespace, which no other cluster or host has. */
export function agentNameFor(cluster: string, hostId: string): string {
  const stem = cluster.replaceAll(".", "-").slice(0, 40).replace(/-+$/, "");
  return `fedkit-agent-${stem}-${digestOf(`${hostId} ${cluster}`).slice(0, 8)}`;
}

/** The agent has a namespace to itself, so that deleting its manifests can take nothing else along. */
export const agentAccountOf = (name: string): Account => ({ namespace: name, name });

/** The first gives the rights over objects, as a direct member's does. `namespace` is the host's system namespace. */
export function agentGrantsOf(name: string, namespace: string, scope: Scope): Grant[] {
  return [...grantsFor({ namespace, name }, scope), ...ownGrantsOf(agentAccountOf(name))];
}

/** What the agent needs for itself, however narrow its rights over objects are. */
function ownGrantsOf({ namespace, name }: Account): Grant[] {
  const { roles, roleBindings, clusterRoles, clusterRoleBindings } = builtInTypes;
  const core = { apiGroups: [""] };
  return [
    {
      role: roles,
      binding: roleBindings,
      metadata: { namespace, name },
      rules: [
        { ...core, resources: ["configmaps"], verbs: ["list"] },
        {
          ...core,
          resources: ["secrets", "serviceaccounts"],
          resourceNames: [name],
          verbs: ["get", "update"],
        },
      ],
    },
    {
      role: clusterRoles,
      binding: clusterRoleBindings,
      metadata: { name },
      rules: [
        // The first tells this cluster from any other, and the second shows whether another host has joined it.
        { ...core, resources: ["namespaces"], resourceNames: ["kube-system"], verbs: ["get"] },
        {
          apiGroups: [roles.group],
          resources: [roleBindings.plural, clusterRoleBindings.plural],
          verbs: ["list"],
        },
      ],
    },
  ];
}

function deploymentSpec({ name }: Account, image: string, record: AgentRecord) {
  const labels = { [agentLabel]: name };
  const container = {
    name: "agent",
    image,
    args: ["agent", `--name=${name}`],
    resources: { requests: { cpu: "10m", memory: "80Mi" }, limits: { memory: "256Mi" } },
    securityContext: {
      allowPrivilegeEscalation: false,
      readOnlyRootFilesystem: true,
      capabilities: { drop: ["ALL"] },
    },
  };
  return {
    // A pod that crashes does not replace one that works.
    minReadySeconds: 10,
    selector: { matchLabels: labels },
    template: {
      // A new pod takes up a new invitation at once, which leaves it to nobody else.
      metadata: { labels, annotations: formatAnnotations({ invitation: record.invitation.digest }) },
      spec: {
        serviceAccountName: name,
        securityContext: { runAsNonRoot: true, seccompProfile: { type: "RuntimeDefault" } },
        containers: [container],
      },
    },
  };
}

export type AgentRights = "admin" | "unchanged" | { clusterRole: string };

interface ManifestInput {
  rights: AgentRights;
  namespace: string;
  scope: Scope;
  record: AgentRecord;
  settings: AgentSettings;
  invitation: string;
  image: string;
}

export function agentManifests({ namespace, scope, record, rights, ...input }: ManifestInput): KubeObject[] {
  const account = agentAccountOf(record.name);
  const labelled = (type: ResourceType, metadata: object = account, rest?: object) => ({
    apiVersion: apiVersionOf(type),
    kind: type.kind,
    metadata: { ...metadata, labels: { [agentLabel]: record.name } },
    ...rest,
  });
  const grants = agentGrantsOf(record.name, namespace, scope).flatMap(
    ({ role, binding, metadata, rules }, index) => {
      if (index === 0 && rights === "unchanged") return [];
      const chosen = index === 0 && typeof rights === "object" ? rights.clusterRole : undefined;
      const roleRef = {
        apiGroup: role.group,
        kind: chosen ? "ClusterRole" : role.kind,
        name: chosen ?? metadata.name,
      };
      const bound = labelled(binding, metadata, {
        roleRef,
        subjects: [{ kind: "ServiceAccount", ...account }],
      });
      return chosen ? [bound] : [labelled(role, metadata, { rules }), bound];
    },
  );
  const annotations = formatAnnotations({ hostId: record.host.id });
  return [
    labelled(builtInTypes.namespaces, { name: account.namespace }),
    labelled(builtInTypes.serviceAccounts, { ...account, annotations }),
    ...grants,
    withTexts(labelled(builtInTypes.secrets), { invitation: input.invitation }),
    labelled(builtInTypes.configMaps, account, { data: input.settings }),
    labelled(builtInTypes.deployments, account, { spec: deploymentSpec(account, input.image, record) }),
  ];
}
