import * as z from "zod";
import { celRules, type ObjectOf } from "../schema.js";

const resourceType = (description: string) =>
  z
    .object({
      group: z.string().describe("This is the API group, which is empty for Kubernetes's core group."),
      version: z.string().describe("This is the API version."),
      kind: z.string().describe("This is the kind."),
      plural: z.string().describe("This is the kind's name in URLs and roles."),
      namespaced: z.boolean().describe("This says whether objects of the kind are in a namespace."),
    })
    .describe(description);

const deletedObject = z
  .object({
    federated: resourceType("This is the type of the federated object."),
    target: resourceType("This is the type of its copies."),
    namespace: z.string().optional().describe("This is the namespace of the federated object."),
    name: z.string().describe("This is the name of the federated object."),
    uid: z.string().describe("This is the UID of the federated object."),
    copyName: z.string().describe("This is the name of its copies."),
    deleteOptions: z
      .string()
      .optional()
      .describe("This was the value of its annotation `kubefed.io/deleteoption`."),
    neededPolicy: z
      .boolean()
      .optional()
      .describe("This is true if it had the annotation `fedkit.io/needs-policy`."),
    systemNamespace: z
      .string()
      .describe(
        "The controller's record is in this namespace. A RemovalHold in another one is a notice of that record.",
      ),
  })
  // The right to approve is judged by this field.
  .meta(celRules({ "can't change": "self == oldSelf" }))
  .describe("This is the federated object that was deleted.");

const removal = z.object({
  cluster: z.string().describe("This member still has a copy."),
  id: z
    .string()
    .describe("To approve the removal, add this ID to the annotation `fedkit.io/approved-removals`."),
  cause: z.string().describe("This says why the copy is to be removed."),
  onlyIfOccupied: z
    .boolean()
    .optional()
    .describe("This marks a Namespace that needs no approval once there is nothing left in it."),
});

export const removalHoldSchema = z
  .object({
    spec: z.object({
      object: deletedObject,
      removals: z.array(removal).describe("Each entry is one copy that waits for an approval."),
    }),
  })
  .describe(
    "The controller writes a RemovalHold when a deleted federated object leaves copies whose removal is held. You can annotate it to approve the removals, or to keep the copies.",
  );

export type RemovalHold = ObjectOf<typeof removalHoldSchema>;
