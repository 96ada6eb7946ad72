import { join, resolve } from "node:path";
import { checkArguments } from "@fedkit/wait-utils/arguments";
import {
  MissingBinariesError,
  fromEnvironment,
  installOnce,
  missingFrom,
  type CacheOptions,
} from "./cache.js";
import { installFromCondaForge } from "./conda-forge.js";
import { downloadReleases, type ReleaseOptions } from "./official-releases.js";

export interface BinaryOptions extends ReleaseOptions {
  /** A folder with etcd, kube-apiserver and kube-controller-manager. Default `$FEDKIT_BIN_DIR`. */
  binDir?: string | undefined;
  /** The version to install when no folder is named. Default `$FEDKIT_KUBERNETES_VERSION`, else 1.34.3. */
  kubernetesVersion?: string | undefined;
}

const programs = ["etcd", "kube-apiserver", "kube-controller-manager"];

/** The folder that holds the control plane's programs. Installs them into the cache the first time. */
export async function findBinaries(options: BinaryOptions = {}): Promise<string> {
  checkArguments({ options }, { options: { "binDir?": "string", "kubernetesVersion?": "string" } });
  const {
    binDir = fromEnvironment("FEDKIT_BIN_DIR"),
    kubernetesVersion = fromEnvironment("FEDKIT_KUBERNETES_VERSION") ?? "1.34.3",
  } = options;

  if (binDir !== undefined) {
    const missing = missingFrom(binDir, programs);
    if (missing.length === 0) return resolve(binDir);
    throw new MissingBinariesError(
      `${binDir} lacks ${missing.join(", ")}. Add them, or name no folder to have them installed.`,
    );
  }
  const version = /^v?(\d+\.\d+\.\d+)$/.exec(kubernetesVersion)?.[1];
  if (!version) {
    throw new MissingBinariesError(
      `"${kubernetesVersion}" is not a Kubernetes version. Give one such as 1.34.3.`,
    );
  }

  const packages = [`kubernetes-server=${version}`, `kubernetes-client=${version}`, "etcd"];
  const install = async (prefix: string) => {
    if (!(await installFromCondaForge(prefix, packages, options)))
      await downloadReleases(prefix, version, options);
  };
  return installOnce({ name: `kubernetes-${version}`, programs, install }, options);
}

/** The path of one more program: from `$FEDKIT_BIN_DIR` if it is there, else from a package such as `kubernetes-helm=4.2.0`. */
export async function findProgram(
  program: string,
  condaPackage: string,
  options: CacheOptions = {},
): Promise<string> {
  checkArguments({ program, condaPackage }, { program: "string", condaPackage: "string" });
  const binDir = fromEnvironment("FEDKIT_BIN_DIR");
  if (binDir && missingFrom(binDir, [program]).length === 0) return resolve(binDir, program);

  const install = async (prefix: string) => {
    if (await installFromCondaForge(prefix, [condaPackage], options)) return;
    throw new MissingBinariesError(
      `${program} is needed. Install micromamba, or add it to the folder that FEDKIT_BIN_DIR names.`,
    );
  };
  const name = condaPackage.replace(/[^\w.]+/g, "-");
  return join(await installOnce({ name, programs: [program], install }, options), program);
}
