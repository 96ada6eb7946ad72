// A process as measured from outside, on Linux.
import { readFileSync } from "node:fs";

const clockTicksPerSecond = 100;

export function cpuSecondsOf({ pid }) {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
  return (Number(fields[11]) + Number(fields[12])) / clockTicksPerSecond;
}

/** `VmHWM` is the peak, and `VmRSS` the present. */
export function memoryMiBOf({ pid }, field) {
  return Number(RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1024;
}
