import { execFile, type ExecFileException } from "node:child_process";
import { resolve } from "node:path";
import { promisify } from "node:util";
import { InputError, maxInputBytes, type KubeObject } from "@fedkit/kube-client";
import type { Cancellable } from "@fedkit/wait-utils";
import { checkArguments } from "@fedkit/wait-utils/arguments";
import { objectsOrProblems, parseManifests } from "./parse-manifests.js";

const builders = [
  ["kubectl", "kustomize"],
  ["kustomize", "build"],
] as const;

async function build(folder: string, { signal }: Cancellable): Promise<string> {
  for (const [program, command] of builders) {
    try {
      // An absolute path is never taken for a flag or a URL.
      const args = [command, resolve(folder)];
      return (await promisify(execFile)(program, args, { maxBuffer: maxInputBytes, signal })).stdout;
    } catch (cause) {
      signal?.throwIfAborted();
      const { code, stderr = "", message } = cause as ExecFileException;
      if (code === "ENOENT") continue;
      throw new InputError(
        code === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER"
          ? `The kustomization ${folder} builds to more than the limit of ${maxInputBytes / 2 ** 20} MiB. Split it.`
          : `"${program} ${command}" can't build ${folder}: ${stderr.trim() || message}`,
        { cause },
      );
    }
  }
  throw new InputError(`Building ${folder} needs kubectl or kustomize, and neither is on PATH. Install one.`);
}

/** The objects of a kustomization, built by the `kubectl` on PATH, or else by `kustomize`. It fails as `readManifests` does. */
export async function readKustomization(folder: string, options: Cancellable = {}): Promise<KubeObject[]> {
  checkArguments({ folder }, { folder: "string" });
  const text = await build(folder, options);
  const objects = objectsOrProblems([parseManifests({ text, what: `The kustomization ${folder}` })]);
  if (objects.length > 0) return objects;
  throw new InputError(`There is no object in the kustomization ${folder}.`);
}
