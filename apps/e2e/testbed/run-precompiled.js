// Takes the bundle's path and its arguments, and runs it with the code that the first run of that command compiled.
const { existsSync, readFileSync, renameSync, writeFileSync } = process.getBuiltinModule("node:fs");
const { setFlagsFromString } = process.getBuiltinModule("node:v8");
const { Script } = process.getBuiltinModule("node:vm");

process.argv.splice(1, 1);
const [, filename, command = ""] = process.argv;
const folder = process.env.FEDKIT_PRECOMPILED;
const cache = `${folder}/${command.replace(/\W/g, "_")}.cache`;
const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;

// A command ends before optimised code pays for itself.
setFlagsFromString("--no-opt --no-wasm-tier-up --no-wasm-dynamic-tiering");
const script = new Script(readFileSync(`${folder}/script.js`, "utf8"), { filename, cachedData });
await script.runInThisContext()(process.getBuiltinModule);

// A command that fails has run little of its code, so the next run adds to it.
if (!existsSync(`${cache}.full`) && (!cachedData || process.exitCode !== 255)) {
  writeFileSync(`${cache}.${process.pid}`, script.createCachedData());
  renameSync(`${cache}.${process.pid}`, cache);
  if (process.exitCode !== 255) writeFileSync(`${cache}.full`, "");
}
