// Reads the commands out of a page of the manual, and compares their output with what the page shows.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";

const step =
  /(?:<!-- The next block exits with (?<code>\d+)\. -->\s+)?```sh\n(?<script>[^]*?)```\n\s*```\w+\n(?<shown>[^]*?)```/g;

/** Each `sh` block is a step, and the block after it shows the step's output. */
export function stepsOf(page) {
  const steps = [...page.matchAll(step)].map(({ groups: { code = "0", script, shown } }) => ({
    script: script.trim(),
    shown,
    code: Number(code),
  }));
  if (steps.length !== page.split("```sh\n").length - 1)
    throw new Error("Every sh block must be followed by a block that shows its output");
  return steps;
}

/** Levels what differs between runs: the widths of columns, times, and the demo's folder. */
function linesOf(output) {
  const ageless = / AGE /.test(output) ? output.replace(/ (\d+[hms])+ /g, " <age> ") : output;
  return ageless
    .replace(/\d{4}-\d\d-\d\dT[\d:]+Z/g, "<time>")
    .replace(/\S*\/fedkit-clusters-\w+/g, "<folder>")
    .split("\n")
    .map((line) => line.trim().replace(/ +/g, " "))
    .filter(Boolean);
}

/** A line of `...` stands for any number of lines, and `...` within a line for any part of that line. */
export function isShownBy(output, shown) {
  const escape = (literal) => literal.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const pattern = linesOf(shown).map((line) =>
    line === "..."
      ? "(?:.*\n)*?"
      : `${line
          .split(/ ?\.\.\. ?/)
          .map(escape)
          .join(".*")}\n`,
  );
  return RegExp(`^${pattern.join("")}$`).test(`${linesOf(output).join("\n")}\n`);
}

/** Runs a script until its first failure, with both output streams mixed as on a terminal. */
export async function runInShell(script, options) {
  const shell = spawn("bash", ["-e", "-o", "pipefail", "-c", `exec 2>&1\n${script}`], {
    ...options,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const [output, [code]] = await Promise.all([text(shell.stdout), once(shell, "close")]);
  return { code, output };
}
