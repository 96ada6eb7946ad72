import * as z from "zod";
import { parseDuration } from "../duration.js";
import { dateTime, dnsLabel, durationText, int32, strict, withDistinctNames } from "../schema.js";
import { leavesEndpoint } from "./endpoint.js";
import { job } from "./job.js";

const endpoint = dnsLabel.describe("This is the name of an endpoint in the KubeFedConfig.");

/**
 * A mistyped variable would be sent as text, and a query that then matches nothing can pass for one that finds no error.
 * `label_replace` has references of its own.
 */
function strayVariableIn(text: string, isQuery: boolean): string | undefined {
  const references = isQuery
    ? /(?<!\$)\$(\{[^{}]*\}|[A-Za-z_][\w.]*)|\{\{[^{}]*\}\}/g
    : /(?<!\$)\$\{[^{}]*\}/g;
  const isGroup = (each: string) => isQuery && text.includes("label_replace") && /^\$\{?\w+\}?$/.test(each);
  return text.match(references)?.find((each) => !each.startsWith("${fedkit.") && !isGroup(each));
}

const withKnownVariables = (text: z.ZodString, isQuery = false) =>
  text.refine((each) => !strayVariableIn(each, isQuery), {
    error: ({ input }) =>
      `has ${strayVariableIn(String(input), isQuery) ?? ""}, which is not a variable such as \${fedkit.cluster.name}`,
  });

const prometheus = strict({
  endpoint,
  query: withKnownVariables(z.string().min(1).max(4096), true).describe(
    "This is the PromQL query. It can use the cluster's variables.",
  ),
});

const http = strict({
  endpoint,
  path: withKnownVariables(z.string().max(2048))
    .refine(
      (path) => !leavesEndpoint(path),
      `must be a path below the endpoint's URL, with no host, ".." or "#"`,
    )
    .optional()
    .describe(
      "The request goes to this path below the endpoint's URL. It can end in a query string, and can use the cluster's variables.",
    ),
  status: int32
    .min(200)
    .max(599)
    .optional()
    .describe("The answer must have this status code. By default, any code from 200 to 299 is good."),
  contains: z
    .string()
    .min(1)
    .max(1024)
    .optional()
    .describe("The answer's body must contain this text, which can use the cluster's variables."),
});

const check = strict({
  name: dnsLabel.describe("This is the check's name, which must be unique within the stage."),
  prometheus: prometheus
    .optional()
    .describe("The check compares the result of a query with `min` and `max`."),
  http: http.optional().describe("The check sends a GET request, and expects a certain answer."),
  job: job.optional().describe("The check runs a Job in the member, which must succeed."),
  min: z.number().optional().describe("A query's result is bad if it is below this number."),
  max: z.number().optional().describe("A query's result is bad if it is above this number."),
  interval: durationText
    .refine((text) => (parseDuration(text) ?? Infinity) >= 1000, "must be at least 1s")
    .optional()
    .describe("The controller waits this long between two measurements. The default is `30s`."),
  failureLimit: int32
    .min(1)
    .optional()
    .describe("The rollout fails after this many bad measurements in a row. The default is `3`."),
})
  .refine(
    (each) => [each.prometheus, each.http, each.job].filter(Boolean).length === 1,
    "needs exactly one of prometheus, http and job",
  )
  .refine((each) => !each.prometheus || (each.min ?? each.max) !== undefined, "a query needs min or max")
  .refine((each) => each.prometheus ?? (each.min ?? each.max) === undefined, "only a query has min and max")
  .refine(({ min = -Infinity, max = Infinity }) => min <= max, "min is above max, so no value could be good");

export const checks = withDistinctNames(
  z.array(check).max(16).optional(),
  "checks",
  "The controller measures these checks in each cluster that the stage has updated, and the stage passes only if they are all good at the end of its soak.",
);

export const checkStatus = z.object({
  name: z.string().describe("This is the check's name."),
  stage: z.string().describe("This stage has the check."),
  cluster: z.string().describe("The check is measured in this member."),
  result: z
    .string()
    .describe(
      "The latest measurement is `Good`, `Bad` or `Unknown`. Before the first one, this is `Pending`.",
    ),
  values: z
    .array(z.string())
    .optional()
    .describe("These are the latest few measured values, with the newest last."),
  measuredAt: dateTime.optional().describe("The latest measurement was taken at this time."),
  message: z.string().optional().describe("This says why the latest measurement is not good."),
});

const runResult = checkStatus.pick({ name: true, stage: true, cluster: true }).extend({
  result: z.string().describe("The measurement is `Good`, `Bad` or `Unknown`."),
  query: z.string().optional().describe("This is what was asked, with the cluster's variables filled in."),
  value: z.string().optional().describe("This is the measured value."),
  message: z.string().optional().describe("This says why the measurement is not good."),
});

export const checkRun = z
  .object({
    id: z.string().describe("This is the ID of the request."),
    measured: int32.optional().describe("Once all the measurements have ended, this is their number."),
    good: int32.optional().describe("This many of the measurements are good."),
    results: z
      .array(runResult)
      .optional()
      .describe("These are as many measurements as fit in 128 KiB, with those that are not good first."),
  })
  .optional()
  .describe(
    "This answers the annotation `fedkit.io/check`, which `fedkit rollout check` sets. No rollout goes by these measurements.",
  );

export type CheckRun = NonNullable<z.infer<typeof checkRun>>;
export type AppCheck = z.infer<typeof check>;
export type CheckStatus = z.infer<typeof checkStatus>;
