import { httpQuestion, prometheusQuestion } from "@fedkit/federation-core/checks";
import { asking } from "../host/checks/ask.js";
import type { CheckKinds } from "../host/checks/measurer.js";
import { Endpoints } from "../host/endpoints/endpoints.js";
import type { Members } from "../member/connections/members.js";
import type { LoopParts } from "../runtime/context.js";

/** A new kind of check is a row here. */
export function checkKinds({ tasks, context }: LoopParts & { members: Members }): CheckKinds {
  const endpoints = new Endpoints(tasks, context);
  return {
    prometheus: asking(endpoints, prometheusQuestion),
    http: asking(endpoints, httpQuestion),
  };
}
