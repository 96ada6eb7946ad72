import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import tseslint from "typescript-eslint";

/** The arrows of docs/architecture.md: which siblings each package's source may import. */
const mayImport = {
  "wait-utils": [],
  "replica-planner": [],
  "rollout-planner": [],
  "local-clusters": ["wait-utils"],
  "kube-client": ["wait-utils"],
  "version-manager": ["wait-utils", "kube-client"],
  "crd-fixtures": ["wait-utils", "kube-client"],
  "controller-fetcher": ["wait-utils", "kube-client"],
  "federation-core": ["wait-utils", "kube-client", "version-manager", "replica-planner", "rollout-planner"],
  "federation-client": ["wait-utils", "kube-client", "version-manager", "rollout-planner", "federation-core"],
};

const internals = {
  regex: String.raw`^@fedkit/.*/(src|dist)(/|$)|^(\.\./)+((apps|packages)/)?[^./][^/]*/(src|dist)/`,
  message: "Import another package by its name and public entries only.",
};
const onlySiblings = (names) => ({
  regex: `^@fedkit/(?!(${names.join("|")})(/|$))`,
  message: `This package may import only: ${names.join(", ") || "no sibling"}.`,
});
/** Importing a type loads nothing. */
const networkCode = {
  regex: String.raw`^@fedkit/(kube-client|version-manager)$`,
  allowTypeImports: true,
  message: "federation-core must load no network code. Import from a package's ./offline entry.",
};
const uncodedAnnotation = {
  selector:
    ":matches([computed=true] > .property, [computed=true] > .key, [operator=in] > .left)[object.name=annotations][computed=false]",
  message: "Read and write our annotations with the codec in federation-core's api/annotations.ts.",
};
const restrict = (...patterns) => ({ "no-restricted-imports": ["error", { patterns }] });

const noUnusedNames = { "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true }] };
const tests = ["**/testbed/**", "**/*.test.ts", "**/test/**", "**/bench/**"];

export default defineConfig(
  { ignores: ["**/dist/", ".tools/"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node }, rules: { eqeqeq: "error", ...restrict(internals) } },
  { files: ["**/*.ts"], extends: [tseslint.configs.recommended], rules: noUnusedNames },
  {
    files: ["*/*/src/**/*.ts"],
    ignores: tests,
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { project: "tsconfig.json", tsconfigRootDir: import.meta.dirname } },
    rules: {
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      ...noUnusedNames,
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      "@typescript-eslint/switch-exhaustiveness-check": [
        "error",
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  {
    files: ["*/*/src/**/*.ts"],
    ignores: tests,
    rules: { "no-restricted-syntax": ["error", uncodedAnnotation] },
  },
  Object.entries(mayImport).map(([name, siblings]) => ({
    files: [`packages/${name}/src/**/*.ts`],
    ignores: tests,
    rules: restrict(internals, onlySiblings(siblings)),
  })),
  {
    files: ["packages/federation-core/src/**/*.ts"],
    ignores: tests,
    rules: { "@typescript-eslint/no-restricted-imports": ["error", { patterns: [networkCode] }] },
  },
);
