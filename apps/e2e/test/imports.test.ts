// How long an import takes is measured in the benchmark. This checks the cause: which modules it loads.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, it } from "vitest";

const hooks = `
  import { writeSync } from "node:fs";
  export function resolve(specifier, context, next) {
    writeSync(1, specifier + "\\n");
    return next(specifier, context);
  }`;

/** The packages and Node modules that are imported along with the entry. */
async function loadedBy(entry) {
  const script = `
    import { register } from "node:module";
    register(${JSON.stringify(`data:text/javascript,${encodeURIComponent(hooks)}`)});
    await import("${entry}");`;
  const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "--eval", script]);
  return [...new Set(stdout.trim().split("\n"))].filter((name) => !name.startsWith(".")).sort();
}

it.for(["federation-core", "federation-client/plan"])("%s loads no network code", async (entry) => {
  const loaded = await loadedBy(`@fedkit/${entry}`);
  expect(
    loaded.filter((name) => !/^@fedkit\/(federation-core|\w+-planner$)/.test(name) && !name.endsWith(entry)),
  ).toEqual([
    "@fedkit/kube-client/offline",
    "@fedkit/version-manager/offline",
    "@fedkit/wait-utils/arguments",
    "node:crypto",
  ]);
});

it.for([
  "kube-client",
  "controller-fetcher",
  "crd-fixtures",
  "version-manager",
  "federation-client",
  "federation-client/admin",
])("%s leaves client-node and the HTTP client until they are needed", async (entry) => {
  const loaded = await loadedBy(`@fedkit/${entry}`);
  expect(loaded).toContain("@fedkit/kube-client");
  expect(loaded.filter((name) => /client-node|undici|socks/.test(name))).toEqual([]);
});
