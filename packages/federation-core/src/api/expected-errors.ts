// Ways to deal with the errors of one kind. Each lets every other error pass.
import { ApiError, InputError } from "@fedkit/kube-client/offline";

/** An error's class, or a test such as `isNotFound`. */
type Expected<Caught> =
  | (abstract new (...args: never[]) => Caught)
  | ((error: unknown) => error is Caught)
  | ((error: unknown) => boolean);

/** For a promise's `catch`. */
export function catching<Caught, T>(expected: Expected<Caught>, handle: (error: Caught) => T) {
  const isClass = expected.prototype instanceof Error;
  return (error: unknown): T => {
    if (isClass ? error instanceof expected : (expected as (error: unknown) => boolean)(error))
      return handle(error as Caught);
    throw error;
  };
}

/** For a promise's `catch`. It throws an `InputError` that says what the error means for the user. */
export function explaining<Caught>(expected: Expected<Caught>, describe: (error: Caught) => string) {
  return catching(expected, (cause): never => {
    throw new InputError(describe(cause), { cause });
  });
}

/** Turns the error into `undefined`. */
export function unlessError<T>(expected: Expected<unknown>, call: Promise<T>): Promise<T | undefined> {
  return call.catch(catching(expected, () => undefined));
}

/** The result of `work`, or the error that it throws. */
export function orError<Caught, T>(expected: Expected<Caught>, work: () => T): T | Caught {
  try {
    return work();
  } catch (error) {
    return catching(expected, (caught) => caught)(error);
  }
}

/** The test for an answer with one of these HTTP codes. */
export function hasCode(...codes: number[]) {
  return (error: unknown): error is ApiError => error instanceof ApiError && codes.includes(error.code);
}
