// The admission policies that make the names in an app's history true, and the role that needs them.
import { annotations, configName, fleetApps, kubefedTypes, type Scope } from "@fedkit/federation-core/api";
import { signaturePolicy } from "@fedkit/federation-core/apps";
import { apiVersionOf, builtInTypes, type KubeObject, type ResourceType } from "@fedkit/kube-client";
import { WaitTimeoutError, poll } from "@fedkit/wait-utils";
import { ifVisible, isForbidden } from "../../client/requests/forbidden.js";
import { checksSignatures } from "../../client/signature-probe.js";
import { managedNamespace, type AdminClient } from "../host/admin-client.js";
import { ensureAdmissionPolicy, forbiddingPolicy } from "../host/admission-policy.js";
import { roleLabel } from "./team-roles.js";

const { admissionPolicies, admissionPolicyBindings, clusterRoles } = builtInTypes;
const { group, plural } = fleetApps;
/** No request has this verb. The right to it marks those whose patches the policy limits. */
const mark = "approve";

const annotationsOf = (object: string) => `${object}.metadata.?annotations.orValue({})`;
const itemsOf = (object: string, key: string, separator: string) =>
  `${object}.metadata.?annotations[?'${key}'].orValue('').split('${separator}')`;
const may = (verb: string) =>
  `authorizer.group('${group}').resource('${plural}').namespace(request.namespace).name(request.name).check('${verb}').allowed()`;

/** A creation needs no check, since nobody can know the UID that the app will get. */
function namePolicy(): KubeObject {
  const linesOf = (object: string) => itemsOf(object, annotations.signatures, "\\n");
  const isStatus = "request.?subResource.orValue('') == 'status'";
  const [isVoid, isOwn] = [
    "line[0] != object.metadata.uid || (line[1].matches('^[0-9]{1,15}$') && int(line[1]) < object.metadata.generation)",
    "line[1] == string(object.metadata.generation) && line[2] == request.userInfo.username",
  ];
  const keeps = (one: string, other: string) =>
    `${annotationsOf(one)}.all(key, key in ['${annotations.approved}', '${annotations.signatures}'] || (key in ${annotationsOf(other)} && ${one}.metadata.annotations[key] == ${other}.metadata.annotations[key]))`;
  const onlyApproves = [
    ...[
      "?spec",
      ...["labels", "finalizers", "ownerReferences", "generateName"].map((field) => `metadata.?${field}`),
    ].map((path) => `object.${path} == oldObject.${path}`),
    keeps("object", "oldObject"),
    keeps("oldObject", "object"),
    "variables.added.all(line, line[3] == 'approved')",
  ].join(" && ");
  return forbiddingPolicy(
    signaturePolicy.name,
    { apiGroups: [group], resources: [plural, `${plural}/status`], operations: ["UPDATE"] },
    [
      { expression: `!(${isStatus})`, message: signaturePolicy.answer },
      {
        expression: `variables.added.all(line, ${isVoid} || (${isOwn}))`,
        message: `A new line of ${annotations.signatures} must have your own name, and the app's generation`,
      },
      {
        expression: `(${onlyApproves}) || !${may(mark)} || ${may("update")}`,
        message: "You may approve this app's rollouts, and change nothing else in it",
      },
    ],
    {
      matchConditions: [
        {
          name: "edit-or-probe",
          expression: `!(${isStatus}) || (request.dryRun && object.?status.?phase.orValue('') == '${signaturePolicy.probe}')`,
        },
      ],
      variables: [
        { name: "known", expression: linesOf("oldObject") },
        {
          name: "added",
          // The controller ignores a line with fewer fields.
          expression: `${linesOf("object")}.filter(line, !(line in variables.known)).map(line, line.split('\\t', 5)).filter(line, size(line) == 5)`,
        },
      ],
    },
  );
}

/** Each control plane has its own, since the right that it asks for is to that plane's KubeFedConfig. */
function freezePolicy(federation: AdminClient, scope: Scope): KubeObject {
  const { systemNamespace } = federation;
  const { configs } = kubefedTypes;
  const approvalsOf = (object: string) =>
    `${itemsOf(object, annotations.approved, ",")}.map(each, each.trim())`;
  const only = managedNamespace(federation, scope);
  return forbiddingPolicy(
    `fedkit-freezes.${systemNamespace}`,
    { apiGroups: [group], resources: [plural], operations: ["CREATE", "UPDATE"] },
    {
      expression:
        `${approvalsOf("object")}.all(id, !id.contains(':freeze') || (oldObject != null && id in ${approvalsOf("oldObject")})) || ` +
        `authorizer.group('${configs.group}').resource('${configs.plural}').namespace('${systemNamespace}').name('${configName}').check('update').allowed()`,
      message: `Only someone who may update the KubeFedConfig can lift a freeze. Leave what has ":freeze" out of ${annotations.approved}`,
    },
    only ? { matchConditions: [{ name: "managed", expression: `request.namespace == '${only}'` }] } : {},
  );
}

async function ownedBy({ host, signal }: AdminClient, type: ResourceType) {
  const { name } = signaturePolicy;
  const owner = await host.resource(type).find({ name }, { signal });
  return owner && [{ apiVersion: apiVersionOf(type), kind: type.kind, name, uid: owner.metadata.uid }];
}

/** Resolves with whether the policies are in force. */
async function ensurePolicies(federation: AdminClient, scope: Scope): Promise<boolean> {
  const { apps, dryRun, signal, changes } = federation;
  if (!(await ensureAdmissionPolicy(federation, namePolicy, () => ownedBy(federation, admissionPolicies)))) {
    changes.warnings.push(
      "Before Kubernetes 1.30, the names in an app's history are not verified, independentApproval lets nothing through, and the role fedkit-approve can only read.",
    );
    return false;
  }
  await ensureAdmissionPolicy(federation, () => freezePolicy(federation, scope));
  // A server takes a moment to load a policy. Without an app, there is nothing that an approver could edit meanwhile.
  const namespace = managedNamespace(federation, scope);
  const anyApp = async () => (await ifVisible(apps.list({ namespace, signal })))?.[0];
  async function isLoaded() {
    const app = await anyApp();
    return !app || checksSignatures(federation, app.metadata, { signal });
  }
  if (!dryRun)
    await poll(isLoaded, { description: `the policy ${signaturePolicy.name} to take effect`, signal });
  return true;
}

/**
 * RBAC can't limit a patch to one annotation, so the role has that right only where the policy takes the rest back. The
 * policy owns its binding, and that owns the role, so Kubernetes deletes the role when either goes.
 */
async function ensureApproverRole(federation: AdminClient, hasPolicy: boolean) {
  const { host, changes } = federation;
  const name = "fedkit-approve";
  const ownerReferences = hasPolicy ? await ownedBy(federation, admissionPolicyBindings) : undefined;
  const verbs = ["get", "list", "watch", ...(hasPolicy ? ["patch", mark] : [])];
  const rules = [{ apiGroups: [group], resources: [plural], verbs }];
  const metadata = { name, labels: { [roleLabel]: "approve" }, ownerReferences };
  await changes.ensure<KubeObject>(host.resource(clusterRoles), { metadata, rules }, (stored) => {
    if (stored.metadata.labels?.[roleLabel])
      return { ...stored, metadata: { ...stored.metadata, ownerReferences }, rules };
    changes.warnings.push(`The ClusterRole ${name} is not fedkit's, so it stays as it is.`);
    return stored;
  });
}

export async function ensureSignaturePolicy(federation: AdminClient, scope: Scope): Promise<void> {
  try {
    await ensureApproverRole(federation, await ensurePolicies(federation, scope));
  } catch (error) {
    if (!isForbidden(error) && !(error instanceof WaitTimeoutError)) throw error;
    federation.changes.warnings.push(
      `The admission policy ${signaturePolicy.name} and the role fedkit-approve are not known to be in force. An administrator's "fedkit install" sets them up.`,
    );
  }
}
