import { library, withZod } from "../../tsup.base.js";

/** Each file in `src` is an entry: the main one, and one for each folder. */
export default { ...library, ...withZod, entry: ["src/*.ts"] };
