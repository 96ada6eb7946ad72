import { createHash, randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFile, readdir } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { afterAll } from "vitest";
import { newFolder, root, run } from "./workspace.js";

export const libraries = await readdir(join(root, "packages"));

/** By folder name, each package's tarball and the manifest that is in it. */
export const packed = {};
for (const folder of [...libraries.map((name) => `packages/${name}`), "apps/controller"]) {
  const tarball = join(await newFolder(), "package.tgz");
  await run(join(root, folder), ["pnpm", "pack", "--out", tarball]);
  const read = (file) => run(root, ["tar", "-xzOf", tarball, `package/${file}`]);
  packed[folder.split("/")[1]] = { tarball, read, manifest: JSON.parse(await read("package.json")) };
}

const server = createServer(async ({ url }, response) => {
  const [, name, isTarball] = /@fedkit\/([\w-]+)(\/-\/.*)?$/.exec(decodeURIComponent(url)) ?? [];
  if (!packed[name]) return response.writeHead(404).end();
  const { manifest } = packed[name];
  const bytes = await readFile(packed[name].tarball);
  if (isTarball) return response.end(bytes);
  const dist = {
    tarball: `${registry}${manifest.name}/-/${name}-${manifest.version}.tgz`,
    integrity: `sha512-${createHash("sha512").update(bytes).digest("base64")}`,
  };
  const versions = { [manifest.version]: { ...manifest, dist } };
  response.end(JSON.stringify({ name: manifest.name, "dist-tags": { latest: manifest.version }, versions }));
});
await once(server.listen(0, "127.0.0.1"), "listening");
afterAll(() => void server.close());

// The random part keeps package managers from using what they cached in an earlier run.
const registry = `http://127.0.0.1:${server.address().port}/${randomUUID()}/`;

/** Settings under which npm and pnpm find the tarballs by name, as if they were published. */
export const npmrc = `@fedkit:registry=${registry}\nnoproxy=127.0.0.1\n`;
