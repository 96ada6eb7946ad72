/** Turns an error of that class into `undefined`. */
export function unlessError<T>(
  expected: new (...args: never[]) => Error,
  call: Promise<T>,
): Promise<T | undefined> {
  return call.catch((error: unknown) => {
    if (error instanceof expected) return undefined;
    throw error;
  });
}
