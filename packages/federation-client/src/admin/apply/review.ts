import { listSome } from "@fedkit/federation-core/api";
import { InputError, keyOf } from "@fedkit/kube-client";
import type { CopyChange, CopyRef } from "../preview/copy-change.js";
import type { Deletion } from "../preview/losses.js";
import { needsConfirming, type Concern } from "./concerns.js";
import type { Takeover } from "./takeovers.js";

/** A deletion in a member that takes data with it, or that the deletion guard would hold. */
export type DataLoss = Omit<Deletion, "holdsData">;

/** A write that a member would refuse, or would take only in part. */
export type Refusal = CopyRef & Pick<CopyChange, "message">;

/** All that is worth knowing before the first write. */
export interface Review {
  refusals: Refusal[];
  /** The members' own objects that would change. Without `adopt`, their copies wait. */
  takeovers: Takeover[];
  deletions: Deletion[];
  concerns: Concern[];
  /** Each as `Kind namespace/name`: what no member can judge until the rest of the input has arrived. */
  unchecked: string[];
  warnings: string[];
}

export interface ReviewOptions {
  /**
   * Asked before any write, if data would be deleted from a member, a removal needs approval, an app would leave a
   * cluster or its policy is left out. Without it, that is refused.
   */
  confirm?: ((losses: DataLoss[], concerns: Concern[]) => boolean | Promise<boolean>) | undefined;
  /** Called before any write, and in a dry run. It decides whether to go on, in place of `confirm` and of the defaults. */
  review?: ((review: Review) => boolean | Promise<boolean>) | undefined;
}

export const describeRefusal = (refusal: Refusal): string =>
  `${refusal.cluster} refuses ${refusal.kind} ${keyOf(refusal)}: ${refusal.message ?? ""}`;

const describeOwnObject = (takeover: Takeover): string =>
  `${takeover.cluster}'s own ${takeover.kind} ${keyOf(takeover)}`;

export class RefusalError extends InputError {
  override readonly name = "RefusalError";
  readonly refusals: readonly Refusal[];

  constructor(message: string, refusals: readonly Refusal[]) {
    super(message);
    this.refusals = refusals;
  }
}

/** Throws unless the writes may go ahead. */
export async function passReview(
  review: Review,
  {
    confirm,
    review: decide,
    dryRun,
    adopt,
  }: ReviewOptions & Partial<Record<"dryRun" | "adopt", boolean | undefined>>,
): Promise<void> {
  const { refusals, takeovers, deletions } = review;
  if (decide) {
    if (await decide(review)) return;
    const message = "Nothing was changed.";
    throw refusals.length > 0 ? new RefusalError(message, refusals) : new InputError(message);
  }
  if (refusals.length > 0)
    throw new RefusalError(
      `Nothing was changed, since ${refusals.map(describeRefusal).join("; ")}`,
      refusals,
    );
  if (takeovers.length > 0 && !adopt)
    throw new RefusalError(
      `Nothing was changed, since it would overwrite ${listSome(takeovers.map(describeOwnObject))}. The option "adopt" agrees to that.`,
      takeovers,
    );
  const losses = deletions.flatMap(({ holdsData, ...loss }) => (holdsData || loss.isHeld ? loss : []));
  const concerns = review.concerns.filter(needsConfirming);
  if (losses.length + concerns.length === 0 || dryRun || (await confirm?.(losses, concerns))) return;
  if (losses.length === 0)
    throw new InputError(`Nothing was changed. ${concerns.map(({ message }) => message).join(" ")}`);
  throw new InputError(
    `Nothing was changed, since ${deletions.some(({ holdsData }) => holdsData) ? "it would delete data from a member" : "a removal from a member needs approval"}.`,
  );
}
