import * as z from "zod";
import { dnsLabel, durationText, int32, strict, strictSelector, withDistinctNames } from "../schema.js";

const group = strict({
  name: dnsLabel.describe("This is the group's name, which must be unique within the app."),
  clusterSelector: strictSelector
    .optional()
    .describe(
      "The group chooses among the clusters that match this selector. Without this field, it chooses among all clusters.",
    ),
  count: int32
    .min(1)
    .optional()
    .describe("The group takes this many clusters. Without this field, it takes every cluster that matches."),
  spreadBy: z
    .string()
    .min(1)
    .optional()
    .describe(
      "The group tries to take clusters that have different values for this label, such as `zone`. If it can't, it fills up anyway and status has a warning. Spreading counts for more than `prefer`.",
    ),
  prefer: z
    .array(strictSelector)
    .max(32)
    .optional()
    .describe(
      "The group takes the clusters that match the first selector before those that match the second, and so on. Ties go to the cluster that has the most room for pods.",
    ),
});

export const appPlacement = strict({
  groups: withDistinctNames(
    z.array(group).min(1).max(32),
    "groups",
    "Each group asks for some clusters of one kind, such as two in Europe. A cluster counts for one group at most.",
  ),
  replaceAfter: durationText
    .optional()
    .describe(
      "The app replaces a cluster that has been down for this long, or in which the app has been unhealthy for this long. Without this field, the app keeps such a cluster.",
    ),
});

const verdict = z.object({
  name: z.string().describe("This is the member's name."),
  group: z.string().optional().describe("The member was considered for this group."),
  state: z
    .string()
    .describe(
      "The member is `Chosen`, `Arriving`, `Leaving`, `Stranded` or `Refused`. It has the app's copies in every state except `Refused`.",
    ),
  why: z.string().describe("This explains the member's state."),
});

export const placementStatus = z.object({
  clusters: z
    .array(verdict)
    .describe(
      "Each entry shows the decision about one member. A member that matches no group is listed only while some group has too few clusters.",
    ),
  rebalanced: z
    .string()
    .optional()
    .describe("This is the last value of the annotation `fedkit.io/rebalance` that the controller acted on."),
});

export type PlacementGroups = z.infer<typeof appPlacement>["groups"];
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
  const holders = placement?.clusters.filter(({ state }) => state !== "Refused");
  return holders && new Map(holders.map(({ name, state }) => [name, state]));
}
