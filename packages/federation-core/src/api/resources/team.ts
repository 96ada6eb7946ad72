import type { ObjectMeta } from "@fedkit/kube-client/offline";
import * as z from "zod";
import { placement } from "./federated.js";
import { celRules, dnsLabel, dnsSubdomain } from "../schema.js";

const needsAccount = "clusterRole needs serviceAccount";

export const teamSchema = z
  .object({
    namespace: dnsLabel.describe("The limits apply to the federated objects in this namespace."),
    serviceAccount: dnsSubdomain
      .optional()
      .describe(
        "The controller writes the team's copies as this service account of the namespace, so each member's RBAC decides what is allowed. Without this field, the controller writes them with its own rights.",
      ),
    clusterRole: z
      .string()
      .min(1)
      .optional()
      .describe(
        "In each member, the controller binds this ClusterRole to the service account, within the namespace. This field needs `serviceAccount`. Without it, you give the account its rights yourself.",
      ),
    placement: placement
      .optional()
      .describe("The team may use only these clusters. Without this field, it may use every cluster."),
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
