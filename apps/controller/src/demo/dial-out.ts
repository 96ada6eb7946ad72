import assert from "node:assert/strict";
import { inviteAgent } from "@fedkit/federation-client/admin";
import { builtInTypeOf } from "@fedkit/federation-core/manifests";
import { accessOf, loadKubeConfig } from "@fedkit/kube-client";
import type { Logger } from "pino";
import { Agent } from "../agent/agent.js";
import type { TaskGroup } from "../runtime/task-group.js";
import { agentMember, joinOptionsFor, type DemoFleet } from "./demo-fleet.js";

/** A simulated node starts no container, so any name will do that is not meant to fail. */
export const agentImage = "fedkit";

/** Takes the steps of "fedkit join --agent" and of the member's owner, and runs the agent until `tasks` stop. */
export async function joinByAgent(demo: DemoFleet, tasks: TaskGroup, log: Logger): Promise<void> {
  const { fleet, federation, gatewayUrl, inside, limits } = demo;
  const options = { ...joinOptionsFor(agentMember), gatewayUrl, image: agentImage, signal: limits.signal };
  const { manifests } = await inviteAgent(federation.host, options);

  for (const object of manifests) {
    const type = builtInTypeOf(object.apiVersion ?? "", object.kind ?? "");
    assert.ok(type);
    await inside(agentMember).resource(type).create(object, limits);
  }
  // The agent's pod is only simulated, so the agent runs in this process, as the controller does.
  const config = await loadKubeConfig({ path: fleet.kubeconfigPath, context: agentMember });
  const agent = new Agent(accessOf(config), undefined, log);
  tasks.spawn((signal) => agent.run(signal));
}
