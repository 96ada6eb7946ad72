import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import {
  mkdirSync,
  mkdtempSync,
  readFileSync,
  readdirSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { CancelledError } from "@fedkit/wait-utils";
import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { findBinaries, findProgram } from "../index.js";

const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");
const script = (name) => `#!/bin/sh\necho ${name}\n`;
const programs = ["kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubectl"];
const kubernetes = "/kubernetes/v1.33.4/bin/linux/arm64";
const etcd = "etcd-v3.5.21-linux-arm64";

it("gives each run of micromamba a package cache of its own, and removes it", async () => {
  const scratch = mkdtempSync(join(tmpdir(), "binaries-"));
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(scratch, { recursive: true });
  });
  const micromamba = `#!/bin/sh
    set -e
    mkdir "$CONDA_PKGS_DIRS"
    mkdir -p "$5/bin"
    touch "$5/bin/tool"`;
  writeFileSync(join(scratch, "micromamba"), micromamba, { mode: 0o755 });
  vi.stubEnv("PATH", `${scratch}:${process.env.PATH}`);
  vi.stubEnv("CONDA_PKGS_DIRS", join(scratch, "shared"));

  const cacheDir = join(scratch, "cache");
  await Promise.all(["tool=1", "tool=2"].map((name) => findProgram("tool", name, { cacheDir })));
  expect(readdirSync(cacheDir)).toEqual(["tool-1", "tool-2"]);
  expect(readdirSync(scratch)).toEqual(["cache", "micromamba"]);
});

describe("without micromamba", () => {
  let scratch, files, server, options;

  function packEtcd() {
    mkdirSync(join(scratch, etcd));
    writeFileSync(join(scratch, etcd, "etcd"), script("etcd"), { mode: 0o755 });
    return execFileSync("tar", ["-czf", "-", "-C", scratch, etcd]);
  }

  beforeEach(async () => {
    scratch = mkdtempSync(join(tmpdir(), "binaries-"));
    const archive = packEtcd();
    files = {
      [`/etcd/v3.5.21/${etcd}.tar.gz`]: archive,
      "/etcd/v3.5.21/SHA256SUMS": `${sha256("other")}  other.zip\n${sha256(archive)}  ${etcd}.tar.gz\n`,
    };
    for (const name of programs) {
      files[`${kubernetes}/${name}`] = script(name);
      files[`${kubernetes}/${name}.sha256`] = sha256(script(name));
    }
    server = createServer(({ url }, response) => {
      if (typeof files[url] === "function") files[url](response);
      else response.writeHead(files[url] ? 200 : 404).end(files[url]);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    const mirror = `http://127.0.0.1:${server.address().port}`;
    options = { cacheDir: join(scratch, "cache"), kubernetesVersion: "v1.33.4" };

    for (const tool of execFileSync("sh", ["-c", "command -v tar; command -v gzip"])
      .toString()
      .trim()
      .split("\n"))
      symlinkSync(tool, join(scratch, basename(tool)));
    vi.stubEnv("PATH", scratch);
    vi.stubEnv("FEDKIT_BIN_DIR", "");
    vi.stubEnv("FEDKIT_KUBERNETES_MIRROR", `${mirror}/kubernetes/`);
    vi.stubEnv("FEDKIT_ETCD_MIRROR", `${mirror}/etcd`);
    vi.spyOn(process, "platform", "get").mockReturnValue("linux");
    vi.spyOn(process, "arch", "get").mockReturnValue("arm64");
  });
  afterEach(() => {
    vi.unstubAllEnvs();
    vi.restoreAllMocks();
    server.close().closeAllConnections();
    rmSync(scratch, { recursive: true });
  });

  it("downloads the official releases once, ready to run", async () => {
    const onProgress = vi.fn();
    const folder = await findBinaries({ ...options, onProgress });
    for (const name of ["etcd", ...programs])
      expect(execFileSync(join(folder, name)).toString()).toBe(`${name}\n`);
    expect(onProgress).toHaveBeenCalledWith("Downloading kube-apiserver");
    files = {};
    expect(await findBinaries(options)).toBe(folder);
  });

  it("lets two installs race", async () => {
    const [first, second] = await Promise.all([findBinaries(options), findBinaries(options)]);
    expect(readFileSync(join(first, "etcd"), "utf8")).toBe(script("etcd"));
    expect([second, readdirSync(options.cacheDir)]).toEqual([first, ["kubernetes-1.33.4"]]);
  });

  it.for([
    [`${kubernetes}/kubectl`, "altered", /kubectl does not match its checksum/],
    [`/etcd/v3.5.21/${etcd}.tar.gz`, "altered", /tar\.gz does not match its checksum/],
    [`${kubernetes}/kubectl.sha256`, "<html>Sign in</html>", /holds no checksum for kubectl/],
    [`${kubernetes}/kubectl.sha256`, undefined, /status 404.*FEDKIT_BIN_DIR/],
    [
      `${kubernetes}/kubectl`,
      (response) => response.write("half", () => response.destroy()),
      /could not be downloaded/,
    ],
  ])("keeps nothing if %s is wrong", async ([path, content, message]) => {
    files[path] = content;
    await expect(findBinaries(options)).rejects.toThrow(message);
    expect(readdirSync(options.cacheDir)).toEqual([]);
  });

  it("keeps nothing if cancelled", async () => {
    const stop = new AbortController();
    files[`${kubernetes}/kubectl`] = (response) => response.write("half", () => stop.abort());
    await expect(findBinaries({ ...options, signal: stop.signal })).rejects.toThrow(CancelledError);
    expect(readdirSync(options.cacheDir)).toEqual([]);
  });

  it("says what to do on a platform that has no releases", async () => {
    vi.spyOn(process, "platform", "get").mockReturnValue("darwin");
    await expect(findBinaries(options)).rejects.toThrow(/darwin\/arm64.*Linux container.*FEDKIT_BIN_DIR/);
  });

  it("finds another program only in the named folder", async () => {
    await expect(findProgram("tar", "tar=1.35", options)).rejects.toThrow(/tar is needed.*micromamba/);
    vi.stubEnv("FEDKIT_BIN_DIR", scratch);
    expect(await findProgram("tar", "tar=1.35", options)).toBe(join(scratch, "tar"));
  });
});
