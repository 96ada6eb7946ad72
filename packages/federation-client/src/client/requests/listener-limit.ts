import { setMaxListeners } from "node:events";

/**
 * Call this before giving one signal to a request for each type, member or object. Each request listens to it until it
 * ends, and Node warns of a leak at the eleventh listener.
 */
export function allowManyListeners(signal: AbortSignal | undefined): void {
  if (signal) setMaxListeners(0, signal);
}
