import * as z from "zod";
import type { FederatedObject } from "../api/resources/federated.js";
import { annotations } from "../api/names.js";
import { readNote } from "../api/annotations.js";

const count = z.int().min(0).optional();

const entrySchema = z.object({
  /** Its share. Absent while it has left the split, and has no replicas stranded. */
  target: count,
  capacity: count,
  /** When it was found to be full. */
  fullSinceMs: count,
  /** Its share before a move to it, while other clusters still wait for the new replicas. */
  growsFrom: count,
  /** It should leave, but its target has nowhere to go. */
  stranded: z.literal(true).optional(),
  /** How many of the pods it had room for, when the weights were taken. */
  room: count,
  /** The bounds of its autoscaler. `target` is then its share of the maximum. */
  min: count,
  max: count,
});

/** A total that the autoscalers' minimum is raised to. It has no end while replicas are still on the move. */
const carrySchema = z.object({ total: z.int().min(0), untilMs: count });

const recordSchema = z.object({
  /** The preference's uid and generation, the mode, and any autoscaler's bounds. */
  basis: z.string(),
  /** A digest of all that but the numbers of replicas. A new basis with the same terms is mere scaling. */
  terms: z.string().optional(),
  braked: z.literal(true).optional(),
  /** Its app has chosen the clusters. */
  byApp: z.literal(true).optional(),
  /** The name of the autoscaler whose bounds are divided. */
  autoscaler: z.string().optional(),
  /** From `keptTotalOf`. */
  keptTotal: count,
  carry: carrySchema.optional(),
  clusters: z.array(entrySchema.extend({ name: z.string() })),
});

/** What the overrides alone don't tell. It is written with them, so that a new leader carries a move on. */
export type SplitRecord = z.infer<typeof recordSchema>;
export type RecordEntry = z.infer<typeof entrySchema>;
export type Carry = z.infer<typeof carrySchema>;

/** A record that can't be read only costs a fresh measurement. */
export function readRecord(object: FederatedObject): SplitRecord | undefined {
  return readNote(object, annotations.split, recordSchema);
}
