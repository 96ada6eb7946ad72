import { excessOf } from "@fedkit/kube-client/offline";
import { checkArguments } from "@fedkit/wait-utils/arguments";
import { annotationOf } from "../api/annotations.js";
import { stopFor, type Hold } from "../api/hold.js";
import { isWrite, planCopy, planRemoval, type Draft, type DraftWrite } from "../copies/draft.js";
import type { DesiredCopy, Goal } from "../copies/goal.js";
import { describeSuspension } from "../placement/suspension.js";
import type { CopyInput } from "../render/renderings.js";
import { judge, type Evidence, type Verdict } from "./verdict.js";

/** What is known of one member. */
export interface CopyFacts extends Evidence, Pick<CopyInput, "recorded" | "run"> {
  /** Whether the member has refused the update as invalid. */
  isUpdateInvalid?: boolean | undefined;
}

/** The one thing to do next in a member. */
export type Step = Exclude<Draft, DraftWrite> | Verdict;

interface Stop {
  status: "Suspended" | "RemovalHeld";
  message: string;
  hold?: Hold;
}

/** What stops every write to the copy, as far as that can be told without asking the member. */
export function stopOf(desired: DesiredCopy | undefined): Stop | undefined {
  if (desired?.suspension) return { status: "Suspended", message: describeSuspension(desired.suspension) };
  const hold = desired?.goal === "absent" ? desired.hold : undefined;
  return hold && !hold.onlyIf ? stopFor(hold) : undefined;
}

function draftAbsence(desired: Goal<"absent">, facts: CopyFacts): Draft {
  const { copy, run } = facts;
  const { orphan, suspension, spares } = desired;
  const draft = planRemoval(desired, facts);
  const { creationTimestamp = "" } = copy?.metadata ?? {};
  const isOlder = annotationOf(copy, "origin") === "Adopted" || creationTimestamp < (spares?.olderThan ?? "");
  if (draft.action === "delete" && spares && isOlder)
    return {
      action: "wait",
      status: "AwaitingRollout",
      message: "The copy is older than its place in the app, and stays",
    };
  const stop = stopOf(desired);
  // A Job that has deleted itself lives on in its recorded run. If that were dropped, it would run again.
  const losesRun = run !== undefined && !copy && !orphan;
  return stop && (losesRun || (suspension && isWrite(draft))) ? { action: "wait", ...stop } : draft;
}

function draftPresence(desired: Goal<"present">, facts: CopyFacts): Draft {
  const stop = stopOf(desired);
  if (stop) return { action: "wait", ...stop };
  const excess = facts.copy && excessOf(facts.copy);
  if (excess) return { action: "wait", status: "RetrievalFailed", message: excess };
  const draft = planCopy(desired.rendering.inputFor(facts));
  return draft.action === "update" && draft.replacement && facts.isUpdateInvalid
    ? { action: "recreate", replacement: draft.replacement }
    : draft;
}

const stepShapes = {
  desired: { goal: "string" },
  facts: { cluster: "string", "copy?": { metadata: {} } },
} as const;

/** What to do next in a member, so that it holds what is desired. Every write that comes of it has been judged. */
export function planStep(desired: DesiredCopy, facts: CopyFacts): Step {
  checkArguments({ desired, facts }, stepShapes);
  if (desired.goal === "untouched") return { action: "none" };
  const draft = desired.goal === "absent" ? draftAbsence(desired, facts) : draftPresence(desired, facts);
  return isWrite(draft) ? judge(draft, desired, facts) : draft;
}
