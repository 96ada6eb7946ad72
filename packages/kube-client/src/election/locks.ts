import { checkArguments } from "@fedkit/wait-utils/arguments";
import { builtInTypes } from "../objects/built-in-types.js";
import { clientFor, type Connectable } from "../client/client.js";
import { isJsonObject, jsonOrText } from "../json/json.js";
import { timestamp, type KubeObject, type ObjectMeta, type ResourceType } from "../objects/objects.js";
import type { CallOptions } from "../client/resource-client.js";

export interface LockRecord {
  /** Empty while nobody holds the lock. */
  holderIdentity: string;
  leaseDurationSeconds: number;
  acquireTime: string;
  renewTime: string;
  transitions: number;
}

export interface LockState {
  /** `undefined` if there is none, or it can't be read. */
  record: LockRecord | undefined;
  /** That of the object that holds the record, if it exists. */
  metadata?: ObjectMeta | undefined;
  /** Fails if the lock has changed since it was read. */
  replace(record: LockRecord, options?: CallOptions): Promise<unknown>;
}

export interface Lock {
  read(options?: CallOptions): Promise<LockState>;
}

interface LockRef {
  namespace: string;
  name: string;
}

interface Format {
  /** The field that counts changes of holder. */
  transitions: string;
  time(iso: string): string;
  decode(object: KubeObject): unknown;
  encode(object: KubeObject, fields: object): KubeObject;
}

function annotated({ metadata, ...rest }: KubeObject, annotations?: Record<string, string>): KubeObject {
  return { ...rest, metadata: { ...metadata, annotations: { ...metadata.annotations, ...annotations } } };
}

function lockIn(
  cluster: Connectable,
  type: ResourceType,
  ref: LockRef,
  annotationsFor: ((holder: string) => Record<string, string>) | undefined,
  format: Format,
): Lock {
  checkArguments({ ref }, { ref: { namespace: "string", name: "string" } });
  const resource = clientFor(cluster).resource(type);
  const text = (value: unknown) => (typeof value === "string" ? value : "");
  return {
    async read(options) {
      const stored = await resource.find(ref, options);
      const fields = stored && format.decode(stored);
      const record = isJsonObject(fields)
        ? {
            holderIdentity: text(fields.holderIdentity),
            leaseDurationSeconds: Number(fields.leaseDurationSeconds) || 0,
            acquireTime: text(fields.acquireTime),
            renewTime: text(fields.renewTime),
            transitions: Number(fields[format.transitions]) || 0,
          }
        : undefined;
      const replace: LockState["replace"] = ({ transitions, acquireTime, renewTime, ...rest }, writing) => {
        const times = { acquireTime: format.time(acquireTime), renewTime: format.time(renewTime) };
        const object = format.encode(
          annotated(stored ?? { metadata: ref }, annotationsFor?.(rest.holderIdentity)),
          {
            ...rest,
            ...times,
            [format.transitions]: transitions,
          },
        );
        return stored ? resource.replace(object, writing) : resource.create(object, writing);
      };
      return { record, metadata: stored?.metadata, replace };
    },
  };
}

/** Each write also sets the annotations that `annotationsFor` gives, so a leader can publish at no extra cost. */
export function leaseLock(
  cluster: Connectable,
  ref: LockRef,
  annotationsFor?: (holder: string) => Record<string, string>,
): Lock {
  return lockIn(cluster, builtInTypes.leases, ref, annotationsFor, {
    transitions: "leaseTransitions",
    // A Lease takes exactly six fractional digits.
    time: (iso) => new Date(iso).toISOString().replace("Z", "000Z"),
    decode: ({ spec }) => spec,
    encode: (object, spec) => ({ ...object, spec }),
  });
}

const leaderAnnotation = "control-plane.alpha.kubernetes.io/leader";

/** The lock that Go controllers kept in an annotation before there were Leases. `annotationsFor` is as for `leaseLock`. */
export function annotationLock(
  cluster: Connectable,
  ref: LockRef,
  plural: "configmaps" | "endpoints" = "configmaps",
  annotationsFor?: (holder: string) => Record<string, string>,
): Lock {
  const type = plural === "configmaps" ? builtInTypes.configMaps : builtInTypes.endpoints;
  return lockIn(cluster, type, ref, annotationsFor, {
    transitions: "leaderTransitions",
    time: (iso) => timestamp(Date.parse(iso)),
    decode: ({ metadata }) => jsonOrText(metadata.annotations?.[leaderAnnotation] ?? ""),
    encode: (object, fields) => annotated(object, { [leaderAnnotation]: JSON.stringify(fields) }),
  });
}
