import { systemClock, type Clock as TimerClock } from "@fedkit/wait-utils";

/** The loops' only source of time, so that a test can supply its own. */
export interface Clock extends TimerClock {
  /** Milliseconds since 1970, for the times that are stored. */
  date(): number;
}

export const realClock: Clock = { ...systemClock, date: () => Date.now() };
