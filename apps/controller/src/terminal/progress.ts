import type { Progress } from "@fedkit/federation-client/admin";
import { plain, print } from "./output.js";

/** Prints a line whenever an object's state changes, which reads as well in a log as on a terminal. */
export function progressPrinter(): (objects: Progress[]) => void {
  const shown = new Map<string, string>();
  return (objects) => {
    const done = objects.filter(({ waitingFor }) => !waitingFor).length;
    for (const { kind, key, waitingFor = "done" } of objects) {
      const id = `${kind} ${key}`;
      if (shown.get(id) !== waitingFor) print(plain(`[${done}/${objects.length}] ${id}: ${waitingFor}`));
      shown.set(id, waitingFor);
    }
  };
}
