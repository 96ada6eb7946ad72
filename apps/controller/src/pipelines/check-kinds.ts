import { httpQuestion, prometheusQuestion } from "@fedkit/federation-core/checks";
import type { FleetView } from "@fedkit/federation-core/view";
import { asking } from "../host/checks/ask.js";
import type { CheckKinds } from "../host/checks/measurer.js";
import { Endpoints } from "../host/endpoints/endpoints.js";
import type { Members } from "../member/connections/members.js";
import { CheckJobs } from "../member/pods/check-jobs.js";
import type { LoopParts } from "../runtime/context.js";

/** A new kind of check is a row here. */
export function checkKinds(parts: LoopParts & { members: Members; view: FleetView }): CheckKinds {
  const endpoints = new Endpoints(parts.tasks, parts.context);
  const jobs = new CheckJobs(parts);
  return {
    prometheus: asking(endpoints, prometheusQuestion),
    http: asking(endpoints, httpQuestion),
    job: (assignment) => jobs.measure(assignment),
  };
}
