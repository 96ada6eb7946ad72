import { teamOf, type FederatedObject } from "@fedkit/federation-core/api";
import type { FleetView } from "@fedkit/federation-core/view";
import { InputError, compileSelector, type LabelSelector } from "@fedkit/kube-client";
import { orInputError } from "../runtime/errors.js";
import { KeyIndex } from "../runtime/key-index.js";
import type { Cluster, ClusterChange } from "./member-list.js";

/** What an object's placement and overrides depend on. */
interface Dependencies {
  namespace: string | undefined;
  clusterNames: string[];
  selectors: LabelSelector[];
}

export function dependenciesOf(view: FleetView, object: FederatedObject): Dependencies {
  const { placement, overrides = [], overrideRules = [] } = object.spec;
  const named = [...overrides, ...overrideRules].flatMap(({ clusterName }) => clusterName ?? []);
  // A list of clusters hides the selector from propagation, but not from the scheduler.
  const selecting = [
    placement,
    view.namespace(object.metadata.namespace ?? "")?.spec.placement,
    teamOf(object, view.settings.teams)?.placement,
    ...overrideRules,
  ];
  return {
    namespace: object.metadata.namespace,
    clusterNames: [...new Set([...(placement?.clusters ?? []).map(({ name }) => name), ...named])],
    selectors: selecting.flatMap((each) => each?.clusterSelector ?? []),
  };
}

/** Which keys a change to a cluster or a namespace concerns. Objects share few selectors, so each is tried once. */
export class PlacementIndex {
  readonly #byNamespace = new KeyIndex();
  readonly #byClusterName = new KeyIndex();
  readonly #bySelector = new KeyIndex();

  set(key: string, dependencies: Dependencies | undefined): void {
    const { namespace, clusterNames = [], selectors = [] } = dependencies ?? {};
    this.#byNamespace.set(key, namespace ? [namespace] : []);
    this.#byClusterName.set(key, clusterNames);
    this.#bySelector.set(
      key,
      selectors.map((selector) => JSON.stringify(selector)),
    );
  }

  inNamespace(namespace: string): Iterable<string> {
    return this.#byNamespace.keys(namespace);
  }

  /** The keys that name a cluster which has joined or left, and those with a selector whose answer has changed. */
  *concernedBy({ name, before, after }: ClusterChange): Iterable<string> {
    if (!before || !after) yield* this.#byClusterName.keys(name);
    else if (JSON.stringify(before.labels) === JSON.stringify(after.labels)) return;
    for (const text of this.#bySelector.tags()) {
      const selects = matcherOf(text);
      if (selects(before) !== selects(after)) yield* this.#bySelector.keys(text);
    }
  }
}

/** An invalid selector fails alike whatever the labels are. */
function matcherOf(text: string): (cluster: Cluster | undefined) => boolean {
  const matches = orInputError(() => compileSelector(JSON.parse(text) as LabelSelector));
  return (cluster) => cluster !== undefined && (matches instanceof InputError || matches(cluster.labels));
}
