import { library } from "../../tsup.base.js";

export default { ...library, entry: { index: "src/index.ts", offline: "src/offline.ts" } };
