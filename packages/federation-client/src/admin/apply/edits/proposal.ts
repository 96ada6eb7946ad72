import {
  InputProblems,
  annotationOf,
  appOf,
  defaultTypes,
  firstOfEach,
  fleetApps,
  isFederatedNamespace,
  kubefedTypes,
  withAnnotations,
  type FederatedObject,
  type Policy,
  type ReplicaSchedulingPreference,
} from "@fedkit/federation-core/api";
import { PolicyMatcher, convertManifests } from "@fedkit/federation-core/manifests";
import { withoutServerFields } from "@fedkit/federation-core/render";
import {
  InputError,
  keyOf,
  type CustomResourceDefinition,
  type KubeObject,
  type ObjectRef,
  type ResourceType,
  type Stored,
} from "@fedkit/kube-client";
import { mayI } from "../../../client/requests/forbidden.js";
import { inParallel } from "../../../client/requests/in-parallel.js";
import type { AdminClient } from "../../host/admin-client.js";
import { isCrd } from "../../host/catalog.js";
import type { AdminOptions } from "../../host/changes.js";
import { editOf, idOf, type Edit } from "../../host/edit.js";
import { isControlPlanes, locate, readHost, type EditedHost, type Host } from "../../host/host.js";
import { describeFederated, sparing, whyKept } from "../../host/removals.js";
import { isInSet, membersOf, setNamedIn, setOf, type SetName } from "../../host/sets.js";
import { releaseNameOf, renderForMembers, type Input, type InputOptions } from "../../inputs/input.js";
import { findSetName } from "../../inputs/set-name.js";
import { handingOver } from "./handover.js";
import { merged, withoutApp } from "./merge.js";
import { namespaceEdits } from "./namespace-edits.js";
import { hidingProxyPasswords } from "./proxy-edits.js";
import { totalOf } from "./scaled-total.js";
import { isPreference, scheduledPartsKeeper } from "./scheduled-parts.js";
import { storingValues } from "./secret-edits.js";
import { withoutSharedCrds } from "./shared-crds.js";

export interface RolloutOptions extends AdminOptions, InputOptions {
  /** Deletes the set's members that are no longer in the input. Default: only for a chart. */
  prune?: boolean | undefined;
  /** Makes the input's objects members of the set, even those that are in another set or in none. */
  takeOver?: boolean | undefined;
  /** Agrees to take over the members' own objects, even where that changes them. */
  adopt?: boolean | undefined;
  /** Stores only what the input needs beforehand, its types and namespaces, so that Helm can install it. */
  prepareOnly?: boolean | undefined;
  /** Stores each Secret's data in its FederatedSecret, as KubeFed needs it, and not in a Secret on the host. */
  inlineSecrets?: boolean | undefined;
}

/** What an input would change on the host, before any of it is written. */
export interface Proposal extends EditedHost {
  /** Those of all the inputs. */
  manifests: readonly KubeObject[];
  /** The input's CRDs, which the host needs too. */
  crds: (KubeObject & CustomResourceDefinition)[];
  set: SetName | undefined;
  policy: Policy | undefined;
  hasPolicy: boolean;
  /** For an input with no policy: whether some object of its set was applied with one. */
  setHadPolicy: boolean;
  warnings: string[];
  /** What is wrong with the input. `checkWithHost` adds to them, and throws. */
  problems: string[];
}

/** Whether the object is deleted, and some cluster keeps its copy until a rollout gets there or it is resumed. */
const awaitsDeletion = (object: FederatedObject | undefined) =>
  object?.metadata.deletionTimestamp !== undefined &&
  object.status?.clusters?.some(({ status }) => status === "AwaitingRollout" || status === "Suspended") ===
    true;

/** The input as objects for the host, by `idOf`. */
function wantedObjects(host: Host, { manifests, inputs, policy }: Input, options: RolloutOptions) {
  const { catalog } = host;
  const { objects, warnings, problems } = convertManifests(manifests, {
    policy,
    inputs,
    namespace: options.namespace ?? "default",
    locate: (source) => locate(host, source, options.namespace),
    typeOf: (source) => catalog.federatedFor(source),
  });
  const wanted = new Map<string, { type: ResourceType; ref: ObjectRef; object: KubeObject }>();
  for (const given of objects.filter(({ kind }) => kind !== "Namespace")) {
    const federated = catalog.federatedTypeOf(given)?.federated;
    const object = federated && options.policy ? withAnnotations(given, { hadPolicy: true }) : given;
    const type = federated ?? catalog.typeOf(object);
    const ref = { namespace: object.metadata.namespace, name: object.metadata.name ?? "" };
    if (wanted.has(idOf(type, ref))) problems.push(`The input gives ${describeFederated(object)} twice.`);
    wanted.set(idOf(type, ref), { type, ref, object });
  }
  for (const { name, federated } of catalog.missing.values()) {
    if (federated.group === defaultTypes.namespaces.federated.group) continue;
    warnings.push(
      `Another type has the kind ${federated.kind}, so ${name} is federated in the group ${federated.group}. If the controller runs from its chart, add that to federatedGroups.`,
    );
  }
  return { wanted, warnings, problems };
}

async function checkMayEnable({ federation, catalog }: Host) {
  const names = [...catalog.missing.keys()];
  const where = { namespace: federation.systemNamespace, signal: federation.signal };
  if (names.length === 0 || (await mayI(federation.host, "create", kubefedTypes.typeConfigs, where))) return;
  throw new InputProblems(
    names.map(
      (name) => `The type ${name} is not enabled. Ask an administrator to run "fedkit enable ${name}".`,
    ),
  );
}

/** The set's members that have left the input: those to delete, less any that must stay, and those that are going already. */
function leftBehind(
  members: Awaited<ReturnType<typeof membersOf>>,
  wanted: ReadonlyMap<string, unknown>,
  warnings: string[],
) {
  const left = members.filter(({ type, stored }) => !wanted.has(idOf(type, stored.metadata))).map(editOf);
  const isGoing = ({ stored }: Edit) => stored?.metadata.deletionTimestamp !== undefined;
  const whyItStays = (stored: Stored) =>
    isFederatedNamespace(stored) ? "a namespace is never pruned" : whyKept(stored);
  return {
    pruned: sparing(
      left.filter((edit) => !isGoing(edit)),
      whyItStays,
      warnings,
    ),
    deletedEarlier: left.filter(isGoing),
  };
}

/** What an apply would do to the host. It only reads. */
export async function prepareProposal(federation: AdminClient, given: RolloutOptions): Promise<Proposal> {
  const isChart = releaseNameOf(given) !== undefined;
  const prune = given.prune ?? (isChart && !given.prepareOnly);
  const options = { ...given, name: await findSetName(federation, given), prune };
  const { signal, policy, takeOver } = options;
  const set = setNamedIn(options);
  if (options.prune && !set)
    throw new InputError("--prune needs --name, which says whose objects it may delete.");
  if (takeOver && !set)
    throw new InputError("--take-over needs --name, which says what set takes the objects.");
  if (options.prepareOnly && set && !isChart)
    throw new InputError("--prepare stores no object of the input, so it can't go with --name.");
  const matcher = new PolicyMatcher(policy ?? { rules: [] });
  const input = await renderForMembers(federation, options);
  const crds = firstOfEach(
    input.manifests.filter(isCrd).filter((crd) => !matcher.skips(crd)),
    ({ metadata }) => metadata.name,
  );
  const others = input.manifests.filter((source) => !isCrd(source) && !matcher.skips(source));
  const host = await readHost(federation, [...crds, ...others]);

  const own = takeOver ? input : await withoutSharedCrds(host, input, { crds, set });
  const { wanted, warnings, problems } = wantedObjects(host, own, options);
  warnings.push(...input.warnings);
  await checkMayEnable(host);
  const members =
    set && (options.prune || !policy) ? await membersOf(host, set, options.prune ? warnings : []) : [];
  const { pruned, deletedEarlier } = leftBehind(options.prune ? members : [], wanted, warnings);
  const prunedIds = new Set(pruned.map(({ type, ref }) => idOf(type, ref)));

  async function preferenceAt(ref: ObjectRef): Promise<ReplicaSchedulingPreference | undefined> {
    const id = idOf(kubefedTypes.preferences, ref);
    if (prunedIds.has(id)) return undefined;
    const given = wanted.get(id)?.object as ReplicaSchedulingPreference | undefined;
    return given ?? (await federation.preferences.find(ref, { signal }));
  }

  const edits = await inParallel([...wanted.values()], async ({ type, ref, object }): Promise<Edit> => {
    const stored = await federation.host.resource(type).find(ref, { signal });
    const named = describeFederated(object);
    const home = isControlPlanes(type) ? undefined : set;
    const isHeld = stored !== undefined && annotationOf(stored, "heldRemovals").length > 0;
    const revives = !isHeld && awaitsDeletion(stored as FederatedObject | undefined);
    if (stored?.metadata.deletionTimestamp && !revives) {
      const advice = isHeld
        ? 'Wait until the controller has let it go, or run "fedkit removals keep" to keep its copies'
        : "Wait until it is gone";
      problems.push(`${named} is being deleted. ${advice}.`);
    }
    if (stored && home && !takeOver && !isInSet(stored, home)) {
      const other = setOf(stored);
      if (other)
        problems.push(`${named} belongs to the set ${other}, not ${keyOf(home)}. --take-over moves it.`);
      else
        warnings.push(
          `${named} was not made by this set, so the set will never delete it. --take-over changes that.`,
        );
    }
    const keepingScheduledParts = await scheduledPartsKeeper(host, { object, stored }, preferenceAt);
    const rebase = (latest: Stored | undefined) => {
      const joined = merged(object, latest, latest && !takeOver ? undefined : home);
      const app = appOf(joined);
      const next = app && !appOf(object) && prunedIds.has(idOf(fleetApps, app)) ? withoutApp(joined) : joined;
      return keepingScheduledParts(next, latest);
    };
    const next = rebase(stored);
    if (isPreference(object) && object.spec && totalOf(next) !== totalOf(object))
      warnings.push(
        `The preference ${keyOf(ref)} has been scaled to ${String(totalOf(next))}. That stays until the total in the input changes.`,
      );
    if (!revives) return { type, ref, stored, next, rebase };
    return {
      type,
      ref,
      stored,
      revives,
      next: { ...next, metadata: withoutServerFields(next.metadata), status: undefined },
    };
  });
  const homes = await namespaceEdits(host, edits);
  const isDescribed = ({ ref: { name } }: Edit) =>
    edits.some(({ type, ref }) => type.kind === "FederatedNamespace" && ref.name === name);
  const all = options.prepareOnly
    ? homes.filter((edit) => !isDescribed(edit))
    : [...homes, ...input.edits, ...edits, ...handingOver(pruned, deletedEarlier, edits)];
  return {
    ...host,
    manifests: input.manifests,
    crds,
    edits: await hidingProxyPasswords(
      federation,
      options.inlineSecrets ? all : await storingValues(federation, all, { warnings, problems }),
    ),
    set,
    policy,
    hasPolicy: policy !== undefined,
    setHadPolicy: members.some(({ stored }) => annotationOf(stored, "hadPolicy") === true),
    warnings: options.prepareOnly ? [] : warnings,
    problems,
  };
}
