// A misspelt cluster name matches nothing, so the cluster that was meant would get the template's placeholder.
import { valueAt, type KubeObject } from "@fedkit/kube-client/offline";
import { itemsAt } from "../../api/fields.js";
import { compareText, firstOfEach } from "../../api/lists.js";
import { describeObject } from "../../api/metadata.js";
import type { Policy } from "../../api/resources/policy.js";
import { editDistance } from "./edit-distance.js";

interface ClusterMention {
  name: string;
  /** Begins a sentence. */
  place: () => string;
  /** What to do if the cluster is yet to join. */
  remedy: string;
}

const textsIn = (values: readonly unknown[]) =>
  values.filter((value) => typeof value === "string" && value !== "") as string[];

const overriddenIn = ({ spec }: KubeObject) =>
  textsIn(
    [...itemsAt(spec, "overrides"), ...itemsAt(spec, "overrideRules")].map(({ clusterName }) => clusterName),
  );

/** The clusters that a federated object or a preference names. */
function clustersNamedIn(object: KubeObject): string[] {
  return [
    ...overriddenIn(object),
    ...textsIn(itemsAt(object.spec, "placement", "clusters").map(({ name }) => name)),
    ...Object.keys(valueAt(object.spec, "clusters") ?? {}),
  ];
}

function mentionsIn({ rules, placeOf = (index) => `Rule ${index + 1}` }: Policy) {
  return rules.flatMap(({ overrides = [], placement, replicas }, index) =>
    [
      ...overrides.map(({ clusterName: name, optional }, at) => ({
        name,
        optional,
        keys: ["overrides", at, "clusterName"],
      })),
      ...(placement?.clusters ?? []).map((entry, at) => ({ ...entry, keys: ["placement", "clusters", at] })),
      ...Object.entries(replicas?.clusters ?? {})
        .filter(([name]) => name !== "*")
        .map(([name, { optional }]) => ({ name, optional, keys: ["replicas", "clusters", name] })),
    ].flatMap(({ name, optional, keys }) =>
      name ? { name, optional, place: () => placeOf(index, ...keys) } : [],
    ),
  );
}

/**
 * The names in a policy, and in the overrides of the `next` objects, that must be a cluster's. A name that a `stored`
 * object has is not among them, so that unjoining a cluster stops no release.
 */
export function newClusterMentions(
  policy: Policy | undefined,
  edits: readonly { stored?: KubeObject | undefined; next?: KubeObject | undefined }[],
): ClusterMention[] {
  const inPolicy = policy ? mentionsIn(policy) : [];
  const byHand = edits.flatMap(({ next }) =>
    next
      ? overriddenIn(next).map((name) => ({ name, place: () => `An override of ${describeObject(next)}` }))
      : [],
  );
  const earlier = new Set(edits.flatMap(({ stored }) => (stored ? clustersNamedIn(stored) : [])));
  return [
    ...inPolicy
      .filter(({ optional }) => !optional)
      .map(({ name, place }) => ({ name, place, remedy: 'add "optional: true" beside its name' })),
    ...firstOfEach(byHand, ({ name }) => name)
      .filter(({ name }) => !inPolicy.some((each) => each.name === name))
      .map((mention) => ({ ...mention, remedy: "join it first, or store the object with kubectl" })),
  ].filter(({ name }) => !earlier.has(name));
}

/** A problem for each mention that is none of `known`. `lack` says so, as in "no joined cluster has that name". */
export function unknownClusters(
  mentions: readonly ClusterMention[],
  known: readonly string[],
  lack: string,
): string[] {
  return mentions
    .filter(({ name }) => !known.includes(name))
    .map(({ name, place, remedy }) => {
      const [nearest] = known.toSorted(
        (a, b) => editDistance(name, a) - editDistance(name, b) || compareText(a, b),
      );
      const hint = nearest ? ` The nearest name is "${nearest}".` : "";
      return `${place()} names the cluster ${JSON.stringify(name)}, but ${lack}.${hint} If the cluster is yet to come, ${remedy}.`;
    });
}
