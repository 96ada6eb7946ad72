import {
  annotationOf,
  asJoined,
  namespacesTypeName,
  teamOf,
  teamSchema,
  validate,
  withAnnotations,
  type FederatedType,
  type KubeFedConfig,
  type Team,
} from "@fedkit/federation-core/api";
import { selectClusters } from "@fedkit/federation-core/placement";
import { InputError, type Connectable, type KubeObject } from "@fedkit/kube-client";
import { everywhereNamespace } from "../apply/edits/namespace-edits.js";
import { AdminClient } from "../host/admin-client.js";
import { ensureAdmissionPolicy } from "../host/admission-policy.js";
import type { AdminOptions, AdminResult } from "../host/changes.js";
import { namespacePolicyFor } from "./namespace-policy.js";
import { describeUnaccepted, unacceptedObjects, type UnacceptedObject } from "./unaccepted-objects.js";

export interface TeamReviewOptions extends AdminOptions {
  /**
   * Asked before the controller's own rights replace a team's, if the members have not accepted all of its objects.
   * Without it, such a change is refused. A dry run only warns.
   */
  confirm?: ((objects: UnacceptedObject[]) => boolean | Promise<boolean>) | undefined;
}

/** A limit that is left out stays as it is. An empty `serviceAccount` or `clusterRole` removes it. */
export interface TeamOptions extends TeamReviewOptions, Team {}

function changed(
  stored: Team | undefined,
  { namespace, serviceAccount, clusterRole, placement }: Team,
): Team {
  const given = Object.entries({ serviceAccount, clusterRole, placement }).filter(
    ([, value]) => value !== undefined,
  );
  const fields = Object.entries({ ...stored, ...Object.fromEntries(given), namespace });
  return validate(
    teamSchema,
    Object.fromEntries(fields.filter(([, value]) => value)),
    `The team "${namespace}"`,
  );
}

function withTeam(
  config: KubeFedConfig,
  namespace: string,
  next: (stored: Team | undefined) => Team[],
): KubeFedConfig {
  const { teams: before = [], ...spec } = config.spec;
  const teams = before.some((team) => team.namespace === namespace)
    ? before.flatMap((team) => (team.namespace === namespace ? next(team) : team))
    : [...before, ...next(undefined)];
  return { ...config, spec: teams.length > 0 ? { ...spec, teams } : spec };
}

async function checkPlacement(federation: AdminClient, { placement }: Team) {
  if (!placement) return;
  for (const { name } of placement.clusters ?? [])
    await federation.cluster(name, { signal: federation.signal });
  const joined = await federation.listClusters();
  if (joined.length > 0 && selectClusters(placement, joined.map(asJoined)).length === 0)
    throw new InputError("That would allow the team no cluster. Check it against the clusters' labels.");
}

/** Whether the team's entry, or the lack of one for a marked namespace, keeps the controller from using its own rights. */
const isRestrained = (team: Team | undefined, isMarked: boolean) =>
  team ? Boolean(team.serviceAccount) : isMarked;

async function isMarkedAsTeam(
  { host, signal }: AdminClient,
  type: FederatedType | undefined,
  namespace: string,
): Promise<boolean> {
  const object =
    type && (await host.resource(type.federated).find({ namespace, name: namespace }, { signal }));
  return annotationOf(object, "team");
}

/** Throws unless the namespace's objects may be written with the controller's own rights. */
async function reviewOwnRights(federation: AdminClient, options: TeamReviewOptions & { namespace: string }) {
  const { namespace, confirm, dryRun } = options;
  const objects = await unacceptedObjects(federation, namespace);
  const lines = objects.map(describeUnaccepted);
  if (dryRun)
    federation.changes.warnings.push(
      ...lines.map((line) => `The controller would use its own rights for ${line}`),
    );
  if (objects.length === 0 || dryRun || (await confirm?.(objects))) return;
  throw new InputError(
    confirm
      ? "Nothing was changed."
      : `Nothing was changed, since the controller would use its own rights for ${lines.join("; ")}`,
  );
}

/** Sets what a namespace may do in the members, and federates it, which its team may not. */
export async function setTeam(host: Connectable, options: TeamOptions): Promise<AdminResult> {
  const federation = new AdminClient(host, options, { namespace: "string" });
  const { namespace, signal } = options;
  const { scope, teams } = await federation.settings({ signal });
  const before = teamOf({ metadata: { namespace } }, teams);
  const team = changed(before, options);
  if (scope === "Namespaced" && namespace !== federation.systemNamespace)
    throw new InputError(`This control plane manages only namespace "${federation.systemNamespace}".`);
  await checkPlacement(federation, options);
  const ref = federation.configRef;
  const tried = await federation.configs.patch(ref, { spec: { teams: [team] } }, { dryRun: true, signal });
  if (!tried.spec.teams)
    throw new InputError('The host would drop the team. Run "fedkit install" to upgrade its CRDs.');

  const { changes } = federation;
  const type = scope === "Cluster" ? await federation.type(namespacesTypeName, { signal }) : undefined;
  if (!team.serviceAccount && isRestrained(before, await isMarkedAsTeam(federation, type, namespace)))
    await reviewOwnRights(federation, options);
  await changes.edit(federation.configs, ref, (config) =>
    withTeam(config, namespace, (stored) => [changed(stored, options)]),
  );
  if (!team.serviceAccount)
    changes.warnings.push(
      "It has no --service-account, so its objects are written with the controller's own rights.",
    );
  if (!type) return changes.result;

  const marked = (object: KubeObject) => withAnnotations(object, { team: true });
  await changes.ensure(federation.host.resource(type.target), { metadata: { name: namespace } });
  await changes.ensure(
    federation.host.resource(type.federated),
    marked(everywhereNamespace(type, namespace)),
    marked,
  );
  if (!(await ensureAdmissionPolicy(federation, () => namespacePolicyFor(type.federated))))
    changes.warnings.push(
      "Before Kubernetes 1.30, only the team's Role keeps it from changing its FederatedNamespace.",
    );
  return changes.result;
}

/** Lifts a namespace's limits. What the members have refused the team so far is then written, so that needs `confirm`. */
export async function removeTeam(
  host: Connectable,
  options: TeamReviewOptions & { namespace: string },
): Promise<AdminResult> {
  const federation = new AdminClient(host, options, { namespace: "string" });
  const { namespace, signal } = options;
  const { scope, teams } = await federation.settings({ signal });
  const type = scope === "Cluster" ? await federation.type(namespacesTypeName, { signal }) : undefined;
  const namespaces = type && federation.host.resource(type.federated);
  const ref = { namespace, name: namespace };
  const team = teamOf({ metadata: ref }, teams);
  const isMarked = await isMarkedAsTeam(federation, type, namespace);
  if (!team && !isMarked) throw new InputError(`Namespace "${namespace}" has no team.`);

  const { changes } = federation;
  if (isRestrained(team, isMarked)) await reviewOwnRights(federation, options);
  if (namespaces) await changes.annotate(namespaces, ref, { team: undefined });
  await changes.edit(federation.configs, federation.configRef, (config) =>
    withTeam(config, namespace, () => []),
  );
  changes.warnings.push(
    `The objects in ${namespace} are written with the controller's own rights from now on.`,
  );
  return changes.result;
}
