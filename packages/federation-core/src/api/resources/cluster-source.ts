import * as z from "zod";
import { dnsLabel, selector } from "../schema.js";

export const clusterSourceSchema = z.object({
  kind: z
    .enum(["ClusterProfile", "ClusterAPI", "ArgoCD"])
    .describe("The controller reads ClusterProfiles, Cluster API's Clusters or Argo CD's cluster Secrets."),
  namespace: dnsLabel.describe(
    "The controller reads the objects in this namespace. Anyone who can write such objects there can add a member, which then receives copies, including Secrets.",
  ),
  selector: selector.describe(
    "The controller imports only the objects that match this selector. `{}` matches every object.",
  ),
  host: dnsLabel
    .optional()
    .describe(
      "Set this to a name for this host if another host manages the same clusters. The controller marks its copies with the name, so that neither host touches the other's copies.",
    ),
});

/** Objects on the host that describe clusters, which the controller registers as members. */
export type ClusterSource = z.infer<typeof clusterSourceSchema>;
