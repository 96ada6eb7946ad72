import { InputError } from "@fedkit/kube-client";
import { Argument, type Command } from "commander";
import { print } from "../../terminal/output.js";
import { runDemo } from "../../demo/demo.js";
import { memberActions, requestOfDemo, type MemberAction } from "../../demo/member-requests.js";

export function demoCommand(program: Command, signal: AbortSignal): void {
  // These are arguments, since a command that has subcommands would lose Go's flags, such as --keep=false.
  const action = new Argument(
    "[action]",
    "Stop or start one member of a demo that runs with --keep in another terminal.",
  ).choices(memberActions);
  program
    .command("demo")
    .description(
      'Show fedkit at work on four real control planes, started on this machine. While a demo runs with --keep, "fedkit demo stop MEMBER" and "fedkit demo start MEMBER" stop and start one of its members.',
    )
    .addArgument(action)
    .argument("[member]", "Stop or start this member.")
    .option("--keep", "Leave the clusters up until Ctrl-C, and print how to use them from another terminal.")
    .action(async (verb: MemberAction | undefined, member: string | undefined, flags: { keep?: boolean }) => {
      if (!verb) return runDemo({ keep: flags.keep ?? false, signal });
      if (!member) throw new InputError(`Name the member, as in "fedkit demo ${verb} us-east".`);
      if (flags.keep) throw new InputError(`--keep starts a new demo, so it can't go with "${verb}".`);
      await requestOfDemo(verb, member, signal);
      print(verb === "stop" ? `${member} is stopped.` : `${member} is running.`);
    });
}
