import * as z from "zod";
import { celRules } from "../schema.js";

const expression = (description: string) => z.string().min(1).max(4096).optional().describe(description);

const needsOne = "needs either current or conditionType";
const needsCurrent = "needs current beside inProgress and failed";

const fields = {
  current: expression(
    "A copy is healthy when this CEL expression is true, unless `inProgress` or `failed` is. The copy's top-level fields, such as `metadata`, `spec` and `status`, are the variables.",
  ),
  inProgress: expression("A copy needs more time while this CEL expression is true. It is evaluated first."),
  failed: expression("A copy has failed when this CEL expression is true, unless `inProgress` is."),
  conditionType: z
    .string()
    .min(1)
    .optional()
    .describe(
      "A copy is healthy once it has a condition of this type that is true. Use this in place of `current`.",
    ),
};

const ruleOf = (object: z.ZodObject<typeof fields>) =>
  object
    .refine(({ current, conditionType }) => !current !== !conditionType, needsOne)
    .refine(({ current, inProgress, failed }) => current ?? !(inProgress ?? failed), needsCurrent)
    .meta(
      celRules({
        [needsOne]: "has(self.current) != has(self.conditionType)",
        [needsCurrent]: "has(self.current) || !(has(self.inProgress) || has(self.failed))",
      }),
    );

export const healthRuleSchema = ruleOf(z.object(fields));

/** For a file, where a misspelt key is an error. */
export const strictHealthRule = ruleOf(z.strictObject(fields));

export type HealthRule = z.infer<typeof healthRuleSchema>;
