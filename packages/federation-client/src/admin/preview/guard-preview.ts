// What the guard would say in one member.
import type { DesiredCopy, Goal } from "@fedkit/federation-core/copies";
import { containmentOf, originOf, type CopyFacts } from "@fedkit/federation-core/safety";
import type { KubeClient } from "@fedkit/kube-client";
import type { Inquiry } from "../../client/members/inquiry.js";
import { readStakes } from "../../client/members/stake-reader.js";
import type { CopyEffect } from "./copy-change.js";

export function awaitingAgreement({ id, changes }: { id: string; changes: string }): CopyEffect {
  const message = `It is the member's own, and this would ${changes}. It waits until you pass --adopt`;
  return { action: "adopt", awaitsAgreement: { id, changes }, message };
}

/** `undefined` if there is no copy to remove. `isApproving` says that confirming the apply approves a hold. */
export async function previewRemoval(
  inquiry: Inquiry,
  desired: Goal<"absent">,
  observed: CopyFacts,
  isApproving: boolean,
): Promise<CopyEffect | undefined> {
  const [{ target }, { copy }] = [desired, observed];
  const step = await inquiry.decide(desired, observed);
  if (step.action === "unlabel") return { action: "release" };
  if (step.action === "wait" && step.status === "Suspended")
    return { action: "suspended", message: step.message };
  const hold = step.action === "wait" ? step.hold : undefined;
  if (step.action !== "delete" && !hold) return undefined;
  const stakes = copy && (hold ?? containmentOf(target, "")) ? await readStakes(inquiry, target, copy) : {};
  if (!hold) return { action: "delete", ...stakes };

  const held: CopyEffect = { action: "hold", cause: hold.cause, ...stakes };
  if (copy && hold.onlyIf !== "volumes" && originOf(target, copy) === undefined)
    return { ...held, isOriginUnknown: true };
  if (!isApproving) return held;
  // An approval ends the hold, and no suspension.
  const { hold: approved, ...unheld } = desired;
  const next = await inquiry.decide(unheld, observed);
  if (next.action === "wait") return { ...held, action: "suspended", isHeld: true, message: next.message };
  const message = [stakes.message ?? [], "It is held unless you confirm the apply"].flat().join(". ");
  return { ...held, action: "delete", isHeld: true, message };
}

/** What a takeover or a recreation would wait for, if anything. */
export async function previewWait(
  inquiry: Inquiry,
  desired: DesiredCopy,
  observed: CopyFacts,
  writer: Pick<KubeClient, "resource">,
): Promise<CopyEffect | undefined> {
  const step = await inquiry.decide(desired, observed, () => Promise.resolve(writer));
  if (step.action !== "wait") return undefined;
  if (step.takeover) return awaitingAgreement(step.takeover);
  return step.hold && { action: "hold", cause: step.hold.cause };
}
