import { accessOf, loadKubeConfig } from "@fedkit/kube-client";
import type { Command } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { Agent } from "../agent/agent.js";
import { createLogger } from "../runtime/logger.js";
import { tuneV8 } from "../runtime/v8-flags.js";

interface Flags {
  kubeconfig?: string;
  context?: string;
  name?: string;
}

async function run({ kubeconfig: path, context, name }: Flags, signal: AbortSignal) {
  tuneV8();
  const { KUBERNETES_SERVICE_HOST: ownServer, NO_PROXY, no_proxy } = process.env;
  // A proxy that leads to the gateway must not be sent the pod's requests to its own API server.
  if (ownServer) process.env.NO_PROXY = [ownServer, [NO_PROXY, no_proxy].find(Boolean)].join(",");
  const config = await loadKubeConfig({ path, context });
  const [access, log] = [accessOf(config), createLogger(undefined)];
  log.info({ version: manifest.version }, "agent starting");
  await new Agent(access, name, log).run(signal);
  log.info("agent stopped");
}

export function agentCommand(program: Command, signal: AbortSignal): void {
  program
    .command("agent")
    .description(
      "Run the agent, which connects a member to the controller's gateway. It needs the objects that the manifests of \"fedkit join --agent\" create, and runs until it receives SIGTERM or Ctrl-C. It passes the host's requests to the member with the rights of its own service account, whatever rights the kubeconfig has.",
    )
    .option(
      "--kubeconfig <file>",
      "Reach the member with this kubeconfig file. The default is $KUBECONFIG, or else ~/.kube/config, or else the pod's service account.",
    )
    .option("--context <name>", "Use this kubeconfig context. The default is the current context.")
    .option(
      "--name <name>",
      "Use the settings in the agent's namespace of this name. You need this only if the member has several agents, or if you may not list ConfigMaps in all namespaces.",
    )
    .action((flags: Flags) => run(flags, signal));
}
