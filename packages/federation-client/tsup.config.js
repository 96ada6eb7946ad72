import { library } from "../../tsup.base.js";

export default {
  ...library,
  entry: {
    index: "src/index.ts",
    plan: "src/plan.ts",
    admin: "src/admin.ts",
    internal: "src/internal.ts",
  },
};
