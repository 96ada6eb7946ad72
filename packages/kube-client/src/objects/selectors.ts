import { checkArguments } from "@fedkit/wait-utils/arguments";
import { InputError } from "../errors/errors.js";
import { valueAt } from "../json/json.js";

export type Labels = Readonly<Record<string, string>>;

export interface LabelSelector {
  matchLabels?: Labels | undefined;
  matchExpressions?:
    readonly { key: string; operator: string; values?: readonly string[] | undefined }[] | undefined;
}

const labelName = /^(?=.{1,63}$)[A-Za-z0-9](?:[\w.-]*[A-Za-z0-9])?$/;
const keyPrefix = /^(?=.{1,253}$)[a-z0-9](?:[a-z0-9-]*[a-z0-9])?(?:\.[a-z0-9](?:[a-z0-9-]*[a-z0-9])?)*$/;

interface Operator {
  takesValues: boolean;
  matches(value: string | undefined, values: readonly string[]): boolean;
  format(key: string, values: string): string;
}

const isIn: Operator["matches"] = (value, values) => value !== undefined && values.includes(value);
const operators = new Map<string, Operator>([
  ["In", { takesValues: true, matches: isIn, format: (key, values) => `${key} in (${values})` }],
  [
    "NotIn",
    {
      takesValues: true,
      matches: (...args) => !isIn(...args),
      format: (key, values) => `${key} notin (${values})`,
    },
  ],
  ["Exists", { takesValues: false, matches: (value) => value !== undefined, format: (key) => key }],
  [
    "DoesNotExist",
    { takesValues: false, matches: (value) => value === undefined, format: (key) => `!${key}` },
  ],
]);

function termsOf({ matchLabels, matchExpressions }: LabelSelector) {
  const equalities = Object.entries(matchLabels ?? {}).map(([key, value]) => ({
    key,
    operator: "In",
    values: [value],
  }));
  return [...equalities, ...(matchExpressions ?? [])].map(({ key, operator: name, values = [] }) => {
    const invalid = (problem: string) =>
      new InputError(`Label selector on ${JSON.stringify(key)}: ${problem}`);
    const slash = key.indexOf("/");
    if (!labelName.test(key.slice(slash + 1)) || (slash >= 0 && !keyPrefix.test(key.slice(0, slash)))) {
      throw invalid("not a valid label key");
    }
    const operator = operators.get(name);
    if (!operator)
      throw invalid(`operator ${JSON.stringify(name)} is not one of ${[...operators.keys()].join(", ")}`);
    if (operator.takesValues !== values.length > 0) {
      throw invalid(`${name} ${operator.takesValues ? "needs values" : "takes no values"}`);
    }
    const badValue = values.find((value) => value !== "" && !labelName.test(value));
    if (badValue !== undefined) throw invalid(`${JSON.stringify(badValue)} is not a valid label value`);
    return { key, operator, values };
  });
}

/** An empty selector matches everything. Throws an `InputError` for one that Kubernetes would refuse. */
export function compileSelector(selector: LabelSelector): (labels: Labels | undefined) => boolean {
  checkArguments({ selector }, { selector: {} });
  const terms = termsOf(selector);
  return (labels) =>
    terms.every(({ key, operator, values }) =>
      operator.matches(valueAt(labels, key) as string | undefined, values),
    );
}

/** The form that `labelSelector` takes in a URL. */
export function formatSelector(selector: LabelSelector): string {
  checkArguments({ selector }, { selector: {} });
  return termsOf(selector)
    .map(({ key, operator, values }) => operator.format(key, values.join(",")))
    .join(",");
}
