import { InputError } from "@fedkit/kube-client";

/** Everything that is wrong with one input. Each problem is one or more whole sentences. */
export class InputProblems extends InputError {
  readonly problems: readonly string[];

  constructor(problems: readonly string[]) {
    super(problems.join(" "));
    this.problems = problems;
  }
}
