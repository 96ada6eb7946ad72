import { excessOf, type KubeObject } from "@fedkit/kube-client/offline";
import { planCopy, planRemoval, type CopyInput, type Step } from "./decide.js";
import type { DesiredCopy } from "./desired-state.js";
import { describeHold } from "./guard/holds.js";
import { losesVolume } from "./guard/volumes.js";
import { describeSuspension } from "./suspension.js";

/** What is known of one member. */
export interface Observation extends Pick<CopyInput, "recorded" | "run" | "isHostNamespace"> {
  copy: KubeObject | undefined;
  /** From `readVolumeClaims`. */
  volumeClaims?: readonly KubeObject[] | undefined;
}

interface Stop {
  status: "Suspended" | "RemovalHeld";
  message: string;
}

/** What stops every write to the copy, as far as that can be told without asking the member. */
export function stopOf(desired: DesiredCopy | undefined): Stop | undefined {
  if (desired?.suspension) return { status: "Suspended", message: describeSuspension(desired.suspension) };
  const hold = desired?.goal === "absent" ? desired.hold : undefined;
  return hold && !hold.onlyForVolumes ? { status: "RemovalHeld", message: describeHold(hold) } : undefined;
}

function planAbsence(desired: Extract<DesiredCopy, { goal: "absent" }>, observed: Observation): Step {
  const { copy, isHostNamespace, run, volumeClaims } = observed;
  const { orphan, hostMark, hold, suspension } = desired;
  const step = planRemoval({ copy, isHostNamespace, orphan, hostMark });
  // A Job that has deleted itself lives on in its recorded run. If that were dropped, it would run again.
  const losesSomething = step.action === "delete" || (run !== undefined && !copy && !orphan);
  const { creationTimestamp = "" } = copy?.metadata ?? {};
  if (step.action === "delete" && creationTimestamp < (desired.madeSince ?? ""))
    return {
      action: "wait",
      status: "AwaitingRollout",
      message: "The copy is older than its place in the app, and stays",
    };
  const stop = stopOf(desired);
  if (stop && (losesSomething || (suspension && step.action === "unlabel")))
    return { action: "wait", ...stop };
  if (step.action !== "delete" || !copy || !hold?.onlyForVolumes) return step;
  return losesVolume(hold.onlyForVolumes, copy, volumeClaims)
    ? { action: "wait", status: "RemovalHeld", message: describeHold(hold) }
    : step;
}

/** The one thing to do next in a member, so that it holds what is desired. */
export function planStep(desired: DesiredCopy, observed: Observation): Step {
  const { copy } = observed;
  if (desired.goal === "untouched") return { action: "none" };
  if (desired.goal === "absent") return planAbsence(desired, observed);
  const stop = stopOf(desired);
  if (stop) return { action: "wait", ...stop };
  const excess = copy && excessOf(copy);
  if (excess) return { action: "wait", status: "RetrievalFailed", message: excess };
  return planCopy(desired.rendering.inputFor(observed));
}
