// What an app's status says about people.
import * as z from "zod";
import { dateTime, int64 } from "../schema.js";

export const action = z.object({
  action: z
    .string()
    .describe(
      "The action is `Made`, `Signed`, `Approved`, `Waived`, `OverrodeWindow`, `OverrodeFreeze`, `Undid`, `Retried`, `Paused`, `Resumed`, `Rebalanced`, `ChangedSettings` or `ApprovedSettings`.",
    ),
  user: z
    .string()
    .optional()
    .describe("This is the API server's name for the user. It is absent if the user is unknown."),
  unverified: z
    .boolean()
    .optional()
    .describe("This is true if the host had no admission policy to check the name."),
  time: dateTime.describe("The controller took the action up at this time."),
  stage: z.string().optional().describe("The action concerns this stage."),
  toRevision: int64.optional().describe("An undo returned the clusters to this revision."),
  request: z.string().optional().describe("This identifies what was approved or overridden."),
  message: z.string().optional().describe("The user gave this text with `--message`."),
  commit: z.string().optional().describe("The user named this source commit with `--commit`."),
  refusal: z.string().optional().describe("If the action did not count, this says why."),
});

const authorship = {
  authors: z.array(z.string()).describe("These users have made the change, and so can't approve it."),
  reason: z
    .string()
    .optional()
    .describe("If nobody can approve the change just now, this is `AuthorUnknown` or `PolicyMissing`."),
  message: z.string().optional().describe("This explains the reason, and says what to do."),
};

export const review = z.object(authorship);

export const heldSettings = z.object({
  id: z.string().describe("`fedkit rollout approve --settings` takes this ID."),
  changes: z.array(z.string()).describe("These are the changes that need the approval."),
  ...authorship,
});

export type AppAction = z.infer<typeof action>;
export type AppReview = z.infer<typeof review>;
