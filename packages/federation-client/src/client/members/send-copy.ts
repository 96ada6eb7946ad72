import { isHostCopy, isManaged, unlessError, type UpdateStrategy } from "@fedkit/federation-core/api";
import {
  findObstacles,
  planMerge,
  refusedFields,
  type Leftover,
  type Merge,
} from "@fedkit/federation-core/copies";
import { fieldManagers, handedOver, needsHandover, rulesFor } from "@fedkit/federation-core/render";
import {
  ApiError,
  isAlreadyExists,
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
const asReplace = (options: WriteOptions) => ({ fieldManager: fieldManagers.Replace, ...options });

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
  if (strategy === "Replace")
    return resourceVersion
      ? resource.replace(desired, asReplace(options))
      : resource.create(desired, asReplace(options));
  if (!resourceVersion) return apply(resource, planMerge(desired).applied, onlyIfAbsent, options);
  if (isHostCopy(desired)) return apply(resource, desired, resourceVersion, options);

  const isUsable = known?.metadata.managedFields && known.apiVersion === desired.apiVersion;
  const copy = isUsable ? known : await resource.get(refTo(desired), options);
  return update(resource, desired, copy, { isRepair, ...options });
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

/** Applies over a copy, which first has its fields handed over if it was made in another way. */
async function applyOver(
  resource: ResourceClient,
  object: KubeObject,
  copy: KubeObject,
  version: string,
  options: WriteOptions,
): Promise<Stored> {
  if (options.dryRun || (isManaged(copy) && !needsHandover(copy)))
    return apply(resource, object, version, options);
  const managedFields = handedOver(
    copy,
    await apply(resource, object, version, { ...options, dryRun: true }),
  );
  const handover = { metadata: { resourceVersion: version, managedFields } };
  const ours = await resource.patch(refTo(copy), handover, asReplace(options));
  return apply(resource, object, ours.metadata.resourceVersion, options);
}

/**
 * An apply removes only what is ours. Where more must go, or the apply is refused, a replace with the expected result
 * makes the whole change at once. The apply that follows settles who owns each field.
 */
async function update(
  resource: ResourceClient,
  desired: KubeObject,
  copy: KubeObject,
  { isRepair, ...options }: Omit<SendOptions, "strategy" | "copy">,
): Promise<Stored> {
  const { resourceVersion = "" } = desired.metadata;
  const mergeWithout = (without: readonly Leftover[]) => planMerge(desired, copy, { isRepair, without });
  let merge = mergeWithout([]);
  const applied = merge.removesMore
    ? undefined
    : await orInvalid(applyOver(resource, merge.applied, copy, resourceVersion, options));
  if (applied && !(applied instanceof ApiError)) return applied;

  async function refusalOf({ expected }: Merge) {
    const tried = await orInvalid(
      resource.replace(expected, asReplace({ ...options, dryRun: true, onWarning: undefined })),
    );
    return tried instanceof ApiError ? tried : undefined;
  }
  const refusal = await refusalOf(merge);
  if (refusal) {
    const obstacles = await findObstacles(
      merge.leftovers,
      refusedFields(refusal.details),
      async (without) => {
        const still = await refusalOf(mergeWithout(without));
        return still && refusedFields(still.details);
      },
    );
    if (!obstacles) throw applied ?? refusal;
    merge = mergeWithout(obstacles);
  }
  const replaced = await resource.replace(merge.expected, asReplace(options));
  return options.dryRun
    ? replaced
    : applyOver(resource, merge.applied, replaced, replaced.metadata.resourceVersion, options);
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
