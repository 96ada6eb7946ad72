// What a revision keeps of one object, and how that is joined again with what applies at once.
import { isJsonObject, keyOf, valueAt, type JsonObject } from "@fedkit/kube-client/offline";
import { hashJson } from "@fedkit/version-manager/offline";
import { formatAnnotations, hasAnnotation, type AnnotationValues } from "../../api/annotations.js";
import { asCount, valueAtPointer } from "../../api/fields.js";
import { compareText, pickKeys } from "../../api/lists.js";
import { describeObject } from "../../api/metadata.js";
import { annotations } from "../../api/names.js";
import type { FederatedObject, Override } from "../../api/resources/federated.js";
import type { FederatedType } from "../../api/resources/federated-type.js";
import { locateCopies } from "../../render/copy-name.js";
import { applyOverrides } from "../../render/patch.js";
import type { Content } from "../../render/renderings.js";
import type { Values } from "../../render/variables.js";
import { stepOf } from "./order.js";
import type { PinnedPlacement } from "./placement.js";

/** By cluster. */
export type ClusterValues = Readonly<Record<string, Values>>;

/** One object in a revision. */
export interface Entry {
  /** From `entryIdOf`. */
  id: string;
  /** The copies' group, kind and place. */
  group: string;
  kind: string;
  namespace?: string | undefined;
  name: string;
  content: Content;
  /** Of `content`. */
  digest: string;
  step: number;
  /** For a hook, by digest, the earlier contents that some cluster's copy was made from. They serve to repair it. */
  earlier?: Readonly<Record<string, Content>> | undefined;
  /** Where its type keeps its replicas. */
  replicasPath: string;
  isScheduled: boolean;
  /** Absent in format 2, where the object's own placement applied at once. */
  placement?: PinnedPlacement | undefined;
  /** Whether it had copies before it was in the app. Going back never removes those. */
  cameWithCopies?: true | undefined;
  /** For a hook in a baseline: it belongs to a later release, so going back does not run it. */
  isUntried?: true | undefined;
  /** Only in format 2, which knew such copies by their being older than this. */
  addedAt?: string | undefined;
  /** The revision that last rolled its pods, for a restart or a change to their configuration. */
  restartedFor?: number | undefined;
  /** The clusters for which that is another revision, or 0 for none. */
  restartedIn?: { cluster: string; revision: number }[] | undefined;
  /** Whether those marks withstand overrides. That begins with a restart, since it may roll the pods by itself. */
  hasFirmMark?: true | undefined;
  /** Its revision's values, if it has variables. They are stored in the app's record. */
  values?: ClusterValues | undefined;
}

/** The annotations that change how a copy is rendered. */
const renderingKeys: string[] = [
  annotations.updateStrategy,
  annotations.templateAnnotations,
  annotations.createOnly,
  annotations.alsoHook,
];

export const entryIdOf = (typeName: string, key: string) => `${typeName} ${key}`;
/** The type's name and the federated object's key. */
export const partsOfId = (id: string) => id.split(" ") as [string, string];
export const describeEntry = (entry: Pick<Entry, "kind" | "namespace" | "name">) =>
  describeObject({ kind: entry.kind, metadata: entry });

/** In one order and with nothing empty, so that the scheduler's writes leave it as it is. */
function authoredOverrides({ spec }: FederatedObject, splitPath: string | undefined): Override[] {
  return (spec.overrides ?? [])
    .map(({ clusterName = "", clusterOverrides = [] }) => ({
      clusterName,
      clusterOverrides: clusterOverrides.filter(({ path }) => path !== splitPath),
    }))
    .filter(({ clusterOverrides }) => clusterOverrides.length > 0)
    .sort((a, b) => compareText(a.clusterName, b.clusterName));
}

export function entryOf(
  type: FederatedType,
  object: FederatedObject,
  replicasPath = "/spec/replicas",
): Entry {
  const { template, variants, overrideRules = [], retainReplicas, secretRef } = object.spec;
  const isScheduled = hasAnnotation(object, "split");
  const overrides = authoredOverrides(object, isScheduled ? replicasPath : undefined);
  const content = {
    ...(template && { template }),
    ...(variants && { variants }),
    ...(overrides.length > 0 && { overrides }),
    ...(overrideRules.length > 0 && { overrideRules }),
    ...(retainReplicas && { retainReplicas }),
    ...(secretRef && { secretRef }),
    annotations: pickKeys(object.metadata.annotations, (key) => renderingKeys.includes(key)),
  };
  const { group, kind } = type.target;
  return {
    id: entryIdOf(type.name, keyOf({ name: "", ...object.metadata })),
    group,
    kind,
    ...locateCopies(type, object),
    content,
    digest: hashJson(content),
    step: stepOf(type.target, content),
    replicasPath,
    isScheduled,
  };
}

/** Each patch takes the place that it has in the object, since the order is part of a rendering's digest. */
function withSplit({ content, replicasPath }: Entry, { spec }: FederatedObject): Content {
  const overrides = new Map(
    content.overrides?.map((entry) => [entry.clusterName, entry.clusterOverrides ?? []]),
  );
  for (const { clusterName, clusterOverrides = [] } of spec.overrides ?? []) {
    const index = clusterOverrides.findIndex(({ path }) => path === replicasPath);
    const others = overrides.get(clusterName)?.filter(({ path }) => path !== replicasPath) ?? [];
    const patch = clusterOverrides[index];
    if (patch) overrides.set(clusterName, others.toSpliced(index, 0, patch));
  }
  // A scheduled template asks for no replicas. When its preference goes, the old one must not run none.
  const value = asCount(valueAtPointer(spec.template, replicasPath));
  const isIdle = valueAtPointer(content.template, replicasPath) === 0;
  return {
    ...content,
    ...(isIdle &&
      value && { template: applyOverrides(content.template ?? {}, [{ path: replicasPath, value }]) }),
    overrides: [...overrides].map(([clusterName, clusterOverrides]) => ({ clusterName, clusterOverrides })),
  };
}

/** What an entry's copies are rendered from today: its own content, with the object's split and settings. */
export function contentFor(entry: Entry, object: FederatedObject): Content {
  const content =
    entry.isScheduled || hasAnnotation(object, "split") ? withSplit(entry, object) : entry.content;
  const settings = pickKeys(object.metadata.annotations, (key) => !renderingKeys.includes(key));
  return { ...content, annotations: { ...settings, ...entry.content.annotations } };
}

/** A template that has no pod template stays as it is. */
export function withPodAnnotations(
  template: JsonObject | undefined,
  values: AnnotationValues,
): JsonObject | undefined {
  const [spec, pod] = [valueAt(template, "spec"), valueAt(template, "spec", "template")];
  if (!isJsonObject(spec) || !isJsonObject(pod)) return template;
  const metadata = isJsonObject(pod.metadata) ? pod.metadata : {};
  const marks = {
    ...(isJsonObject(metadata.annotations) && metadata.annotations),
    ...formatAnnotations(values),
  };
  return {
    ...template,
    spec: { ...spec, template: { ...pod, metadata: { ...metadata, annotations: marks } } },
  };
}
