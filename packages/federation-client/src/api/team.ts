import type { ObjectMeta } from "@fedkit/kube-client/offline";
import * as z from "zod";
import { placement } from "./federated.js";
import { celRules, dnsLabel, dnsSubdomain } from "./schema.js";

const needsAccount = "clusterRole needs serviceAccount";

export const teamSchema = z
  .object({
    namespace: dnsLabel,
    serviceAccount: dnsSubdomain
      .optional()
      .describe("In each member, the namespace's copies are written as this account of that namespace."),
    clusterRole: z
      .string()
      .min(1)
      .optional()
      .describe(
        "A ClusterRole of the members, which the controller binds to the account within the namespace.",
      ),
    placement: placement.optional().describe("The only clusters that the namespace may use. Default: all."),
  })
  .refine(({ clusterRole, serviceAccount }) => !clusterRole || serviceAccount, needsAccount)
  .meta(celRules({ [needsAccount]: "!has(self.clusterRole) || has(self.serviceAccount)" }));

/** What an administrator allows one namespace. */
export type Team = z.infer<typeof teamSchema>;

export function teamOf(
  { metadata }: { metadata: Pick<ObjectMeta, "namespace"> },
  teams: readonly Team[] | undefined,
): Team | undefined {
  return teams?.find(({ namespace }) => namespace === metadata.namespace);
}
