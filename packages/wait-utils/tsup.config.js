import { library } from "../../tsup.base.js";

export default { ...library, entry: { index: "src/index.ts", arguments: "src/arguments.ts" } };
