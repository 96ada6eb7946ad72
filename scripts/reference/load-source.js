import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "tsup";
import bundles from "../../apps/controller/tsup.config.js";

const modules = {
  program: "apps/controller/src/cli/program.ts",
  cli: "apps/controller/src/cli/commands.ts",
  crds: "packages/federation-core/src/api/resources/crds.ts",
  policy: "packages/federation-core/src/api/resources/policy.ts",
  schema: "packages/federation-core/src/api/schema.ts",
  providers: "packages/federation-client/src/client/members/credential-providers.ts",
};

/** Bundles and imports the modules that the reference describes, so that no package has to export them. */
export async function loadSource() {
  // The controller has other defaults in a pod, and CI may run in one.
  delete process.env.KUBERNETES_SERVICE_HOST;
  const outDir = mkdtempSync(join(tmpdir(), "reference-"));
  try {
    await build({
      // Given the file, tsup would build each of its bundles into this one folder at once.
      ...bundles[0],
      config: false,
      entry: modules,
      outDir,
      outExtension: () => ({ js: ".mjs" }),
      splitting: true,
      tsconfig: "tsconfig.base.json",
      silent: true,
    });
    const loaded = {};
    for (const name of Object.keys(modules))
      loaded[name] = await import(pathToFileURL(join(outDir, `${name}.mjs`)));
    return loaded;
  } finally {
    rmSync(outDir, { recursive: true });
  }
}
