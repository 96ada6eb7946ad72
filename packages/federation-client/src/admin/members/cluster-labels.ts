import { orError } from "@fedkit/federation-core/api";
import { InputError, compileSelector, type Labels, type ObjectMeta } from "@fedkit/kube-client";

const isValid = (key: string, value = "") =>
  !(orError(InputError, () => compileSelector({ matchLabels: { [key]: value } })) instanceof InputError);
const nameRule = 'at most 63 letters, digits, "-", "_" or ".", with a letter or digit at each end';

/** Throws an `InputError` for a label that an API server would refuse. */
export function checkLabels(labels: Readonly<Record<string, unknown>>): void {
  for (const [key, value] of Object.entries(labels)) {
    const named = JSON.stringify(key);
    if (!isValid(key))
      throw new InputError(
        `Label key ${named} is not valid. It must be ${nameRule}, after an optional prefix such as "example.com/".`,
      );
    if (typeof value !== "string" || !isValid(key, value))
      throw new InputError(
        `The value of label ${named} is not valid. It must be empty, or text of ${nameRule}.`,
      );
  }
}

/** Adds to the labels that are there. */
export function withLabels<Meta extends ObjectMeta>(metadata: Meta, labels: Labels): Meta {
  return Object.keys(labels).length > 0
    ? { ...metadata, labels: { ...metadata.labels, ...labels } }
    : metadata;
}
