import { isBuiltin } from "node:module";
import { dirname, join } from "node:path";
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
    // Only that API fetches. The library is large, and makes Node 22 and later print a deprecation warning.
    build.onLoad({ filter: /\/node-fetch\/lib\/index\.m?js$/ }, () => ({
      contents: "export let Headers, AbortError, FetchError; export default undefined;",
    }));
  },
};

/** undici's entry loads all of it, with fetch, WebSocket and mocks. A name that is missing here fails the build. */
const onlyUsedUndici = {
  name: "only-used-undici",
  setup(build) {
    build.onLoad({ filter: /\/undici\/index\.js$/ }, ({ path }) => ({
      resolveDir: join(dirname(path), "lib"),
      contents: `
        Object.assign(require("./dispatcher/dispatcher").prototype, require("./api"));
        export const Pool = require("./dispatcher/pool");
        export const ProxyAgent = require("./dispatcher/proxy-agent");
        export const buildConnector = require("./core/connect");
        export const errors = require("./core/errors");`,
    }));
  },
};

/**
 * An import of one of Node's own modules loads the parts that `require` would load on demand. Each importer pays for
 * this way round, so it suits only a small bundle.
 */
const requireBuiltIns = {
  name: "require-built-ins",
  setup(build) {
    build.onResolve({ filter: /^[\w:/]+$/ }, ({ path, kind }) =>
      kind === "import-statement" && isBuiltin(path) ? { path, namespace: "built-in" } : undefined,
    );
    build.onLoad({ filter: /./, namespace: "built-in" }, ({ path }) => ({
      contents: `module.exports = require("${path}");`,
    }));
  },
};

const separateBundles = {
  name: "separate-bundles",
  setup: (build) => build.onResolve({ filter: /^\.\/fedkit-\w+\.js$/ }, () => ({ external: true })),
};

/**
 * Node keeps the source in memory, at two bytes a character if a single one is not ASCII. esbuild leaves such characters
 * in comments and regular expressions, where an escape means the same. In a `String.raw` template, it would not.
 */
const onlyAscii = {
  name: "only-ascii",
  renderChunk: (code) => ({
    code: code.replace(/[\x80-\uffff]/g, (each) => `\\u${each.charCodeAt(0).toString(16).padStart(4, "0")}`),
  }),
};

const bundle = {
  ...library,
  splitting: false,
  noExternal: [/./],
  esbuildPlugins: [separateBundles, onlyUsedClientNode, onlyUsedUndici],
  plugins: [onlyAscii],
  loader: { ".yaml": "text" },
  // Bundled CommonJS code requires Node's own modules.
  banner: {
    js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
  },
};

/** `fedkit.js` loads one of the other two files. They have no dependencies, so that they run wherever Node does. */
export default [
  {
    ...bundle,
    entry: { fedkit: "src/main.ts", "fedkit-commands": "src/fedkit-commands.ts" },
    clean: ["!**/fedkit-agent.js"],
  },
  {
    ...bundle,
    entry: { "fedkit-agent": "src/fedkit-agent.ts" },
    clean: false,
    esbuildPlugins: [...bundle.esbuildPlugins, requireBuiltIns],
  },
];
