// The entry `./offline`: what works on objects without a cluster. Nothing here may import network code.
export { builtInTypes } from "./objects/built-in-types.js";
export type { CrdVersion, CustomResourceDefinition, JsonSchema } from "./client/crds.js";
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
} from "./errors/errors.js";
export { excessOf } from "./limits/excess.js";
export {
  cloneJson,
  isJsonObject,
  jsonEqual,
  jsonOrText,
  parseJson,
  stringifyJson,
  valueAt,
  type JsonObject,
} from "./json/json.js";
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
} from "./objects/objects.js";
export { compileSelector, formatSelector, type LabelSelector, type Labels } from "./objects/selectors.js";
