// What the guard would say in one member.
import type { DesiredCopy } from "@fedkit/federation-core/copies";
import { containmentOf, originOf, type CopyFacts } from "@fedkit/federation-core/safety";
import type { KubeClient, ResourceType } from "@fedkit/kube-client";
import type { Inquiry } from "../../client/members/inquiry.js";
import { readStakes } from "../../client/members/stake-reader.js";
import type { CopyEffect } from "./copy-change.js";

export function awaitingAgreement({ id, changes }: { id: string; changes: string }): CopyEffect {
  const message = `It is the member's own, and this would ${changes}. It waits until you pass --adopt`;
  return { action: "adopt", awaitsAgreement: { id, changes }, message };
}

/** `undefined` if there is no copy to remove. */
export async function previewRemoval(
  inquiry: Inquiry,
  target: ResourceType,
  desired: DesiredCopy,
  observed: CopyFacts,
): Promise<CopyEffect | undefined> {
  const { copy } = observed;
  const step = await inquiry.decide(desired, observed);
  if (step.action === "unlabel") return { action: "release" };
  if (step.action === "wait" && step.status === "Suspended")
    return { action: "suspended", message: step.message };
  const hold = step.action === "wait" ? step.hold : undefined;
  if (step.action !== "delete" && !hold) return undefined;
  const stakes = copy && (hold ?? containmentOf(target, "")) ? await readStakes(inquiry, target, copy) : {};
  if (!hold) return { action: "delete", ...stakes };
  const isOriginUnknown = copy && hold.onlyIf !== "volumes" && originOf(target, copy) === undefined;
  return { action: "hold", cause: hold.cause, ...stakes, ...(isOriginUnknown && { isOriginUnknown }) };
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
