import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { createWriteStream } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { promisify } from "node:util";
import { MissingBinariesError, fromEnvironment, type CacheOptions } from "./cache.js";

export interface ReleaseOptions extends CacheOptions {
  /** Has the layout of Kubernetes' own downloads. Default `$FEDKIT_KUBERNETES_MIRROR`, else those. */
  kubernetesMirror?: string | undefined;
  /** Has the layout of etcd's own downloads. Default `$FEDKIT_ETCD_MIRROR`, else those. */
  etcdMirror?: string | undefined;
}

const etcdVersion = "v3.5.21";
const kubernetesPrograms = ["kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubectl"];
/** Go's names for Node's. Kubernetes releases its servers for Linux alone. */
const architectures: Partial<Record<string, string>> = {
  x64: "amd64",
  arm64: "arm64",
  ppc64: "ppc64le",
  s390x: "s390x",
};

/** Puts the programs in `<prefix>/bin`, each checked against the SHA-256 that its project publishes. */
export async function downloadReleases(
  prefix: string,
  version: string,
  options: ReleaseOptions,
): Promise<void> {
  const {
    kubernetesMirror = fromEnvironment("FEDKIT_KUBERNETES_MIRROR") ?? "https://dl.k8s.io/release",
    etcdMirror = fromEnvironment("FEDKIT_ETCD_MIRROR") ?? "https://github.com/etcd-io/etcd/releases/download",
  } = options;
  const architecture = architectures[process.arch];
  if (process.platform !== "linux" || !architecture) {
    throw new MissingBinariesError(
      `Kubernetes releases no servers for ${process.platform}/${process.arch}. Run this in a Linux container or VM, ` +
        "or build etcd, kube-apiserver and kube-controller-manager and name their folder in FEDKIT_BIN_DIR.",
    );
  }
  const under = (mirror: string, path: string) => `${mirror.replace(/\/+$/, "")}/${path}`;
  const bin = join(prefix, "bin");
  await mkdir(bin, { recursive: true });

  for (const program of kubernetesPrograms) {
    const url = under(kubernetesMirror, `v${version}/bin/linux/${architecture}/${program}`);
    await download(url, `${url}.sha256`, join(bin, program), options);
  }

  const release = `etcd-${etcdVersion}-linux-${architecture}`;
  const archive = join(prefix, `${release}.tar.gz`);
  const folder = under(etcdMirror, etcdVersion);
  await download(`${folder}/${release}.tar.gz`, `${folder}/SHA256SUMS`, archive, options);
  const args = ["-xzf", archive, "-C", bin, "--no-same-owner", "--strip-components=1", `${release}/etcd`];
  await promisify(execFile)("tar", args).catch((cause: unknown) => {
    throw new MissingBinariesError("etcd could not be unpacked. Install tar and gzip.", { cause });
  });
  await rm(archive);
}

async function download(
  url: string,
  checksumUrl: string,
  path: string,
  { onProgress, signal }: CacheOptions,
) {
  const name = basename(path);
  onProgress?.(`Downloading ${name}`);
  // A checksum file holds one bare sum, or a line for each file.
  const expected = (await fetched(checksumUrl, signal, (body) => new Response(body).text()))
    .split("\n")
    .map((line) => /^([0-9a-f]{64})(?:\s+\*?(\S+))?$/.exec(line.trim()))
    .find((match) => match && (match[2] ?? name) === name)?.[1];
  if (!expected) throw new MissingBinariesError(`${checksumUrl} holds no checksum for ${name}.`);

  const hash = createHash("sha256");
  async function* hashed(chunks: AsyncIterable<Uint8Array>) {
    for await (const chunk of chunks) {
      hash.update(chunk);
      yield chunk;
    }
  }
  await fetched(url, signal, (body) => pipeline(hashed(body), createWriteStream(path, { mode: 0o755 })));
  if (hash.digest("hex") !== expected) {
    throw new MissingBinariesError(
      `${url} does not match its checksum, so nothing was installed. Try again.`,
    );
  }
}

async function fetched<T>(
  url: string,
  signal: AbortSignal | undefined,
  read: (body: ReadableStream<Uint8Array>) => Promise<T>,
): Promise<T> {
  try {
    const response = await fetch(url, { signal });
    if (!response.ok || !response.body) throw new Error(`status ${response.status}`);
    return await read(response.body);
  } catch (error) {
    const { message, cause } = error as Error;
    throw new MissingBinariesError(
      `${url} could not be downloaded (${cause instanceof Error ? cause.message : message}). ` +
        "Check the version and the network, install micromamba, or name a folder with the programs in FEDKIT_BIN_DIR.",
      { cause: error },
    );
  }
}
