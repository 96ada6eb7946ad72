import { excessOf, jsonEqual, type KubeObject } from "@fedkit/kube-client";
import type { Hashes } from "@fedkit/version-manager";
import type { FederatedType } from "../api/federated-type.js";
import type { FederatedObject } from "../api/federated.js";
import { annotations, finalizers } from "../api/names.js";
import type { Settings } from "../api/settings.js";
import { planCopy, planRemoval, type CopyInput, type Step } from "./decide.js";
import { hostMarkOf, type JoinedCluster } from "./holders.js";
import { planIntent, type Intent } from "./intent.js";
import { renderHashes } from "./render-inputs.js";
import { Renderings, type Rendering } from "./renderings.js";

/** The part of a federated object that copies are rendered from. Placement is no part of it. */
export type Content = Omit<FederatedObject["spec"], "placement">;

/** Why there is no FederatedNamespace. Only one that was seen to be "deleted" costs its objects their copies. */
export type NamespaceAbsence = "deleted" | "missing" | "noCrd";

export interface DesiredStateInput {
  type: FederatedType;
  object: FederatedObject;
  /** Every joined cluster, ready or not. */
  clusters: readonly JoinedCluster[];
  /** The clusters that may hold a copy now. No other is ever asked to remove one. */
  holders: readonly string[];
  /** The FederatedNamespace of the object's namespace. Default "missing". */
  namespace?: FederatedObject | NamespaceAbsence | undefined;
  /** What one cluster's copy is rendered from. Default: the object's own spec. */
  contentOf?: ((cluster: string) => Content) | undefined;
  settings: Pick<Settings, "scope" | "propagation" | "adoptResources" | "templateAnnotations">;
  systemNamespace: string;
  /** Whether the type's own CRD is being deleted, and takes the object along. */
  isCrdDeleted?: boolean | undefined;
}

/** What one cluster should hold of an object. */
export type DesiredCopy =
  | { readonly goal: "present"; readonly rendering: Rendering }
  | {
      readonly goal: "absent";
      /** The copy stays, and loses the managed label. */
      readonly orphan: boolean;
      readonly options: Extract<Intent, { goal: "delete" }>["options"];
      readonly hostMark: string | undefined;
    }
  /** Whatever is there. */
  | { readonly goal: "untouched" };

export interface DesiredState {
  /** Why, for the object as a whole. */
  readonly intent: Intent;
  /** For the selected clusters and the holders, in the order of `clusters`. Every other cluster is untouched. */
  readonly copies: ReadonlyMap<string, DesiredCopy>;
  /** For the version record. Absent unless the intent is to propagate. */
  readonly hashes: Hashes | undefined;
}

/** What each cluster should hold of one object, and why. The controller and `plan` both act on this alone. */
export function planDesiredState(input: DesiredStateInput): DesiredState {
  const { type, object, clusters, settings, contentOf = () => object.spec } = input;
  const intent = intentOf(input);
  const selected = new Set(intent.goal === "propagate" ? intent.selected : []);
  const holders = new Set(intent.goal === "ignore" ? [] : input.holders);
  const source = { type, object, templateAnnotations: settings.templateAnnotations };
  const hashes = intent.goal === "propagate" ? renderHashes(source, clusters) : undefined;
  const renderings = new Renderings({ adoptResources: settings.adoptResources, ...source }, hashes);
  const present = new Map<Rendering, DesiredCopy>();

  function copyIn(cluster: JoinedCluster): DesiredCopy {
    if (intent.goal === "hold") return { goal: "untouched" };
    if (!selected.has(cluster.name)) {
      const options = intent.goal === "delete" ? intent.options : {};
      return { goal: "absent", orphan: intent.goal === "orphan", options, hostMark: hostMarkOf(cluster) };
    }
    const rendering = renderings.of(contentOf(cluster.name), cluster);
    const copy = present.get(rendering) ?? { goal: "present", rendering };
    present.set(rendering, copy);
    return copy;
  }

  const copies = new Map<string, DesiredCopy>();
  for (const cluster of clusters)
    if (selected.has(cluster.name) || holders.has(cluster.name)) copies.set(cluster.name, copyIn(cluster));
  return { intent, copies, hashes };
}

const hold = (reason: string, message: string): Intent => ({ goal: "hold", problem: { reason, message } });

function intentOf(input: DesiredStateInput): Intent {
  const { type, object, clusters, settings, systemNamespace, namespace = "missing" } = input;
  const { scope, templateAnnotations } = settings;
  if (!settings.propagation)
    return hold("PropagationDisabled", "The feature gate PushReconciler is off, so no member is changed");

  const found = typeof namespace === "object" ? namespace : undefined;
  const plan = () =>
    planIntent({ type, object, clusters, namespace: found, scope, systemNamespace, templateAnnotations });
  if (object.metadata.deletionTimestamp) {
    // Nobody means the deletion of a CRD as "delete every workload".
    const cascades = object.metadata.finalizers?.includes(finalizers.sync) && !input.isCrdDeleted;
    return cascades ? plan() : { goal: "ignore", warnings: [] };
  }

  const excess = excessOf(object);
  if (excess) return hold("TooLarge", excess);
  if (!type.target.namespaced) return plan();
  const namespaceExcess = found && excessOf(found);
  if (namespaceExcess) return hold("ComputePlacementFailed", `In the FederatedNamespace: ${namespaceExcess}`);
  if (namespace === "noCrd")
    return hold(
      "ComputePlacementFailed",
      "The FederatedNamespace CRD is missing, so copies are left as they are",
    );

  const intent = plan();
  // It may be on its way, as when a backup is being restored.
  if (namespace === "missing" && input.holders.length > 0 && intent.goal === "propagate" && intent.problem)
    return hold(intent.problem.reason, `${intent.problem.message}, so copies are left as they are`);
  return intent;
}

/** Whether a member that has met one of the two has met the other. */
export function isSameGoal(one: DesiredCopy | undefined, other: DesiredCopy): boolean {
  if (one?.goal !== "present" || other.goal !== "present") return jsonEqual(one, other);
  const [before, after] = [one.rendering, other.rendering];
  const mayRecreate = ({ input }: Rendering) => input.object.metadata.annotations?.[annotations.recreate];
  return (
    before.version === after.version &&
    before.input.adoptResources === after.input.adoptResources &&
    mayRecreate(before) === mayRecreate(after)
  );
}

/** What is known of one member. */
export interface Observation extends Pick<CopyInput, "recorded" | "run" | "isHostNamespace"> {
  copy: KubeObject | undefined;
}

/** The one thing to do next in a member, so that it holds what is desired. */
export function planStep(desired: DesiredCopy, observed: Observation): Step {
  const { copy, isHostNamespace } = observed;
  if (desired.goal === "untouched") return { action: "none" };
  if (desired.goal === "absent")
    return planRemoval({ copy, isHostNamespace, orphan: desired.orphan, hostMark: desired.hostMark });
  const excess = copy && excessOf(copy);
  if (excess) return { action: "wait", status: "RetrievalFailed", message: excess };
  return planCopy(desired.rendering.inputFor(observed));
}
