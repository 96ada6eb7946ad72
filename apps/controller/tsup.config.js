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

/** Node keeps the source in memory, at two bytes a character if a single one is not ASCII. esbuild leaves some. */
const onlyAscii = {
  name: "only-ascii",
  renderChunk: (code) => ({
    code: code.replace(/[\x80-\uffff]/g, (each) => `\\u${each.charCodeAt(0).toString(16).padStart(4, "0")}`),
  }),
};

/** One file with no dependencies, so that it runs wherever Node does. */
export default {
  ...library,
  entry: { fedkit: "src/main.ts" },
  splitting: false,
  noExternal: [/./],
  esbuildPlugins: [onlyUsedClientNode],
  plugins: [onlyAscii],
  loader: { ".yaml": "text" },
  // Bundled CommonJS code requires Node's own modules.
  banner: {
    js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
  },
};
