import {
  InputProblems,
  configName,
  federatedSchema,
  fleetApps,
  kubefedTypes,
  orError,
  problemsOf,
  readSettings,
  validate,
  type FederatedType,
  type FleetApp,
  type KubeFedConfig,
} from "@fedkit/federation-core/api";
import { refusedEndpoints } from "@fedkit/federation-core/apps";
import { redacting } from "@fedkit/federation-core/render";
import {
  ApiError,
  InputError,
  isNotFound,
  keyOf,
  type KubeObject,
  type ResourceClient,
} from "@fedkit/kube-client";
import { isInvalid } from "../../client/members/send-copy.js";
import { isForbidden } from "../../client/requests/forbidden.js";
import { inParallel } from "../../client/requests/in-parallel.js";
import type { AdminClient } from "../host/admin-client.js";
import type { Change } from "../host/changes.js";
import { changeOf, isOfType, type Edit } from "../host/edit.js";
import { droppedField } from "../setup/files.js";
import type { Proposal } from "./edits/proposal.js";
import { storeCrd } from "./host-crds.js";
import { overrideProblems } from "./override-check.js";

/** An object whose namespace is yet to be made is tried in the one that is always there. */
function createAnywhere(resource: ResourceClient, object: KubeObject, signal: AbortSignal | undefined) {
  return resource.create(object, { dryRun: true, signal }).catch((error: unknown) => {
    if (!isNotFound(error) || !object.metadata.namespace) throw error;
    const elsewhere = { ...object, metadata: { ...object.metadata, namespace: "default" } };
    return resource.create(elsewhere, { dryRun: true, signal }).catch((refusal: unknown) => {
      throw isInvalid(refusal) ? refusal : error;
    });
  });
}

async function dryRun({ host, signal }: AdminClient, { type, ref, stored }: Edit, next: KubeObject) {
  const resource = host.resource(type);
  const named = `${type.kind} ${keyOf(ref)}`;
  try {
    // A version would only make the check fail on the controller's own writes.
    const tried = stored
      ? resource.patch(
          ref,
          [
            ...(next.spec === undefined ? [] : [{ op: "add", path: "/spec", value: next.spec } as const]),
            { op: "add", path: "/metadata/labels", value: next.metadata.labels ?? {} },
          ],
          { type: "json", dryRun: true, signal },
        )
      : createAnywhere(resource, next, signal);
    const checked = await redacting(tried, type, next, stored);
    const dropped = droppedField(next.spec, checked.spec, "spec");
    if (dropped)
      throw new InputError(
        `The host would drop ${dropped} of ${named}. Check its spelling, or run "fedkit install" to upgrade the CRDs.`,
      );
  } catch (cause) {
    // Its namespace or type is yet to be made.
    if (isNotFound(cause)) return;
    if (!(cause instanceof ApiError)) throw cause;
    const advice =
      isForbidden(cause) && type.kind === "FederatedNamespace"
        ? `. An administrator federates a namespace, as with "fedkit team set ${ref.name}", and the input must then leave it out.`
        : "";
    throw new InputError(`The host refuses ${named}: ${cause.message}${advice}`, { cause });
  }
}

/** A KubeFedConfig in the input counts. A user who can't read the host's learns of these from the app's status. */
function endpointProblems({ edits, settings, isHidden }: Proposal): string[] {
  if (isHidden) return [];
  const config = edits.find((edit) => isOfType(kubefedTypes.configs)(edit) && edit.ref.name === configName);
  const given = config?.next && orError(InputError, () => readSettings(config.next as KubeFedConfig));
  const inForce = given instanceof InputError ? settings : (given?.settings ?? settings);
  return edits.filter(isOfType(fleetApps)).flatMap(({ ref, next }) => {
    const { checks, notify } = refusedEndpoints(
      { metadata: ref, spec: (next as FleetApp | undefined)?.spec },
      inForce,
    );
    return [...checks, ...notify].map((refusal) => `FleetApp ${keyOf(ref)}: ${refusal}.`);
  });
}

/**
 * Throws an `InputProblems` with the proposal's own problems, and all that the host would refuse or drop. Otherwise it
 * resolves with the CRDs and type configs that have to be stored first.
 */
export async function checkWithHost(proposal: Proposal): Promise<Change[]> {
  const { federation, catalog, crds, edits } = proposal;

  const problems: string[] = [];
  const collect = (error: unknown): undefined => {
    problems.push(...problemsOf(error));
  };
  async function check(edit: Edit) {
    const { type, next } = edit;
    if (!next || changeOf(edit).action === "unchanged") return;
    if (catalog.federatedTypeOf(next)) validate(federatedSchema, next, `${type.kind} ${keyOf(edit.ref)}`);
    await dryRun(federation, edit, next);
  }
  await inParallel(edits, (edit) => check(edit).catch(collect));
  if (problems.length === 0)
    problems.push(...(await overrideProblems(proposal)), ...endpointProblems(proposal));
  const definitions = await inParallel(crds, (crd) =>
    storeCrd(federation, crd, { dryRun: true }).catch(collect),
  );
  if (proposal.problems.length + problems.length > 0)
    throw new InputProblems([...proposal.problems, ...problems.sort()]);

  const typeConfig = (action: Change["action"], { name }: FederatedType): Change => ({
    action,
    type: kubefedTypes.typeConfigs,
    ...federation.systemRef(name),
  });
  return [
    ...definitions.flatMap((change) => change ?? []),
    ...[...catalog.missing.values()].map((type) => typeConfig("created", type)),
    ...catalog.retargeted.map((type) => typeConfig("updated", type)),
  ];
}
