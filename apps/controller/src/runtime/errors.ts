import { ApiError, InputError } from "@fedkit/kube-client";

/** For a promise's `catch`: it handles the errors of one class, and lets all others pass. */
export function catching<Caught extends Error, T>(
  expected: abstract new (...args: never[]) => Caught,
  handle: (error: Caught) => T,
): (error: unknown) => T {
  return (error) => {
    if (error instanceof expected) return handle(error);
    throw error;
  };
}

/** The result of `work`, or what is wrong with its input. */
export function orInputError<T>(work: () => T): T | InputError {
  try {
    return work();
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}

/** The server lacks the type or the path, or does not let us use it. */
export const isRefusal = (error: unknown) => error instanceof ApiError && [403, 404].includes(error.code);
