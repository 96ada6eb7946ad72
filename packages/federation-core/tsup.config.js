import { library } from "../../tsup.base.js";

export default {
  ...library,
  // Each file in `src` is an entry: the main one, one for each folder, and `zod`.
  entry: ["src/*.ts"],
  // zod's own entry loads a hundred files, most of them translations, which takes longer than all of fedkit's code. So
  // the parts that are used go into the build. It stays a dependency, since the declarations name its types.
  // The CEL libraries go in too, so that they can start on first use and still be there at once.
  noExternal: ["zod", "@marcbachmann/cel-js", "re2js"],
};
