// Applies the pending changesets. The command bundles its libraries, so a release of any of them must release it too.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";

const manifestIn = (folder) => JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
const command = () => manifestIn("apps/controller");
const applyChangesets = () => execFileSync("changeset", ["version"], { stdio: "inherit" });

/** Each as `name@version`, with those that they depend on. */
function bundled(dependencies = {}) {
  return Object.keys(dependencies)
    .filter((name) => name.startsWith("@fedkit/"))
    .map((name) => manifestIn(name.replace("@fedkit", "packages")))
    .flatMap(({ name, version, dependencies }) => [`${name}@${version}`, ...bundled(dependencies)]);
}

const before = { version: command().version, libraries: bundled(command().devDependencies) };
applyChangesets();
const released = new Set(
  bundled(command().devDependencies).filter((library) => !before.libraries.includes(library)),
);
if (released.size > 0 && command().version === before.version) {
  writeFileSync(
    ".changeset/bundle.md",
    `---\n"${command().name}": patch\n---\n\nBundles ${[...released].join(", ")}.\n`,
  );
  applyChangesets();
}

// The chart, and the package that an install from git gives, take the command's version.
const edit = (file, pattern) =>
  writeFileSync(
    file,
    readFileSync(file, "utf8").replace(pattern, (_, key) => key + command().version),
  );
edit("apps/controller/chart/Chart.yaml", /^(version: |appVersion: ).*/gm);
edit("package.json", /("version": ")[^"]*/);
