import { agentCommand } from "./agent.js";
import { applyCommand } from "./workloads/apply.js";
import { controllerCommand } from "./fleet/controller.js";
import { deleteCommand } from "./workloads/delete.js";
import { demoCommand } from "./fleet/demo.js";
import { disableCommand } from "./fleet/disable.js";
import { drainCommands } from "./fleet/drain.js";
import { enableCommand } from "./fleet/enable.js";
import { federateCommand } from "./workloads/federate.js";
import { helmCommands } from "./workloads/helm.js";
import { installCommand } from "./fleet/install.js";
import { joinCommand } from "./fleet/join.js";
import { orphaningCommand } from "./workloads/orphaning-deletion.js";
import { planCommand } from "./workloads/plan.js";
import { removalsCommands } from "./workloads/removals.js";
import { rollbackCommand } from "./fleet/rollback.js";
import { rolloutCommands } from "./rollouts/rollout.js";
import { statusCommand } from "./workloads/status.js";
import { suspendCommands } from "./workloads/suspend.js";
import { teamCommands } from "./fleet/team.js";
import { unjoinCommand } from "./fleet/unjoin.js";
import { versionCommand } from "./fleet/version.js";

/** In the order of the help. */
export const commands = [
  installCommand,
  joinCommand,
  unjoinCommand,
  planCommand,
  applyCommand,
  deleteCommand,
  statusCommand,
  rolloutCommands,
  suspendCommands,
  removalsCommands,
  teamCommands,
  enableCommand,
  disableCommand,
  federateCommand,
  helmCommands,
  orphaningCommand,
  drainCommands,
  rollbackCommand,
  controllerCommand,
  agentCommand,
  demoCommand,
  versionCommand,
];
