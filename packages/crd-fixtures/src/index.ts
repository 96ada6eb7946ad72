export {
  crdNamed,
  curletCrd,
  multiVersionNoxuCrd,
  noxu2Crd,
  noxuCrd,
  randomCrd,
  typeOf,
  withScale,
  type CrdScope,
  type ScalePaths,
} from "./definitions.js";
export { curletInstance, instanceOf, noxu2Instance, noxuInstance } from "./instances.js";
export { createCrd, deleteCrd, type CreateOptions, type WaitLimits } from "./lifecycle.js";
export { scaleClient, type Scale, type ScaleClient } from "./scale.js";
