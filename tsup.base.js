/** Build options shared by every package. Declarations are a task of their own, as they take far longer. */
export const library = {
  entry: { index: "src/index.ts" },
  format: "esm",
  target: "node20",
  tsconfig: "../../tsconfig.base.json",
  clean: ["!**/*.d.ts"],
  removeNodeProtocol: false,
};

/**
 * zod's own entry loads a hundred files, most of them translations, which takes longer than all of fedkit's code. So
 * the parts that are used go into the build. It stays a dependency, since the declarations name its types.
 */
export const withZod = { noExternal: ["zod"] };
