import type { Carrier } from "@fedkit/kube-client";
import type { TaskGroup } from "../runtime/task-group.js";

/** What messages call a member whose address is unknown. Nothing connects to it. */
export const agentServerOf = (cluster: string): string => `https://${cluster}.agent`;

/** What the member side knows of the gateway. */
export interface AgentTunnels {
  carrierTo(cluster: string): Carrier;
  /** Why the cluster has no tunnel. It `isExpected` while agents are still finding a new leader. `isNew` if it never had one. */
  absenceOf(cluster: string, isNew: boolean): { cause: string; isExpected: boolean } | undefined;
  onArrival(tasks: TaskGroup, cluster: string, listener: () => void): void;
}
