/** `npm run lint` fails on any import cycle. Type-only imports count, since `transform` is off. */
export default {
  files: ["{apps,packages}/*/{src,test,testbed,bench,packaging}/**/*.{ts,js}", "scripts/*.js"],
  transform: false,
  exitCode: "circular:1",
  tree: false,
  warning: false,
  progress: false,
};
