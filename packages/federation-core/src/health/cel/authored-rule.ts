// A rule that a user wrote. The expressions and their order are those of Flux's `healthCheckExprs`.
import { InputError, type KubeObject } from "@fedkit/kube-client/offline";
import { orError } from "../../api/expected-errors.js";
import { entryIn } from "../../api/memoize.js";
import { healthRuleSchema, type HealthRule } from "../../api/resources/health-rule.js";
import { validate } from "../../api/schema.js";
import { noStatus, unknownHealth, type CopyHealth } from "../rule/copy-health.js";
import { hasStatus } from "../rule/copy-status.js";
import { compileExpression, variablesOf } from "./expression.js";

type Judge = (copy: KubeObject) => CopyHealth;

const verdicts = [
  ["inProgress", { problem: "Its health rule says that it is in progress" }],
  ["failed", { problem: "Its health rule says that it has failed", reason: "Failed", failed: true }],
  ["current", {}],
] as const;

const unknown = (problem: string): CopyHealth => ({ problem, reason: unknownHealth });

function compile(given: HealthRule): Judge {
  const rule = validate(healthRuleSchema, given, "health");
  const steps = verdicts.flatMap(([name, verdict]) => {
    const source = rule[name];
    return source === undefined ? [] : { name, verdict, holds: compileExpression(source, `health.${name}`) };
  });
  const judge: Judge = (copy) => {
    const variables = variablesOf(copy);
    for (const { name, verdict, holds } of steps) {
      const result = holds(variables);
      if (result === true) return verdict;
      if (result === false) continue;
      if (!hasStatus(copy) && result.message.endsWith(": status")) return { problem: noStatus };
      // An error can quote any value of the copy.
      return unknown(
        `Its health is unknown, since health.${name} gave an error${copy.kind === "Secret" ? "" : `: ${result.message}`}`,
      );
    }
    return { problem: "Its health rule does not say that it is current yet" };
  };
  // A cached copy is judged again and again, and never changes.
  const judged = new WeakMap<KubeObject, CopyHealth>();
  return (copy) => (copy.metadata.resourceVersion ? entryIn(judged, copy, judge) : judge(copy));
}

const mostKept = 200;
const compiled = new Map<string, Judge | InputError>();

function judgeFor(rule: HealthRule): Judge | InputError {
  const key = JSON.stringify([rule.inProgress, rule.failed, rule.current, rule.conditionType]);
  const judge = entryIn(compiled, key, () => orError(InputError, () => compile(rule)));
  const [oldest = ""] = compiled.keys();
  if (compiled.size > mostKept) compiled.delete(oldest);
  return judge;
}

/** What is wrong with a rule, with the position of the mistake. */
export function mistakeInRule(rule: HealthRule | undefined): string | undefined {
  const judge = rule && judgeFor(rule);
  return judge instanceof InputError ? judge.message : undefined;
}

export function byExpressions(copy: KubeObject, rule: HealthRule): CopyHealth {
  const judge = judgeFor(rule);
  return judge instanceof InputError ? unknown(`Its health is unknown, since ${judge.message}`) : judge(copy);
}
