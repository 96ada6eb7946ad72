import * as z from "zod";
import { anyObject, type ObjectOf } from "../schema.js";

export const serviceStatusSchema = z
  .object({
    clusterStatus: z
      .array(
        z.object({
          clusterName: z.string().describe("This is the member's name."),
          status: anyObject.describe("This is the status of the Service in the member."),
        }),
      )
      .optional()
      .describe("Each ready member has one entry."),
  })
  .describe(
    "The controller collects the status of a FederatedService's copies in a FederatedServiceStatus, if the type's FederatedTypeConfig asks for that with `statusCollection` and `statusType`.",
  );

export type FederatedServiceStatus = ObjectOf<typeof serviceStatusSchema>;
