// Builds and packs every package for a release from the GitHub repository OWNER/NAME. The source names no owner, so the
// repository and the image are written into it for as long as that takes.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";

const [repository = "", registry = "", output] = process.argv.slice(2);
if (!/^[\w-]+\/[\w.-]+$/.test(repository) || !/^[a-z0-9.-]+(:\d+)?$/.test(registry) || !output) {
  console.error("Usage: npm run release:pack -- OWNER/NAME REGISTRY FOLDER");
  process.exit(1);
}
if (existsSync(output) && readdirSync(output).length > 0) {
  console.error(`${output} is not empty, and all that it holds would be published. Name a new folder.`);
  process.exit(1);
}

// Provenance needs the repository as GitHub spells it, and an image's name must be in lower case.
const source = `https://github.com/${repository}`;
const image = `${registry}/${repository.split("/")[0].toLowerCase()}/fedkit`;
const command = "apps/controller";
const folders = [...readdirSync("packages").map((name) => `packages/${name}`), command];

const originals = new Map();
function edit(file, change) {
  const text = readFileSync(file, "utf8");
  if (!originals.has(file)) originals.set(file, text);
  const changed = change(text);
  if (changed === text) throw new Error(`The release found nothing to change in ${file}.`);
  writeFileSync(file, changed);
}
const addToManifest = (folder, fields) =>
  edit(`${folder}/package.json`, (text) => JSON.stringify({ ...JSON.parse(text), ...fields }, null, 2));

// Ctrl-C ends the running program, and the files are then put back.
process.on("SIGINT", () => {});
try {
  const placeholder = JSON.parse(readFileSync(`${command}/package.json`, "utf8")).config.image;
  addToManifest(command, { config: { image } });
  edit(`${command}/chart/values.yaml`, (text) => text.replace(placeholder, image));
  edit(`${command}/chart/Chart.yaml`, (text) => `${text}sources: [${source}]\n`);
  execFileSync("turbo", ["run", "build", "declarations", "--output-logs=errors-only"], { stdio: "inherit" });

  mkdirSync(output, { recursive: true });
  for (const directory of folders) {
    addToManifest(directory, { repository: { type: "git", url: `git+${source}.git`, directory } });
    // Unlike npm, pnpm turns `workspace:` and `catalog:` into versions.
    execFileSync("pnpm", ["pack", "--pack-destination", resolve(output)], {
      cwd: directory,
      encoding: "utf8",
    });
  }
} finally {
  for (const [file, text] of originals) writeFileSync(file, text);
}
console.log(readdirSync(output).join("\n"));
