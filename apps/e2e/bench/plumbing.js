import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { median, printTable, withSpread } from "./report.js";

const script = new URL("bench/plumbing.js", import.meta.resolve("@fedkit/kube-client/package.json"));

/** Our exact JSON and argument checks beside the libraries that could replace them, which kube-client installs. */
export function plumbing() {
  const { comparisons, fidelity } = JSON.parse(execFileSync(process.execPath, [fileURLToPath(script)]));
  for (const { title, unit, names, results } of comparisons) {
    printTable(
      [title, "CPU time", "Ratio"],
      names.map((name, index) => [
        name,
        withSpread(
          results.map((round) => round[index]),
          ` ${unit}`,
        ),
        median(results.map((round) => round[index] / round[0])).toFixed(2),
      ]),
    );
  }
  printTable(["Input", "Ours", "lossless-json parses", "lossless-json writes"], fidelity);
}
