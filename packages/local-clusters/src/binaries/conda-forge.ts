import { execFile } from "node:child_process";
import { promisify } from "node:util";
import type { Cancellable } from "@fedkit/wait-utils";
import { MissingBinariesError } from "./cache.js";

/** Resolves with false if micromamba is not on PATH. Its downloads are left beside `prefix`. */
export async function installFromCondaForge(
  prefix: string,
  packages: readonly string[],
  { signal }: Cancellable,
): Promise<boolean> {
  const args = ["create", "--yes", "--quiet", "--prefix", prefix, "--override-channels", "-c", "conda-forge"];
  // Two runs of micromamba that fill one package cache can break each other.
  const env = { ...process.env, CONDA_PKGS_DIRS: `${prefix}-downloads` };
  try {
    await promisify(execFile)("micromamba", [...args, ...packages], { env, signal });
    return true;
  } catch (cause) {
    const { code, stderr = "" } = cause as { code?: unknown; stderr?: string };
    if (code === "ENOENT") return false;
    throw new MissingBinariesError(
      `micromamba could not install ${packages.join(", ")} (${stderr.trim().split("\n").at(-1) ?? ""}). ` +
        "Check the version and the network, or put the programs in a folder and name it in FEDKIT_BIN_DIR.",
      { cause },
    );
  }
}
