import { withAnnotations } from "../api/annotations.js";
import { needsHandover } from "../render/managed-fields.js";
import { renderCopy } from "../render/render.js";
import type { CopyInput } from "../render/renderings.js";
import type { DraftWrite } from "./draft.js";

/**
 * The write to send as a dry run. A copy's first apply follows a handover of its fields, which no dry run can include.
 * A replace shows the same: the fields that we wrote and the template has dropped go.
 */
export function asTried<Write extends DraftWrite>(write: Write, input: CopyInput): Write {
  const { copy, object } = input;
  if (write.action !== "update" || write.strategy === "Replace" || !copy || !needsHandover(copy))
    return write;
  const replacing = withAnnotations(object, { updateStrategy: "Replace" });
  return { ...write, strategy: "Replace", desired: renderCopy({ ...input, object: replacing }) };
}
