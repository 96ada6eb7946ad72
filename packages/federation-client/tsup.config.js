import { library } from "../../tsup.base.js";

export default {
  ...library,
  entry: {
    index: "src/index.ts",
    plan: "src/plan/index.ts",
    admin: "src/admin/index.ts",
    internal: "src/internal.ts",
  },
};
