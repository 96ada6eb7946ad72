/** `npm run lint` fails on any import cycle. Type-only imports count, since `transform` is off. */
export default {
  files: ["{apps,packages}/*/{src,test,testbed,bench,packaging}/**/*.{ts,js}", "scripts/*.js"],
  transform: false,
  exitCode: "circular:1",
  tree: false,
  warning: false,
  progress: false,
  // Imports that close a cycle which is yet to be broken, each as importer:imported. Add none.
  skipImports: [
    "apps/controller/src/sync/.*:apps/controller/src/sync/type-sync.ts",
    "packages/kube-client/src/(kubeconfig-credentials|exec-plugin).ts:packages/kube-client/src/access.ts",
    "packages/kube-client/src/(resource-client|listing).ts:packages/kube-client/src/client.ts",
  ],
};
