import { existsSync } from "node:fs";
import { mkdir, rename } from "node:fs/promises";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { CancelledError, type Cancellable } from "@fedkit/wait-utils";
import { Janitor } from "../processes/janitor.js";

export interface CacheOptions extends Cancellable {
  /** Default `$XDG_CACHE_HOME/fedkit`, else `~/.cache/fedkit`. */
  cacheDir?: string | undefined;
  onProgress?: ((message: string) => void) | undefined;
}

export class MissingBinariesError extends Error {
  override readonly name = "MissingBinariesError";
}

/** An empty variable counts as unset. */
export const fromEnvironment = (name: string) => (process.env[name] === "" ? undefined : process.env[name]);

export const missingFrom = (folder: string, programs: readonly string[]) =>
  programs.filter((program) => !existsSync(join(folder, program)));

/** The `bin` folder of a cache entry. If it lacks the programs, `install` must put them in `<prefix>/bin`. */
export async function installOnce(
  entry: { name: string; programs: readonly string[]; install: (prefix: string) => Promise<void> },
  options: CacheOptions,
): Promise<string> {
  const {
    cacheDir = join(fromEnvironment("XDG_CACHE_HOME") ?? join(homedir(), ".cache"), "fedkit"),
    onProgress,
    signal,
  } = options;
  const prefix = resolve(cacheDir, entry.name);
  const lacking = (folder: string) => missingFrom(join(folder, "bin"), entry.programs).join(", ");
  if (!lacking(prefix)) return join(prefix, "bin");

  // Installed aside and then renamed, so that an interrupted or concurrent install leaves nothing half-made.
  await mkdir(cacheDir, { recursive: true });
  const janitor = await Janitor.start(`${prefix}.partial-`);
  const startedAt = Date.now();
  const seconds = () => Math.round((Date.now() - startedAt) / 1000);
  onProgress?.(`Installing ${entry.name} (first run only)`);
  const ticker = setInterval(() => onProgress?.(`Still installing (${seconds()} s)`), 5000);
  try {
    const staging = join(janitor.folder, "prefix");
    await entry.install(staging);
    if (lacking(staging)) throw new MissingBinariesError(`${entry.name} has no ${lacking(staging)}.`);
    await rename(staging, prefix).catch((cause: unknown) => {
      if (!lacking(prefix)) return;
      throw new MissingBinariesError(`${prefix} is incomplete. Delete it and try again.`, { cause });
    });
    onProgress?.(`Installed in ${seconds()} s`);
    return join(prefix, "bin");
  } catch (error) {
    throw signal?.aborted ? new CancelledError(signal.reason) : error;
  } finally {
    clearInterval(ticker);
    await janitor.cleanUp();
  }
}
