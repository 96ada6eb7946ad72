import { isHostCopy, isManaged, unlessError, type UpdateStrategy } from "@fedkit/federation-core/api";
import {
  findObstacles,
  planMerge,
  refusedFields,
  type Leftover,
  type Merge,
} from "@fedkit/federation-core/copies";
import {
  appliedFieldsOf,
  fieldManagers,
  handedOver,
  needsHandover,
  rulesFor,
} from "@fedkit/federation-core/render";
import {
  ApiError,
  isAlreadyExists,
  type JsonObject,
  type KubeObject,
  type ResourceClient,
  type Stored,
  type WriteOptions,
} from "@fedkit/kube-client";

interface SendOptions extends Omit<WriteOptions, "fieldManager"> {
  strategy: UpdateStrategy;
  /** What the member holds. Passing it with its `managedFields` saves a read. */
  copy?: KubeObject | undefined;
  /** As in the drafted write. */
  isRepair?: boolean | undefined;
}

/** No object has this version. An apply with it creates a missing object, and can't take over one that is there. */
const onlyIfAbsent = "1";

const refTo = ({ metadata: { namespace, name = "" } }: KubeObject) => ({ namespace, name });

function orInvalid(write: Promise<Stored>): Promise<Stored | ApiError> {
  return write.catch((error: unknown) => {
    if (error instanceof ApiError && isInvalid(error)) return error;
    throw error;
  });
}

/** Writes what `renderCopy` made: a new copy, or an update if it has a resourceVersion. */
export async function sendCopy(
  resource: ResourceClient,
  desired: KubeObject,
  options: SendOptions,
): Promise<Stored> {
  const fallback = rulesFor(resource.type).fallback?.(desired);
  if (!fallback) return send(resource, desired, options);
  const written = await orInvalid(send(resource, desired, options));
  return written instanceof ApiError ? send(resource, fallback, options) : written;
}

async function send(
  resource: ResourceClient,
  desired: KubeObject,
  { strategy, copy: known, isRepair, ...options }: SendOptions,
): Promise<Stored> {
  const { resourceVersion } = desired.metadata;
  if (strategy === "Replace") {
    const replacing = { fieldManager: fieldManagers.Replace, ...options };
    return resourceVersion ? resource.replace(desired, replacing) : resource.create(desired, replacing);
  }
  if (!resourceVersion) return apply(resource, planMerge(desired).applied, onlyIfAbsent, options);
  if (isHostCopy(desired)) return apply(resource, desired, resourceVersion, options);

  const isUsable = known?.metadata.managedFields && known.apiVersion === desired.apiVersion;
  const copy = isUsable ? known : await resource.get(refTo(desired), options);
  return update(resource, (without) => planMerge(desired, copy, { isRepair, without }), copy, options);
}

function apply(
  resource: ResourceClient,
  object: KubeObject,
  version: string | undefined,
  options: WriteOptions,
) {
  // Helm 4 refuses to change a field that it shares with another manager.
  const fieldManager = isHostCopy(object) ? "helm" : fieldManagers.ServerSideApply;
  const body = { ...object, metadata: { ...object.metadata, resourceVersion: version } };
  return resource.patch(refTo(object), body, { type: "apply", fieldManager, force: true, ...options });
}

/**
 * Applies a merge, and removes what stands in its way. An apply removes only what is ours, so that is made ours first.
 * No dry run can include that step, so a replace with the expected result stands in for the two.
 */
async function update(
  resource: ResourceClient,
  mergeWithout: (leftovers: readonly Leftover[]) => Merge,
  copy: KubeObject,
  options: WriteOptions,
): Promise<Stored> {
  const replacing = { fieldManager: fieldManagers.Replace, ...options };
  const tryOut = ({ expected }: Merge) =>
    orInvalid(resource.replace(expected, { ...replacing, dryRun: true }));

  async function write({ applied, seized }: Merge): Promise<Stored> {
    let [present, version] = [copy, applied.metadata.resourceVersion];
    async function take(fields: JsonObject) {
      const metadata = { resourceVersion: version, managedFields: handedOver(present, fields) };
      present = await resource.patch(refTo(copy), { metadata }, replacing);
      version = present.metadata.resourceVersion;
    }
    if (seized) await take(seized);
    // The dry run shows which fields the template shares with whoever made the copy.
    if (!options.dryRun && (!isManaged(copy) || needsHandover(copy)))
      await take(appliedFieldsOf(await apply(resource, applied, version, { ...options, dryRun: true })));
    return apply(resource, applied, version, options);
  }
  const writeTried = (merge: Merge) =>
    options.dryRun
      ? resource.replace(merge.expected, replacing)
      : write({ ...merge, seized: merge.seized ?? {} });

  const merge = mergeWithout([]);
  const first = await (merge.seized ? tryOut(merge) : orInvalid(write(merge)));
  if (!(first instanceof ApiError)) return merge.seized ? writeTried(merge) : first;
  // What we wrote by plain updates is in the way until it has been handed over.
  if (needsHandover(copy) && !((await tryOut(merge)) instanceof ApiError)) return writeTried(merge);

  const obstacles = await findObstacles(merge.leftovers, refusedFields(first.details), async (without) => {
    const tried = await tryOut(mergeWithout(without));
    return tried instanceof ApiError ? refusedFields(tried.details) : undefined;
  });
  if (!obstacles) throw first;
  return writeTried(mergeWithout(obstacles));
}

/** Whether a member's warning says that it left a field out. Generators put an empty creationTimestamp everywhere. */
export function isDroppedField(warning: string): boolean {
  return warning.startsWith("unknown field") && !warning.endsWith('creationTimestamp"');
}

/** Whether a refusal comes from the cluster's rules, not from the object alone. A server says so only in words. */
export function isByAdmission({ code, message }: ApiError): boolean {
  return code === 403 || /admission webhook|calling webhook|ValidatingAdmissionPolicy/.test(message);
}

/** Whether the server's own validation refused. A cluster's rule against updates must not be got round by a deletion. */
export function isInvalid(error: unknown): boolean {
  return error instanceof ApiError && error.reason === "Invalid" && !isByAdmission(error);
}

/**
 * Rejects unless the member would take `replacement` once the present copy had gone. A server checks a new object
 * before it looks for the name, so a typo is found while the copy is still there.
 */
export async function checkReplacement(
  resource: ResourceClient,
  replacement: KubeObject,
  options: Pick<WriteOptions, "signal" | "timeoutMs">,
): Promise<void> {
  await unlessError(
    isAlreadyExists,
    resource.create(replacement, { ...options, dryRun: true, fieldValidation: "Strict" }),
  );
}
