import { pino, stdTimeFunctions, type Logger } from "pino";

/** Writes JSON lines to standard output. `verbosity` is the value of `-v`. */
export function createLogger(verbosity: string | undefined): Logger {
  return pino({
    level: Number(verbosity) >= 4 ? "debug" : "info",
    base: null,
    timestamp: stdTimeFunctions.isoTime,
    formatters: { level: (level) => ({ level }) },
  });
}
