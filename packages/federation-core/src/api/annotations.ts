// The one codec for the annotations in `annotations`. Their text is stored, so a change here needs a migration.
import { InputError, type ObjectMeta } from "@fedkit/kube-client/offline";
import { checkArguments } from "@fedkit/wait-utils/arguments";
import * as z from "zod";
import { annotations } from "./names.js";
import {
  divisionSchema,
  heartbeatSchema,
  jobRunSchema,
  selectionSchema,
  splitSchema,
} from "./stored-state.js";

interface Codec<Value> {
  /** Takes `undefined` for an annotation that is missing. */
  parse(text: string | undefined): Value;
  /** `undefined` leaves the annotation out. */
  format(value: NonNullable<Value>): string | undefined;
}

const codec = <Value>(parse: Codec<Value>["parse"], format: Codec<Value>["format"] = String) => ({
  parse,
  format,
});

const text = codec((text) => text);
const listOf = (read: (item: string) => string) =>
  codec(
    (text = ""): readonly string[] => text.split(",").map(read).filter(Boolean),
    (value) => {
      checkArguments({ value }, { value: ["string"] });
      return value.join(",") || undefined;
    },
  );
const list = listOf((item) => item);
/** For a list that people type. */
const words = listOf((item) => item.trim());

const flag = (isSet: (text: string | undefined) => boolean) =>
  codec(isSet, (value) => {
    checkArguments({ value }, { value: "boolean" });
    return value ? "true" : undefined;
  });
const ifTrue = flag((text) => text === "true");
const ifPresent = flag((text) => text !== undefined);
/** A misspelt value counts as set, since whoever wrote it is about to change a member by hand. */
const unlessFalse = flag((text = "false") => text !== "false");
const trueOrFalse = codec((text) => (text === undefined ? undefined : text === "true"));

/** What does not fit the schema counts as missing. */
function json<Value extends object>(schema: z.ZodType<Value>): Codec<Value | undefined> {
  return {
    parse(text) {
      try {
        return text === undefined ? undefined : schema.parse(JSON.parse(text));
      } catch {
        return undefined;
      }
    },
    format: (value) => (JSON.stringify(value) === "{}" ? undefined : JSON.stringify(value)),
  };
}

const dnsNames = listOf((name) => name.trim().toLowerCase().replace(/\.$/, ""));

function secondsIn(text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (/^\d{1,9}$/.test(text.trim())) return Number(text);
  throw new InputError(`${annotations.dnsTtl} must be a number of seconds`);
}

const codecs = {
  adopt: words,
  agentName: text,
  alsoHook: json(z.object({ events: z.array(z.string()), weight: z.number() })),
  appliedTotal: text,
  applying: ifPresent,
  appNamespace: text,
  approved: words,
  approvedRemovals: list,
  appSuspended: ifPresent,
  autoscaled: text,
  bounds: json(divisionSchema),
  check: json(
    z.object({ id: z.string().max(64), check: z.string().optional(), cluster: z.string().optional() }),
  ),
  clusterName: text,
  createdByJoin: ifTrue,
  createOnly: ifTrue,
  deleteOptions: text,
  /** `undefined` if no record is wanted. */
  dns: codec((text = "") => (/^\s*(false)?\s*$/i.test(text) ? undefined : dnsNames.parse(text))),
  /** Reading it throws an `InputError` for anything but a number. */
  dnsTtl: codec(secondsIn),
  drained: unlessFalse,
  formerMarks: json(z.record(z.string(), z.string().optional())),
  hadPolicy: trueOrFalse,
  heartbeat: json(heartbeatSchema),
  heldRemovals: list,
  holders: list,
  holdersJoined: text,
  host: text,
  hostCopy: ifTrue,
  hostId: text,
  input: text,
  invitation: text,
  lastApp: text,
  madeBy: codec(
    (text = "") => {
      const [set, object] = text.split(" ");
      return set && object ? { set, object } : undefined;
    },
    ({ set, object }) => `${set} ${object}`,
  ),
  memberId: text,
  needsPolicy: ifPresent,
  notCarried: text,
  notOwnedBy: list,
  origin: codec((text) => (text === undefined || text === "Created" ? text : ("Adopted" as const))),
  orphan: ifTrue,
  ownedAnnotations: list,
  ownedKeys: json(z.record(z.string(), z.array(z.string()))),
  ownedLabels: list,
  ownedPullSecrets: list,
  paused: unlessFalse,
  rebalance: text,
  recreate: trueOrFalse,
  replacedBy: text,
  restart: text,
  restartedFor: text,
  retry: words,
  runFor: text,
  runs: json(z.record(z.string(), jobRunSchema)),
  selectedBy: json(selectionSchema),
  signatures: codec(
    (text = ""): readonly string[] => text.split("\n").filter(Boolean),
    (lines) => lines.join("\n") || undefined,
  ),
  source: text,
  sourceProblem: text,
  split: json(splitSchema),
  suspended: unlessFalse,
  team: ifPresent,
  templateAnnotations: text,
  tlsServerName: text,
  undo: words,
  uninstall: json(z.object({ id: z.string(), phase: z.enum(["pre-delete", "delete", "post-delete"]) })),
  updateStrategy: text,
} satisfies Record<keyof typeof annotations, Codec<unknown>>;

type Name = keyof typeof codecs;
type ValueOf<N extends Name> = ReturnType<(typeof codecs)[N]["parse"]>;
export type Annotated = { metadata?: ObjectMeta | undefined } | undefined;

/** By name. `undefined`, like an empty list or a flag that is not set, stands for no annotation. */
export type AnnotationValues = { [N in Name]?: ValueOf<N> | undefined };

function codecFor(name: Name): Codec<unknown> {
  if (Object.hasOwn(codecs, name)) return codecs[name];
  throw new TypeError(`No annotation is named "${name}". The names are ${Object.keys(codecs).join(", ")}.`);
}

export function annotationOf<N extends Name>(object: Annotated, name: N): ValueOf<N> {
  return codecFor(name).parse(object?.metadata?.annotations?.[annotations[name]]) as ValueOf<N>;
}

/** Whether it is there, even if it can't be read. */
export function hasAnnotation(object: Annotated, name: Name): boolean {
  return object?.metadata?.annotations?.[annotations[name]] !== undefined;
}

export const haveSameAnnotation = (one: Annotated, other: Annotated, name: Name): boolean =>
  one?.metadata?.annotations?.[annotations[name]] === other?.metadata?.annotations?.[annotations[name]];

/** The `metadata.annotations` of a merge patch that sets the values. Given the object, it has only what differs. */
export function annotationPatch(values: AnnotationValues, object?: Annotated): Record<string, string | null> {
  const patch: Record<string, string | null> = {};
  for (const [name, value] of Object.entries(values) as [Name, AnnotationValues[Name]][]) {
    const named = codecFor(name);
    const text = value === undefined ? undefined : named.format(value);
    if (!object || text !== object.metadata?.annotations?.[annotations[name]])
      patch[annotations[name]] = text ?? null;
  }
  return patch;
}

/** The annotations of a new object. */
export function formatAnnotations(values: AnnotationValues): Record<string, string> {
  return annotationPatch(values, {}) as Record<string, string>;
}

/** If nothing changes, it is the same object. */
export function withAnnotations<T extends { metadata: ObjectMeta }>(object: T, values: AnnotationValues): T {
  return withRawAnnotations(object, annotationPatch(values));
}

/** As `withAnnotations`, for other projects' keys. `null` removes one. */
export function withRawAnnotations<T extends { metadata: ObjectMeta }>(
  object: T,
  patch: Record<string, string | null>,
): T {
  const { metadata } = object;
  if (Object.entries(patch).every(([key, text]) => (metadata.annotations?.[key] ?? null) === text))
    return object;
  const kept = Object.entries({ ...metadata.annotations, ...patch }).filter(([, text]) => text !== null);
  return { ...object, metadata: { ...metadata, annotations: Object.fromEntries(kept) } };
}
