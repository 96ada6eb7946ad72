/** `npm run lint` fails on a file, an export or a dependency that nothing uses. */
export default {
  workspaces: {
    // scripts/run.js starts these programs.
    ".": { entry: ["scripts/*.js", "dpdm.config.ts"], ignoreDependencies: ["dpdm", "prettier", "turbo"] },
    // The reference of the commands is generated from this file.
    "apps/controller": { entry: ["src/cli/program.ts"] },
    "apps/e2e": {
      entry: ["bench/**/*.js", "testbed/*.js"],
      // The tests run these as programs.
      ignoreDependencies: ["@arethetypeswrong/cli", "@fedkit/controller", "publint"],
    },
    // Its declarations name zod's types, although its code takes zod from federation-core.
    "packages/federation-client": { ignoreDependencies: ["zod"] },
    "packages/{kube-client,replica-planner}": { entry: ["bench/*.js"] },
  },
};
