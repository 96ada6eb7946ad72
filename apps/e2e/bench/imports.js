import { execFileSync } from "node:child_process";
import { median, printTable, withSpread } from "./report.js";

const entries = [
  "wait-utils",
  "kube-client",
  "federation-core",
  "federation-client/plan",
  "federation-client",
  "federation-client/admin",
];

function startMs(entry) {
  const startedAt = performance.now();
  execFileSync(process.execPath, ["--input-type=module", "--eval", `import "@fedkit/${entry}";`], {
    cwd: import.meta.dirname,
  });
  return performance.now() - startedAt;
}

/** The life of a process that only imports one entry. The entries take turns, so that noise falls on all alike. */
export function imports() {
  const rounds = Array.from({ length: 21 }, () => entries.map(startMs));
  const times = entries.map((_, index) => rounds.map((round) => round[index]));
  printTable(
    ["Entry", "Start", "Against `wait-utils`"],
    entries.map((entry, index) => [
      entry,
      withSpread(times[index], " ms"),
      (median(times[index]) / median(times[0])).toFixed(1),
    ]),
  );
}
