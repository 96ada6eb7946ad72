import { InputError } from "@fedkit/kube-client/offline";

/** Everything that is wrong with one input. Each problem is one or more whole sentences. */
export class InputProblems extends InputError {
  readonly problems: readonly string[];

  constructor(problems: readonly string[]) {
    super(problems.join(" "));
    this.problems = problems;
  }
}

/** The problems that an `InputError` stands for. Any other error is thrown again. */
export function problemsOf(error: unknown): readonly string[] {
  if (!(error instanceof InputError)) throw error;
  return error instanceof InputProblems ? error.problems : [error.message];
}

/** The result of `work`, or `undefined` once its problems are added to the list. */
export function collecting<T>(problems: string[], work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    problems.push(...problemsOf(error));
    return undefined;
  }
}
