import { readdirSync } from "node:fs";
import { library } from "../../tsup.base.js";

/** Each file in `src` is an entry: the main one, and one for each folder. */
export default {
  ...library,
  entry: readdirSync("src").flatMap((file) => (file.endsWith(".ts") ? `src/${file}` : [])),
};
