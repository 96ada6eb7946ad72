// Most programs never meet a rule, so the libraries start on first use. The build bundles what `require` names.
/* eslint-disable @typescript-eslint/no-require-imports */
import type * as Cel from "@marcbachmann/cel-js";
import type * as Re2 from "re2js";

export const loadCel = () => require("@marcbachmann/cel-js") as typeof Cel;
export const loadRe2 = () => require("re2js") as typeof Re2;
