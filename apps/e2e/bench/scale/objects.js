import { namespace } from "../rig.js";

export const refOf = (index) => ({ namespace, name: `object-${index}` });
export const templateOf = (index, mark) => ({ data: { mark, filler: `${index} `.padEnd(1024, "x") } });
