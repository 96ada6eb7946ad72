// What a check asks of its endpoint, and what the reply means.
import { resultOf } from "@fedkit/rollout-planner";
import * as z from "zod";
import { orError } from "../api/expected-errors.js";
import type { JoinedCluster } from "../api/resources/joined-cluster.js";
import { fillText, fillVariables, valuesOf, variablesIn } from "../render/variables.js";
import { unknown, type CheckOf, type Finding } from "./findings.js";
import { fillQuery } from "./promql.js";

interface Reply {
  status: number;
  text: string;
}

/** A GET request to an endpoint. */
export interface Question extends Pick<Finding, "query"> {
  endpoint: string;
  path: string;
  ignoresBody?: boolean;
  read: (reply: Reply) => Finding;
}

type Bounds = Pick<CheckOf<"prometheus">, "min" | "max">;
type Subject = Omit<JoinedCluster, "object">;

const sample = z.tuple([z.unknown(), z.string()]);
const series = z.object({ metric: z.record(z.string(), z.string()).optional(), value: sample.optional() });
const failure = z.object({ status: z.literal("error"), errorType: z.string(), error: z.string() });
const success = z.object({
  status: z.literal("success"),
  warnings: z.array(z.string()).nullish(),
  isPartial: z.boolean().optional(),
  data: z.discriminatedUnion("resultType", [
    z.object({ resultType: z.literal("scalar"), result: sample }),
    z.object({ resultType: z.literal("vector"), result: z.array(series).nullable() }),
    z.object({ resultType: z.enum(["matrix", "string"]) }),
  ]),
});

/** A native histogram has no value, and is NaN as well. */
const numberIn = ({ value: [, text] = [0, ""] }: z.infer<typeof series>) =>
  text.trim() ? Number(text.replace(/Inf$/, "Infinity")) : NaN;

/** Short, unless rounding would take it across a bound. */
function formatValue(value: number, bounds: Bounds): string {
  const rounded = Math.abs(value) < 1000 ? Number(value.toPrecision(4)) : Math.round(value);
  return String(resultOf(bounds, [rounded]) === resultOf(bounds, [value]) ? rounded : value);
}

function judge(all: readonly z.infer<typeof series>[], bounds: Bounds): Finding {
  const { min = -Infinity, max = Infinity } = bounds;
  const outcome = all.map(numberIn);
  const result = resultOf(bounds, outcome);
  const excessOf = (value: number) => Math.max(min - value, value - max);
  const candidates = outcome.filter((each) => resultOf(bounds, [each]) === result);
  const worst = candidates.reduce((one, other) => (excessOf(other) > excessOf(one) ? other : one));
  const value = formatValue(worst, bounds);
  if (result === "Good") return { outcome, value };

  const labels = Object.entries(all[outcome.findIndex((each) => Object.is(each, worst))]?.metric ?? {});
  const names = labels.map(([name, text]) => `${name}=${JSON.stringify(text)}`).join(", ");
  const breach = worst > max ? `is above the max of ${max}` : `is below the min of ${min}`;
  const what = result === "Bad" ? `${value} ${breach}` : `The query gave ${value}`;
  return { outcome, value, message: all.length > 1 ? `${what}, in the series {${names}}` : what };
}

function readResult({ status, text }: Reply, bounds: Bounds): Finding {
  const json = orError(SyntaxError, (): unknown => JSON.parse(text));
  // These two codes are about the query. The text of any other error is the administrator's business.
  const refusal = [400, 422].includes(status) ? failure.safeParse(json).data : undefined;
  if (refusal) return unknown(`Prometheus refused the query: ${refusal.error}`);
  if (status === 404)
    return unknown("The endpoint answered with the status 404. Its URL must end before /api/v1/query");
  if (status !== 200) return unknown(`The endpoint answered with the status ${status}`);
  const answer = success.safeParse(json).data;
  if (!answer) return unknown("The endpoint did not answer as Prometheus does");

  const { data, warnings, isPartial } = answer;
  const warning = warnings?.find((each) => !each.startsWith("PromQL info"));
  if (warning?.startsWith("PromQL warning")) return unknown(warning);
  if (warning !== undefined || isPartial)
    return unknown("The result may be partial, since Prometheus warns of it");
  if (data.resultType === "scalar") return judge([{ value: data.result }], bounds);
  if (data.resultType !== "vector")
    return unknown(`The query gave a ${data.resultType}, and must give a scalar or an instant vector`);
  return data.result?.length ? judge(data.result, bounds) : unknown("The query gave no data");
}

/** Throws a `RenderError` if a variable can't be filled in, as `httpQuestion` does. */
export function prometheusQuestion(
  { prometheus, min, max }: CheckOf<"prometheus">,
  cluster: Subject,
): Question {
  const query = fillQuery(prometheus.query, valuesOf(cluster, variablesIn(prometheus.query)));
  const path = `/api/v1/query?${new URLSearchParams({ query }).toString()}`;
  return { endpoint: prometheus.endpoint, path, query, read: (reply) => readResult(reply, { min, max }) };
}

export function httpQuestion({ http }: CheckOf<"http">, cluster: Subject): Question {
  const values = valuesOf(cluster, variablesIn(http));
  const path = fillText(http.path ?? "", values, encodeURIComponent);
  const contains = fillVariables(http.contains, values);
  function faultIn({ status, text }: Reply) {
    if (http.status ? status !== http.status : status < 200 || status > 299)
      return `The endpoint answered with the status ${status}, and not ${http.status ?? "2xx"}`;
    return text.includes(contains ?? "")
      ? undefined
      : `The answer does not contain ${JSON.stringify(contains)}`;
  }
  return {
    endpoint: http.endpoint,
    path,
    query: `GET ${path || "/"}`,
    ignoresBody: contains === undefined,
    read(reply) {
      const message = faultIn(reply);
      return { outcome: message === undefined, value: String(reply.status), message };
    },
  };
}
