import { Command } from "commander";
import { expect, it } from "vitest";
import { acceptGoFlags, normalizeArguments } from "./go-flags.js";
import { plain } from "../../terminal/output.js";

function parse(line) {
  const program = new Command()
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ writeErr() {} });
  const command = program
    .command("join <cluster>")
    .option("--dry-run")
    .option("-n, --kubefed-namespace <name>")
    .action(() => {});
  acceptGoFlags(program);
  program.parse(normalizeArguments(program, line.split(" ")), { from: "user" });
  return { cluster: command.args[0], ...command.opts() };
}

it.for([
  ["join a --dry_run", { dryRun: true }],
  ["join a --dry-run=false", { dryRun: false }],
  ["join a --dry-run=T", { dryRun: true }],
  ["join -n=my_name a", { kubefedNamespace: "my_name" }],
  ["--kubefed_namespace join join a", { kubefedNamespace: "join" }],
  ["-v=4 join a --logtostderr", { v: "4", logtostderr: true }],
])("reads %s as Go would", ([line, options]) => {
  expect(parse(line)).toEqual({ cluster: "a", ...options });
});

it("refuses a switch that is neither on nor off", () => {
  expect(() => parse("join a --dry-run=maybe")).toThrow("--dry-run=maybe");
});

it("prints others' text as one harmless line", () => {
  expect(plain("a\u001b[2Jb\r\n  c\u202e")).toBe("a?[2Jb c?");
});
