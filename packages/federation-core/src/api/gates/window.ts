import { isTimeZone, weekdays } from "@fedkit/rollout-planner";
import * as z from "zod";
import { celRules, strict } from "../schema.js";

const time = (pattern: RegExp, example: string) => {
  const message = `must be a time in quotes, such as "${example}"`;
  return z.string(message).regex(pattern, message);
};

export const window = strict({
  days: z
    .array(
      z.string().refine((day) => weekdays.some((name) => name === day), {
        error: ({ input }) => `${JSON.stringify(input)} is not one of ${weekdays.join(", ")}`,
      }),
    )
    .min(1)
    .max(7)
    .optional()
    .describe(
      `The window opens on these days, which are among ${weekdays.map((day) => `\`${day}\``).join(", ")}. The default is every day.`,
    ),
  from: time(/^([01]\d|2[0-3]):[0-5]\d$/, "09:00").describe(
    'The window opens at this local time, such as `"09:00"`.',
  ),
  to: time(/^(([01]\d|2[0-3]):[0-5]\d|24:00)$/, "16:00").describe(
    'The window closes at this local time, which can be `"24:00"`. A time before `from` is on the next day.',
  ),
  timeZone: z
    .string()
    .max(64)
    .refine(isTimeZone, {
      error: ({ input }) => `${JSON.stringify(input)} is not UTC or a zone such as Europe/Berlin`,
    })
    .optional()
    .describe(
      "The times are in this zone, which is `UTC` or a name such as `Europe/Berlin`. Give this field or `timeZoneLabel`.",
    ),
  timeZoneLabel: z
    .string()
    .min(1)
    .max(317)
    .optional()
    .describe(
      "Each cluster's zone is the value of this label on its KubeFedCluster. A label can't hold a slash, so write the value as `Europe.Berlin`.",
    ),
})
  .refine(
    ({ from, to }) => from !== to,
    'from and to must differ. For a whole day, write "00:00" and "24:00"',
  )
  .refine(
    ({ timeZone, timeZoneLabel }) => (timeZone === undefined) !== (timeZoneLabel === undefined),
    "needs either timeZone or timeZoneLabel",
  );

const moment = z
  .string()
  .refine(
    (text) => z.iso.datetime({ offset: true }).safeParse(text.toUpperCase()).success,
    "must be a date with a time and an offset, such as 2030-12-20T00:00:00+01:00",
  );
const endsLater = "to must be later than from";

export const freeze = z
  .object({
    from: moment.meta({
      format: "date-time",
      description: "The freeze begins at this time, such as `2030-12-20T00:00:00+01:00`.",
    }),
    to: moment.meta({ format: "date-time", description: "The freeze ends at this time." }),
    reason: z.string().max(200).optional().describe("The status of an app that has to wait shows this text."),
  })
  .refine(({ from, to }) => Date.parse(from) < Date.parse(to), endsLater)
  .meta(celRules({ [endsLater]: "self.from < self.to" }));

export type FleetFreeze = z.infer<typeof freeze>;
