import * as z from "zod";
import { celRules, dnsLabel, durationText, int32, strict, strictSelector } from "./schema.js";

const distinct = "two groups have the same name";

const group = strict({
  name: dnsLabel,
  clusterSelector: strictSelector.optional().describe("Default: every cluster."),
  count: int32.min(1).optional().describe("How many of the clusters that match it takes. Default: all."),
  spreadBy: z.string().min(1).optional().describe("A label whose values the clusters should differ in."),
  prefer: z.array(strictSelector).max(32).optional().describe("Clusters that match an earlier one go first."),
});

export const appPlacement = strict({
  groups: z
    .array(group)
    .min(1)
    .max(32)
    .refine((groups) => new Set(groups.map(({ name }) => name)).size === groups.length, distinct)
    .meta({
      description: "A cluster counts for one group at most.",
      ...celRules({ [distinct]: "self.all(a, self.exists_one(b, a.name == b.name))" }),
    }),
  replaceAfter: durationText
    .optional()
    .describe("How long a cluster may be down, or the app unhealthy in it. Default: for ever."),
});

const verdict = z.object({
  name: z.string(),
  group: z.string().optional(),
  state: z
    .string()
    .describe("Chosen, Arriving, Leaving, Stranded or Refused. All but the last hold the app."),
  why: z.string(),
});

export const placementStatus = z.object({
  clusters: z
    .array(verdict)
    .describe("Those that match no group are listed only while a group is short of clusters."),
  rebalanced: z.string().optional().describe("The last value of fedkit.io/rebalance that was heeded."),
});

export type ClusterVerdict = z.infer<typeof verdict>;
export type PlacementStatus = z.infer<typeof placementStatus>;
/** By name, the state of each cluster that an app's placement lets its objects go to. */
export type ChosenClusters = ReadonlyMap<string, string>;

/** For a cluster that status does not list. */
export const matchesNoGroup = "Its labels match none of the app's groups";

/** From a stored choice, or from status. */
export function chosenIn(
  placement: Pick<PlacementStatus, "clusters"> | undefined,
): ChosenClusters | undefined {
  const holding = placement?.clusters.filter(({ state }) => state !== "Refused");
  return holding && new Map(holding.map(({ name, state }) => [name, state]));
}
