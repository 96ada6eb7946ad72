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

/** An empty project outside the checkout, after this command has installed something in it. */
export async function projectWith(command, npmrc = "") {
  const folder = await newFolder();
  await writeFile(join(folder, "package.json"), '{ "private": true, "type": "module" }');
  await writeFile(join(folder, ".npmrc"), `audit=false\nfund=false\nprefer-offline=true\n${npmrc}`);
  await run(folder, command);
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
