import { defaultControllers, startFleet } from "@fedkit/local-clusters";
import { CancelledError } from "@fedkit/wait-utils";
import { pino } from "pino";
import { print } from "../terminal/output.js";
import { FrontDoor } from "../gateway/front-door.js";
import { Controller } from "../leader/controller.js";
import { TaskGroup } from "../runtime/task-group.js";
import { showFailedCheck } from "./checks.js";
import { agentMember, federate, members, type DemoFleet } from "./demo-fleet.js";
import { joinByAgent } from "./dial-out.js";
import { showFailover } from "./failover.js";
import { showMistypedLabel } from "./guard.js";
import { showIngress } from "./ingress.js";
import { keepFleet } from "./keep.js";
import { heading, listOf, say } from "./narration.js";
import { showRemoval, showRepair, showShipping } from "./propagation.js";
import { showRollback, showStagedRollout } from "./rollout.js";

/** A scene rejects if the clusters don't end up as it says. */
interface Scene {
  title: string;
  play: (demo: DemoFleet) => Promise<void>;
}

const story: Scene[] = [
  { title: "Ship ordinary manifests to every cluster", play: showShipping },
  { title: "Repair a change that was made by hand", play: showRepair },
  { title: "Release a new version through a canary", play: showStagedRollout },
  { title: "Roll a bad release back before production gets it", play: showRollback },
  { title: "Stop a release that is ready but answers with errors", play: showFailedCheck },
  { title: "Reach the app in every cluster", play: showIngress },
  { title: "Move the replicas of a lost cluster", play: showFailover },
  { title: "Keep a typing mistake from deleting data", play: showMistypedLabel },
];
const ending: Scene = { title: "Remove the app from every cluster", play: showRemoval };

const controllers = [
  ...defaultControllers,
  // Without it, a volume claim would keep its finalizer, and its Namespace could never be deleted.
  "pvc-protection",
];

function introduce() {
  say("fedkit runs one app across many Kubernetes clusters.");
  say(
    "This demo starts four real Kubernetes control planes on this machine. " +
      `One is the host, where you say what should run. The other three, ${listOf(members)}, are the members, which run it. ` +
      "The members' nodes are simulated, so pods become ready without any container. Your own clusters are not touched.",
  );
  print();
}

async function tellStory(demo: DemoFleet, scenes: readonly Scene[]) {
  for (const name of members) await demo.federation.waitForCluster(name, demo.limits);
  print("fedkit is installed on the host, and the three members have joined.");
  say(
    `${agentMember} has joined as a cluster behind a firewall would: its agent dials out to the host's gateway, and the host has neither its address nor a credential for it. ` +
      `Whatever fedkit does in ${agentMember} below passes through that connection.`,
  );
  for (const [index, { title, play }] of scenes.entries()) {
    heading(`${index + 1} of ${scenes.length}: ${title}`);
    await play(demo);
  }
}

export async function runDemo({ keep, signal }: { keep: boolean; signal: AbortSignal }): Promise<void> {
  introduce();
  const fleet = await startFleet({ clusters: ["host", ...members], controllers, onProgress: print, signal });
  try {
    const federated = await federate(fleet, signal);
    const { federation } = federated;
    let finished = false as boolean;
    await TaskGroup.run(signal, async (tasks) => {
      const log = pino({ level: "error" });
      const door = new FrontDoor(federation, undefined);
      const demo = { ...federated, gatewayUrl: `https://127.0.0.1:${await door.open("127.0.0.1:0")}` };
      tasks.onStop(() => door.close());
      const controller = new Controller({ federation, door, log });
      tasks.spawn(() => controller.run(tasks.signal));
      await joinByAgent(demo, tasks, log);
      await tellStory(demo, keep ? story : [...story, ending]);
      if (keep) await keepFleet(demo, tasks.signal);
      finished = true;
      tasks.stop();
    });
    if (!finished) throw new CancelledError(signal.reason);
  } finally {
    await fleet.stop();
    say("The four clusters are stopped, and their files are removed.");
  }
  if (!keep) say("To take these steps yourself, follow docs/tutorial.md in fedkit's repository.");
}
