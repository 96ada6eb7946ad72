import { execFile } from "node:child_process";
import { cp, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { promisify } from "node:util";
import { afterAll } from "vitest";

export const root = resolve(import.meta.dirname, "../../..");
const scratch = await mkdtemp(join(tmpdir(), "fedkit-packaging-"));
afterAll(() => rm(scratch, { recursive: true }));

/** Given pnpm's user agent, npm would pass itself off as pnpm. */
const shellEnv = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => name !== "npm_config_user_agent"),
);

/** Resolves with the output, and rejects with it too. */
export async function run(cwd, [program, ...args], env = {}) {
  try {
    return (await promisify(execFile)(program, args, { cwd, env: { ...shellEnv, ...env } })).stdout;
  } catch (cause) {
    throw new Error(`${cause.message}${cause.stdout ?? ""}`, { cause });
  }
}

export const manifestIn = async (folder) => JSON.parse(await readFile(join(folder, "package.json"), "utf8"));
export const newFolder = () => mkdtemp(join(scratch, "folder-"));

/** An empty project outside the checkout, after `npm install` of these. */
export async function projectWith(...specs) {
  const folder = await newFolder();
  await writeFile(join(folder, "package.json"), '{ "private": true, "type": "module" }');
  await run(folder, ["npm", "install", "--no-audit", "--no-fund", "--prefer-offline", ...specs]);
  return folder;
}

/** As `projectWith`, under pnpm, which finds a tarball's unpublished siblings only through overrides. */
export async function pnpmProjectWith(tarballsByName, ...specs) {
  const folder = await newFolder();
  const links = Object.fromEntries(
    Object.entries(tarballsByName).map(([name, path]) => [name, `file:${path}`]),
  );
  const manifest = { private: true, type: "module", dependencies: links, pnpm: { overrides: links } };
  await writeFile(join(folder, "package.json"), JSON.stringify(manifest));
  await run(folder, ["pnpm", specs.length > 0 ? "add" : "install", "--prefer-offline", ...specs]);
  return folder;
}

/** A new repository that holds the working tree, with nothing installed or built. */
export async function copyOfRepository() {
  const folder = await newFolder();
  const isSource = (path) => ![".git", ".tools", ".turbo", "dist", "node_modules"].includes(basename(path));
  await cp(root, folder, { recursive: true, filter: isSource });
  await run(folder, ["git", "init", "--initial-branch=main"]);
  await run(folder, ["git", "add", "."]);
  const settings = ["user.name=test", "user.email=test@example.com", "commit.gpgsign=false"];
  await run(folder, ["git", ...settings.flatMap((setting) => ["-c", setting]), "commit", "-qm", "Copy"]);
  return folder;
}
