import { join } from "node:path";
import { library } from "../../tsup.base.js";

/** client-node doesn't say that its modules have no side effects, so all its generated API would come along. */
const onlyUsedClientNode = {
  name: "only-used-client-node",
  setup(build) {
    build.onResolve({ filter: /^\.\.?\/.*\.js$/ }, ({ path, resolveDir }) =>
      resolveDir.includes("@kubernetes/client-node/")
        ? { path: join(resolveDir, path), sideEffects: false }
        : undefined,
    );
    // esbuild keeps every `export *` of a lazily imported module. KubeConfig uses none of these models.
    build.onLoad({ filter: /client-node\/dist\/gen\/models\/all\.js$/ }, () => ({ contents: "export {};" }));
  },
};

/** One file with no dependencies, so that it runs wherever Node does. */
export default {
  ...library,
  entry: { fedkit: "src/main.ts" },
  splitting: false,
  noExternal: [/./],
  esbuildPlugins: [onlyUsedClientNode],
  loader: { ".yaml": "text" },
  // Bundled CommonJS code requires Node's own modules.
  banner: {
    js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
  },
};
