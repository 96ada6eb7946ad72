import { library, withZod } from "../../tsup.base.js";

export default {
  ...library,
  ...withZod,
  entry: {
    index: "src/index.ts",
    plan: "src/plan.ts",
    admin: "src/admin.ts",
    internal: "src/internal.ts",
  },
};
