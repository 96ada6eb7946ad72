// Runs a root task on a machine that has only Node and npm: fetches pnpm and the dependencies first.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const { packageManager, bin } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const [task, ...args] = process.argv.slice(2);

// npm runs `prepare` when it installs from git. The pnpm install below would run it again.
if (
  task === "prepare" &&
  (process.env.FEDKIT_SETTING_UP || !process.env.npm_config_user_agent?.startsWith("npm/"))
)
  process.exit();

const bundle = ["turbo", "run", "build", "--output-logs=errors-only"];
const bundleWithTypes = [...bundle, "declarations"];
const tasks = {
  build: [bundleWithTypes],
  prepare: [bundle],
  start: [bundle, ["node", bin.fedkit, "demo", ...args]],
  // Most packages start real control planes, and wait for them. turbo.json leaves the e2e tests until last.
  test: [
    bundle,
    ["node", "apps/e2e/testbed/install-binaries.js"],
    [
      "turbo",
      "run",
      "test",
      "--concurrency=3",
      "--continue=dependencies-successful",
      "--only",
      "--log-order=stream",
      ...args,
    ],
  ],
  "test:packaging": [bundleWithTypes, ["pnpm", "--filter=@fedkit/e2e", "test:packaging", ...args]],
  bench: [
    bundle,
    ["node", "packages/replica-planner/bench/planner.js"],
    ["node", "apps/e2e/bench/main.js", ...args],
  ],
  lint: [
    ["dpdm"],
    ["node", "scripts/check-folders.js"],
    ["knip"],
    ["eslint", "--max-warnings=0", "."],
    ["prettier", "--check", "."],
    ["node", "scripts/check-links.js"],
  ],
  typecheck: [["tsc"], ["node", "scripts/check-examples.js"]],
  format: [["prettier", "--write", "--log-level=warn", "."]],
  api: [
    bundleWithTypes,
    ["node", "scripts/api-reports.js", ...args],
    ["node", "scripts/reference.js", ...args],
  ],
  "release:version": [["node", "scripts/bump-versions.js"]],
  "release:pack": [["node", "scripts/pack-release.js", ...args]],
  "release:tag": [["changeset", "tag"]],
};

const tools = join(root, ".tools");
const path = [join(tools, "node_modules/.bin"), join(root, "node_modules/.bin"), process.env.PATH];
const options = {
  cwd: root,
  env: { ...process.env, PATH: path.join(delimiter), TURBO_TELEMETRY_DISABLED: "1" },
};

function run([command, ...commandArgs], moreEnv = {}) {
  const { status, error } = spawnSync(command, commandArgs, {
    ...options,
    env: { ...options.env, ...moreEnv },
    stdio: "inherit",
  });
  if (error) console.error(`Could not run ${command}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

// Ctrl-C reaches the running command too. Let it clean up and decide the exit code.
process.on("SIGINT", () => {});

const pnpmVersion = spawnSync("pnpm", ["--version"], { ...options, encoding: "utf8" }).stdout?.trim();
if (`pnpm@${pnpmVersion}` !== packageManager) {
  run([
    "npm",
    "install",
    "--global=false",
    "--prefix",
    tools,
    "--no-save",
    "--no-audit",
    "--no-fund",
    packageManager,
  ]);
}
const installFlags = [
  "--frozen-lockfile",
  "--prod=false",
  "--loglevel=error",
  "--config.confirm-modules-purge=false",
];
run(["pnpm", "install", ...installFlags], { FEDKIT_SETTING_UP: "1" });
for (const command of tasks[task]) run(command);
