import * as z from "zod";

export const jobRun = z.object({
  /** That of the member's Job. */
  uid: z.string(),
  /** A digest of the spec that it was made from. Another spec is another run. */
  specVersion: z.string(),
  /** Absent while it runs. It is Unknown if the Job went while nobody was watching, and left no event. */
  result: z.enum(["Complete", "Failed", "Unknown"]).optional(),
  message: z.string().optional(),
});

/** What is remembered of a Job that its member deletes once it has finished, so that it does not run again. */
export type JobRun = z.infer<typeof jobRun>;
