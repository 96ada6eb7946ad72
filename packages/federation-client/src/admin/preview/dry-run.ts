import { isManaged } from "@fedkit/federation-core/api";
import type { DraftWrite } from "@fedkit/federation-core/copies";
import type { CopyInput } from "@fedkit/federation-core/render";
import {
  ApiError,
  isNotFound,
  valueAt,
  type KubeClient,
  type KubeObject,
  type Stored,
} from "@fedkit/kube-client";
import type { Cancellable } from "@fedkit/wait-utils";
import { resourceFor } from "../../client/members/member-access.js";
import {
  checkReplacement,
  isByAdmission,
  isDroppedField,
  isInvalid,
  sendCopy,
} from "../../client/members/send-copy.js";

export interface TriedWrite {
  member: Pick<KubeClient, "resource">;
  input: CopyInput & { copy: Stored | undefined };
  step: Extract<DraftWrite, { action: "create" | "update" | "recreate" }>;
}

/** What a member says to a write that is only tried. */
type DryRun =
  | { verdict: "accepted"; result: Stored; warnings: string[] }
  | { verdict: "recreated"; result: KubeObject }
  /** `error` is absent where the member would take the write, but leave fields out. */
  | { verdict: "refused"; message: string; error?: ApiError }
  | { verdict: "noNamespace" | "noType" };

const lacksNamespace = (error: ApiError) =>
  isNotFound(error) && valueAt(error.details, "kind") === "namespaces";

/** The gateway or an agent says that it can't reach the member, which has therefore refused nothing. */
const isUnreached = ({ code }: ApiError) => code === 502;

export async function dryRunWrite(write: TriedWrite, options: Cancellable): Promise<DryRun> {
  try {
    return await attempt(write, options);
  } catch (error) {
    if (!(error instanceof ApiError) || isUnreached(error)) throw error;
    if (lacksNamespace(error)) return (await refusalElsewhere(write, options)) ?? { verdict: "noNamespace" };
    if (isNotFound(error) && !write.input.copy) return { verdict: "noType" };
    return { verdict: "refused", message: error.message, error };
  }
}

async function attempt(
  { member, input: { type, copy }, step }: TriedWrite,
  options: Cancellable,
): Promise<DryRun> {
  const recreated = async (replacement: KubeObject): Promise<DryRun> => {
    await checkReplacement(resourceFor(member, type.target, replacement), replacement, options);
    return { verdict: "recreated", result: replacement };
  };
  if (step.action === "recreate") return recreated(step.replacement);

  const { desired, strategy, replacement, isRepair } = step;
  const warnings: string[] = [];
  try {
    const result = await sendCopy(resourceFor(member, type.target, desired), desired, {
      ...options,
      strategy,
      copy,
      isRepair,
      dryRun: true,
      onWarning: (warning) => warnings.push(warning),
    });
    const dropped = warnings.filter(isDroppedField);
    return dropped.length > 0
      ? { verdict: "refused", message: dropped.join(", ") }
      : { verdict: "accepted", result, warnings };
  } catch (error) {
    if (copy && isManaged(copy) && replacement && isInvalid(error)) return recreated(replacement);
    throw error;
  }
}

/** A new namespace can't be asked. What is wrong with the object itself is as wrong in the one that is always there. */
async function refusalElsewhere(write: TriedWrite, options: Cancellable): Promise<DryRun | undefined> {
  const { step } = write;
  if (step.action !== "create") return undefined;
  const desired = { ...step.desired, metadata: { ...step.desired.metadata, namespace: "default" } };
  try {
    const tried = await attempt({ ...write, step: { ...step, desired } }, options);
    return tried.verdict === "refused" ? tried : undefined;
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    const isItsOwnFault = [400, 422, 500].includes(error.code) && !isByAdmission(error);
    const message = error.message.replace(`(default/`, `(${step.desired.metadata.namespace ?? ""}/`);
    return isItsOwnFault ? { verdict: "refused", message, error } : undefined;
  }
}
