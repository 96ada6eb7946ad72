export interface ClusterPreference {
  /** Default 0: the cluster gets its minimum and keeps what it runs, but no more. */
  weight?: number | undefined;
  minReplicas?: number | undefined;
  /** Default: no limit. */
  maxReplicas?: number | undefined;
}

/** By cluster name. */
export type Counts = Record<string, number>;

export type Mode = "KubeFed" | "Proportional";

export interface PlanInput {
  total: number;
  clusters: readonly string[];
  /** By cluster name, or `*` for the rest. A cluster with neither gets nothing. */
  preferences: Readonly<Record<string, ClusterPreference>>;
  /** What each cluster runs now. */
  current?: Readonly<Counts> | undefined;
  /** The most that fits, for the clusters where that is known. */
  capacity?: Readonly<Counts> | undefined;
  /** Whether running replicas may move to match the weights. Default false. */
  rebalance?: boolean | undefined;
  /** Breaks ties, so that workloads don't all favour one cluster. Use the workload's `namespace/name`. */
  key?: string | undefined;
  /** Default "KubeFed". */
  mode?: Mode | undefined;
}

export class PlanInputError extends RangeError {
  override readonly name = "PlanInputError";
  /** Such as `preferences.eu-west.weight`. */
  readonly field: string;

  constructor(field: string, problem: string) {
    super(`${field} ${problem}`);
    this.field = field;
  }
}

function checkCount(field: string, value: unknown) {
  if (Number.isSafeInteger(value) && Number(value) >= 0) return;
  const shown = typeof value === "string" ? JSON.stringify(value) : String(value);
  throw new PlanInputError(field, `must be a whole number from 0 to 2^53 - 1, not ${shown}`);
}

function entriesOf(field: string, value: unknown): [string, unknown][] {
  if (typeof value !== "object" || value === null) throw new PlanInputError(field, "must be an object");
  return Object.entries(value);
}

export function checkInput(input: PlanInput): void {
  entriesOf("input", input);
  const { total, clusters, preferences, current = {}, capacity = {}, mode } = input;
  checkCount("total", total);
  if (!Array.isArray(clusters) || clusters.some((name) => typeof name !== "string")) {
    throw new PlanInputError("clusters", "must be a list of names");
  }
  if (new Set(clusters).size < clusters.length) throw new PlanInputError("clusters", "names a cluster twice");
  if (![undefined, "KubeFed", "Proportional"].includes(mode)) {
    throw new PlanInputError("mode", 'must be "KubeFed" or "Proportional"');
  }
  for (const [name, preference] of entriesOf("preferences", preferences)) {
    for (const [field, value] of entriesOf(`preferences.${name}`, preference)) {
      const isCount = ["weight", "minReplicas", "maxReplicas"].includes(field);
      if (isCount && value !== undefined) checkCount(`preferences.${name}.${field}`, value);
    }
  }
  for (const [field, counts] of Object.entries({ current, capacity })) {
    for (const [name, count] of entriesOf(field, counts)) checkCount(`${field}.${name}`, count);
  }
}
