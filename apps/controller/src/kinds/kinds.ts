import { qualifiedName, type FederatedType } from "@fedkit/federation-core/api";
import type { ResourceType } from "@fedkit/kube-client";
import type { KindHooks, KindParts } from "../fleet/kind-hooks.js";
import { followWorkloads } from "../host/scheduler/budgets.js";
import type { Scheduler } from "../host/scheduler/scheduler.js";
import { DnsPublisher } from "./dns-publisher.js";
import { JobRuns } from "./job-runs.js";
import { keepServiceStatus } from "./service-status.js";

/** What the controller does for one kind, beyond what it does for all. */
interface KindRow {
  /** The hooks last as long as the type's caches, even if its loops restart. */
  hooks?: (parts: KindParts) => KindHooks;
  /** Runs beside the type's loops, while the scheduler does. */
  withScheduler?: (parts: KindParts, scheduler: Scheduler) => void;
  /** Collects the copies' status in objects of `statusType`, for a host whose `RawResourceStatusCollection` is off. */
  collectStatus?: (parts: KindParts, statusType: ResourceType) => Promise<void>;
}

const withDns = (parts: KindParts) => new DnsPublisher(parts);

/** An autoscaler is planned again when its workload gains or loses a preference. */
function followPreferences(
  { tasks, caches, wakes }: KindParts,
  { autoscalers, preferenceChanges }: Scheduler,
) {
  autoscalers.follow(tasks, caches);
  preferenceChanges.subscribe(tasks, (workload) => {
    if (workload === undefined) wakes.claims.publish(undefined);
    else for (const { key } of autoscalers.of(workload)) wakes.claims.publish(key);
  });
}

/** By the target's plural and group. */
const kinds = new Map<string, KindRow>([
  ["horizontalpodautoscalers.autoscaling", { withScheduler: followPreferences }],
  ["ingresses.networking.k8s.io", { hooks: withDns }],
  ...["gateways", "grpcroutes", "httproutes", "tcproutes", "tlsroutes", "udproutes"].map(
    (plural): [string, KindRow] => [`${plural}.gateway.networking.k8s.io`, { hooks: withDns }],
  ),
  ["jobs.batch", { hooks: (parts) => new JobRuns(parts) }],
  ["poddisruptionbudgets.policy", { withScheduler: followWorkloads }],
  ["services", { hooks: withDns, collectStatus: keepServiceStatus }],
]);

export const kindRowOf = ({ target }: FederatedType): KindRow => kinds.get(qualifiedName(target)) ?? {};
