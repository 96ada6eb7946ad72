// Publishes the tarballs of pack-release.js, and the image and the chart that the command's tarball holds. It skips what
// is published already, so it can be run again after a failure. It runs with the right to publish, and therefore
// imports no dependency.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { parseArgs } from "node:util";

const run = (program, ...args) => execFileSync(program, args, { stdio: "inherit" });

/** Whether the command finds what it asks for. Any other failure is no answer, and must not lead to overwriting. */
function finds([program, ...args], absent) {
  const { status, stderr, error } = spawnSync(program, args, { encoding: "utf8" });
  if (status === 0) return true;
  if (!error && absent.test(stderr)) return false;
  throw new Error(`"${program} ${args.join(" ")}" failed: ${error?.message ?? stderr}`);
}

/** A registry may deny a repository that does not exist yet. Whoever is denied a real one can't overwrite it either. */
const notInRegistry = /(manifest|name) unknown|: not found$|(?<!permission )\bdenied\b|403 \(?Forbidden/m;

const isOnNpm = (spec) => finds(["npm", "view", "--prefer-online", spec, "version"], /\bE404\b/);

/** Each tarball's manifest, after those of the packages that it needs. */
function packagesIn(folder) {
  const all = readdirSync(folder).map((file) => {
    const tarball = resolve(folder, file);
    return { tarball, ...JSON.parse(execFileSync("tar", ["-xzOf", tarball, "package/package.json"])) };
  });
  const withNeeded = (each) => [
    ...all
      .filter(({ name }) => name in { ...each.dependencies, ...each.peerDependencies })
      .flatMap(withNeeded),
    each,
  ];
  return [...new Set(all.flatMap(withNeeded))];
}

function unlessPublished(name, isPublished, publish) {
  if (!isPublished) publish();
  console.log(`${name} ${isPublished ? "was published already" : "is now published"}.`);
}

function publishImage({ version, config, repository }, context) {
  const image = `${config.image}:${version}`;
  const list = `localhost/fedkit-release-${Date.now()}`;
  const labels = { version, source: repository.url.replace(/^git\+|\.git$/g, ""), licenses: "Apache-2.0" };
  const isPublished = finds(["buildah", "pull", "--policy=always", image], notInRegistry);
  unlessPublished(image, isPublished, () => {
    const flags = Object.entries(labels).map(
      ([key, text]) => `--label=org.opencontainers.image.${key}=${text}`,
    );
    run("buildah", "build", "--platform=linux/amd64,linux/arm64", `--manifest=${list}`, ...flags, context);
    run("buildah", "manifest", "push", "--all", "--rm", list, `docker://${image}`);
  });
}

function publishChart({ version, config }, context) {
  const charts = `oci://${dirname(config.image)}/charts`;
  const isPublished = finds(
    ["helm", "show", "chart", `${charts}/fedkit`, "--version", version],
    notInRegistry,
  );
  unlessPublished(`${charts}/fedkit:${version}`, isPublished, () => {
    run("helm", "package", join(context, "chart"), "--destination", context);
    run("helm", "push", join(context, `fedkit-${version}.tgz`), charts);
  });
}

const publishPackage = ({ name, version, tarball }) =>
  unlessPublished(`${name}@${version}`, isOnNpm(`${name}@${version}`), () =>
    run("npm", "publish", "--access=public", tarball),
  );

function main() {
  const { values, positionals } = parseArgs({
    options: { first: { type: "boolean" } },
    allowPositionals: true,
  });
  if (positionals.length !== 1) throw new Error("Usage: node scripts/publish-release.js [--first] FOLDER");
  const packages = packagesIn(positionals[0]);
  const command = packages.find(({ bin }) => bin?.fedkit);
  if (!command?.repository) throw new Error(`${positionals[0]} is not a folder that release:pack has made.`);

  const unknown = packages.filter(({ name }) => !isOnNpm(name));
  if (values.first) return unknown.forEach(publishPackage);
  if (unknown.length > 0) {
    throw new Error(
      `Nothing was published, because npm has no version yet of ${unknown.map(({ name }) => name).join(", ")}. ` +
        'Follow "The first publication" in CONTRIBUTING.md.',
    );
  }

  // The chart and the command both name the image, so it goes first.
  const context = mkdtempSync(join(tmpdir(), "fedkit-release-"));
  try {
    run("tar", "-xzf", command.tarball, "--strip-components=1", "-C", context);
    publishImage(command, context);
    publishChart(command, context);
  } finally {
    rmSync(context, { recursive: true });
  }
  packages.forEach(publishPackage);
}

try {
  main();
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
