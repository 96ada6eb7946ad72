import { hashJson } from "@fedkit/version-manager/offline";
import type { Entry } from "./content.js";

/** The content of all of an app's objects. It never changes. */
export interface Revision {
  number: number;
  digest: string;
  /** By id. */
  entries: ReadonlyMap<string, Entry>;
}

export type Revisions = ReadonlyMap<number, Revision>;

export function digestOf(entries: readonly Entry[]): string {
  return hashJson(entries.map(({ id, digest }) => `${id} ${digest}`).sort());
}

/** Whether their copies are rendered alike. */
export const isSameEntry = (one: Entry | undefined, other: Entry | undefined) =>
  one?.digest === other?.digest && one?.restartedFor === other?.restartedFor;
