import { mkdir, readdir } from "node:fs/promises";
import { join } from "node:path";
import { newFolder, run } from "./workspace.js";

/** Unpacks Debian's package of that name in a folder, which needs no root and starts no service. */
async function fromDebian(program, olderPackage = program) {
  const folder = await newFolder();
  await mkdir(join(folder, "lists/partial"), { recursive: true });
  const apt = [
    "apt-get",
    "-qq",
    "-o",
    `Dir::State::Lists=${folder}/lists`,
    "-o",
    `Dir::Cache=${folder}/cache`,
  ];
  await run(folder, [...apt, "update"]);
  await run(folder, [...apt, "download", program]).catch(() =>
    run(folder, [...apt, "download", olderPackage]),
  );
  const archive = (await readdir(folder)).find((name) => name.endsWith(".deb"));
  await run(folder, ["dpkg-deb", "--extract", archive, "unpacked"]);
  return join(folder, "unpacked/usr/bin", program);
}

const find = (program, olderPackage) =>
  run(".", [program, "--version"]).then(
    () => program,
    () => fromDebian(program, olderPackage),
  );

/** conda-forge's Prometheus has no promtool. It has a package of its own from Debian 13 on. */
export const findPromtool = () => find("promtool", "prometheus");
export const findOciRegistry = () => find("docker-registry");
