import type { Command } from "commander";
import manifest from "../../../package.json" with { type: "json" };
import { print } from "../../terminal/output.js";

export function versionCommand(program: Command): void {
  program
    .command("version")
    .allowExcessArguments()
    .description("Print fedkit's version. The command contacts no cluster.")
    .action(() =>
      print(
        `fedkit version: ${manifest.version} (Node ${process.version}, ${process.platform}/${process.arch})`,
      ),
    );
}
