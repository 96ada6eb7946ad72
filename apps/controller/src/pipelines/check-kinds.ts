import type { CheckKinds } from "../host/checks/measurer.js";
import type { Members } from "../member/connections/members.js";
import type { LoopParts } from "../runtime/context.js";

/** A new kind of check is a row here. */
export function checkKinds(_parts: LoopParts & { members: Members }): CheckKinds {
  return {};
}
