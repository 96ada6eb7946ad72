// The entry `./offline`: what works on objects without a cluster. Nothing here may import network code.
export { builtInTypes } from "./built-in-types.js";
export type { CrdVersion, CustomResourceDefinition, JsonSchema } from "./crds.js";
export {
  ApiError,
  ConnectionError,
  CredentialsError,
  InputError,
  KubeError,
  LimitError,
  isAlreadyExists,
  isConflict,
  isNotFound,
  messageOf,
  unlessNotFound,
} from "./errors.js";
export { excessOf } from "./excess.js";
export {
  cloneJson,
  isJsonObject,
  jsonEqual,
  parseJson,
  stringifyJson,
  valueAt,
  type JsonObject,
} from "./json.js";
export {
  apiVersionOf,
  keyOf,
  parseApiVersion,
  refOf,
  timestamp,
  type KubeObject,
  type ObjectLike,
  type ObjectMeta,
  type ObjectRef,
  type OwnerReference,
  type ResourceType,
  type Stored,
} from "./objects.js";
export { compileSelector, formatSelector, type LabelSelector, type Labels } from "./selectors.js";
