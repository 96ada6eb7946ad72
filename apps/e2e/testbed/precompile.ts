// A third of a short command's CPU time goes into compiling the bundle, and the tests run hundreds of them.
// Node 20 can keep the compiled code of a script but not of a module, so this restates the bundle's imports.
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { binary } from "./binary.js";

const bundle = join(dirname(binary), "fedkit-commands.js");

const asRequire = (_, names, from) =>
  `var ${names.replace("* as ", "").replaceAll(" as ", ": ")} = builtIn(${from});`;

/** Vitest's global set-up. It prepares the folder that run-precompiled.js works in. */
export default async function precompile() {
  const body = (await readFile(bundle, "utf8"))
    .replace(/^import (\{[^}]*\}|[\w$* ]+) from ("[^"]+");/gm, asRequire)
    .replace(/\bimport\(("[^"]+")\)/g, "Promise.resolve(builtIn($1))")
    .replaceAll("import.meta.url", JSON.stringify(pathToFileURL(bundle).href));
  const folder = await mkdtemp(join(tmpdir(), "fedkit-precompiled-"));
  await writeFile(join(folder, "script.js"), `(async (builtIn) => {"use strict";${body}\n})`);
  process.env.FEDKIT_PRECOMPILED = folder;
  return () => rm(folder, { recursive: true, force: true });
}
