import { isHostCopy, isManaged, unlessError, type UpdateStrategy } from "@fedkit/federation-core/api";
import { fieldManagers, handedOver, needsHandover } from "@fedkit/federation-core/render";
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
  copy?: Stored | undefined;
}

/** No object has this version. An apply with it creates a missing object, and can't take over one that is there. */
const onlyIfAbsent = "1";

/** Writes what `renderCopy` made: a new copy, or an update if it has a resourceVersion. */
export async function sendCopy(
  resource: ResourceClient,
  desired: KubeObject,
  { strategy, copy: known, ...options }: SendOptions,
): Promise<Stored> {
  const { name = "", namespace, resourceVersion } = desired.metadata;
  const ref = { namespace, name };
  const replacing = { fieldManager: fieldManagers.Replace, ...options };
  if (strategy === "Replace")
    return resourceVersion ? resource.replace(desired, replacing) : resource.create(desired, replacing);

  // Helm 4 refuses to change a field that it shares with another manager.
  const fieldManager = isHostCopy(desired) ? "helm" : fieldManagers.ServerSideApply;
  const apply = (version: string, dryRun = options.dryRun) =>
    resource.patch(
      ref,
      { ...desired, metadata: { ...desired.metadata, resourceVersion: version } },
      { type: "apply", fieldManager, force: true, ...options, dryRun },
    );
  if (!resourceVersion) return apply(onlyIfAbsent);
  if (options.dryRun || isHostCopy(desired)) return apply(resourceVersion);

  const copy = known?.metadata.managedFields ? known : await resource.get(ref, options);
  if (isManaged(copy) && !needsHandover(copy)) return apply(resourceVersion);
  const managedFields = handedOver(copy, await apply(resourceVersion, true));
  const ours = await resource.patch(ref, { metadata: { resourceVersion, managedFields } }, replacing);
  return apply(ours.metadata.resourceVersion);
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
