import { InputError } from "@fedkit/kube-client";
import { InputProblems } from "./input-problems.js";

/** The problems that an `InputError` stands for. Any other error is thrown again. */
export function problemsOf(error: unknown): readonly string[] {
  if (!(error instanceof InputError)) throw error;
  return error instanceof InputProblems ? error.problems : [error.message];
}
