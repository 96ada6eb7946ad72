import * as z from "zod";
import { dnsLabel, dnsSubdomain } from "../schema.js";

export const endpoint = z.object({
  name: dnsLabel.describe("Apps refer to the endpoint by this name."),
  url: z.string().max(2048).optional().describe("This is the endpoint's HTTP or HTTPS address."),
  secretRef: z
    .object({ name: dnsSubdomain.describe("This is the Secret's name.") })
    .optional()
    .describe("This Secret in the system namespace holds the endpoint's credentials."),
  namespaces: z.array(dnsLabel).optional().describe("Apps in these namespaces may use the endpoint."),
});

export type Endpoint = z.infer<typeof endpoint>;
