// Builds images with no container engine and no registry.
import { execFile, spawnSync } from "node:child_process";
import { chmod, copyFile, mkdir, mkdtemp, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { binary } from "./binary.js";

const works = (program, ...args) => spawnSync(program, args).status === 0;

/** Whether this machine has buildah and bubblewrap, and this user may make namespaces. */
export const canRunImages = () =>
  works("buildah", "--version") && works("bwrap", "--unshare-all", "--dev-bind", "/", "/", "true");

/** A store of its own. With `env`, any other run of buildah uses it too. `registries` is its registries.conf. */
export async function startBuildah(registries = "") {
  const folder = await mkdtemp(join(tmpdir(), "fedkit-images-"));
  const env = {
    BUILDAH_ISOLATION: "chroot",
    CONTAINERS_STORAGE_CONF: join(folder, "storage.conf"),
    CONTAINERS_REGISTRIES_CONF: join(folder, "registries.conf"),
    REGISTRY_AUTH_FILE: join(folder, "auth.json"),
    // For anyone but root, these decide where the store is.
    XDG_DATA_HOME: folder,
    XDG_RUNTIME_DIR: folder,
  };
  const storage = `[storage]\ndriver = "vfs"\ngraphroot = "${folder}/store"\nrunroot = "${folder}/run"\n`;
  await writeFile(env.CONTAINERS_STORAGE_CONF, storage);
  await writeFile(env.CONTAINERS_REGISTRIES_CONF, registries);
  await writeFile(env.REGISTRY_AUTH_FILE, "{}");
  // Anyone but root can mount and remove an image's files only in buildah's user namespace.
  const asOwner = async (...command) => {
    const [program, ...args] = process.getuid() === 0 ? command : ["buildah", "unshare", "--", ...command];
    return (await promisify(execFile)(program, args, { env: { ...process.env, ...env } })).stdout.trim();
  };
  return { buildah: (...args) => asOwner("buildah", ...args), env, stop: () => asOwner("rm", "-rf", folder) };
}

/** The folder of a container's files, in which this user may make more. */
async function mount(buildah, container) {
  const root = await buildah("mount", container);
  await chmod(root, 0o755);
  return root;
}

/** In place of the Dockerfile's base: this machine's Node, the libraries that it loads, and nothing else. */
async function standInBase(buildah) {
  const container = await buildah("from", "scratch");
  const root = await mount(buildah, container);
  const libraries = (await promisify(execFile)("ldd", [process.execPath])).stdout.match(/(?<=\s)\/\S+/g);
  for (const file of [process.execPath, ...libraries]) {
    await mkdir(join(root, dirname(file)), { recursive: true });
    await copyFile(file, join(root, file));
  }
  await mkdir(join(root, "tmp"), { recursive: true });
  await chmod(join(root, "tmp"), 0o1777);
  await buildah("config", `--env=PATH=${dirname(process.execPath)}`, container);
  return buildah("commit", "--quiet", "--rm", container);
}

/** Builds the Dockerfile. `root` is the folder of the image's files, and `config` has its User, Entrypoint and so on. */
export async function buildImage(buildah) {
  const base = await standInBase(buildah);
  await buildah("build", "--pull=never", `--from=${base}`, "--tag=fedkit", dirname(dirname(binary)));
  const { config } = JSON.parse(await buildah("inspect", "--type=image", "fedkit")).OCIv1;
  return { root: await mount(buildah, await buildah("from", "--pull=never", "fedkit")), config };
}
