// The parts of zod that federation-client uses. They are in this package's build, so a program loads them only once.
export { array, boolean, enum, number, object, record, strictObject, string, unknown } from "zod";
export type { infer, ZodType } from "zod";
