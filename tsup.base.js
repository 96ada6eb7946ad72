/** Build options shared by every package. Declarations are a task of their own, as they take far longer. */
export const library = {
  entry: { index: "src/index.ts" },
  format: "esm",
  target: "node20",
  tsconfig: "../../tsconfig.base.json",
  clean: ["!**/*.d.ts"],
  removeNodeProtocol: false,
};
