import { valueAt, type JsonObject } from "@fedkit/kube-client/offline";
import { itemsAt, textAt } from "../fields.js";
import { anyObject, strict } from "../schema.js";

/** A Job that goes sooner might do so before its result has been read. */
const leastTtlSeconds = 60;

const isAtLeast = (least: number, value: unknown) => Number.isSafeInteger(value) && Number(value) >= least;

/** By path, what would keep the Job from running, from ending, or from showing anything by its success. */
function mistakesIn(spec: JsonObject): Record<string, string | false> {
  const { activeDeadlineSeconds, ttlSecondsAfterFinished, parallelism, completions } = spec;
  const containers = itemsAt(spec, "template", "spec", "containers");
  const restartPolicy = textAt(spec, "template", "spec", "restartPolicy") || "Never";
  const unwanted = ["suspend", "manualSelector", "selector", "managedBy"].filter((key) => valueAt(spec, key));
  return {
    "template.spec.containers":
      (containers.length === 0 || !containers.every((each) => textAt(each, "image"))) &&
      "must list at least one container, each with an image",
    "template.spec.restartPolicy":
      !["Never", "OnFailure"].includes(restartPolicy) && "must be Never or OnFailure",
    activeDeadlineSeconds: !isAtLeast(1, activeDeadlineSeconds ?? 1) && "must be a whole number above 0",
    parallelism: !isAtLeast(1, parallelism ?? 1) && "must be a whole number above 0",
    completions: !isAtLeast(1, completions ?? 1) && "must be a whole number above 0",
    ttlSecondsAfterFinished:
      !isAtLeast(leastTtlSeconds, ttlSecondsAfterFinished ?? leastTtlSeconds) &&
      `must be at least ${leastTtlSeconds}, so that the result can be read`,
    ...Object.fromEntries(unwanted.map((key) => [key, "can't be set in a check"])),
  };
}

export const job = strict({
  spec: anyObject.describe(
    "This is the spec of the Job, which can use the cluster's variables. The defaults are `restartPolicy: Never`, `backoffLimit: 0`, `activeDeadlineSeconds: 300` and `ttlSecondsAfterFinished: 3600`.",
  ),
}).superRefine(({ spec }, context) => {
  for (const [path, message] of Object.entries(mistakesIn(spec)))
    if (message) context.addIssue({ code: "custom", path: ["spec", path], message });
});
