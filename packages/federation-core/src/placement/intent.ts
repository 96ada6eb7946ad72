import type { DeleteOptions } from "@fedkit/kube-client";
import { InputError, messageOf } from "@fedkit/kube-client/offline";
import { annotationOf } from "../api/annotations.js";
import { orError } from "../api/expected-errors.js";
import { asProblems, type Problem } from "../api/problem.js";
import type { FederatedObject } from "../api/resources/federated.js";
import { isNamespaceType } from "../api/resources/federated-type.js";
import type { ClusterLabels } from "../api/resources/joined-cluster.js";
import type { Team } from "../api/resources/team.js";
import type { Scope } from "../api/schema.js";
import { deleteOptionsIn } from "../api/stored-state.js";
import { sendsAnnotations, templateHas, type RenderSource } from "../render/render-inputs.js";
import { selectClusters } from "./placement.js";
import { clustersAllowedFor } from "./teams.js";

/** What should become of a federated object's copies. */
export type Intent =
  /** A copy in each selected cluster, and in no other. */
  | { goal: "propagate"; selected: string[]; problem?: Problem; warnings: Problem[] }
  | {
      goal: "delete";
      options: Pick<DeleteOptions, "gracePeriodSeconds" | "propagationPolicy" | "preconditions">;
    }
  /** Copies stay, and lose the managed label. */
  | { goal: "orphan" }
  /** What is wanted can't be known, so no copy is touched. */
  | { goal: "blocked"; problem: Problem }
  /** The object has no copies, finalizer or status. */
  | { goal: "ignore"; warnings: Problem[] };

export interface IntentInput extends RenderSource {
  /** Every registered cluster, ready or not. */
  clusters: readonly ClusterLabels[];
  /** The FederatedNamespace of the object's namespace. Leave it out only if it is known not to exist. */
  namespace?: FederatedObject | undefined;
  scope: Scope;
  systemNamespace: string;
  teams?: readonly Team[] | undefined;
}

/** These Namespaces are never copied or deleted, though their FederatedNamespaces place what is in them. */
export function isReservedNamespace(name: string, systemNamespace: string): boolean {
  return ["default", "kube-system", "kube-public", systemNamespace].includes(name);
}

export function planIntent(input: IntentInput): Intent {
  const { name = "", namespace, deletionTimestamp } = input.object.metadata;
  if (isNamespaceType(input.type)) {
    const message = `A FederatedNamespace must have the name of its namespace, "${namespace ?? ""}"`;
    if (name !== namespace) return { goal: "ignore", warnings: [{ reason: "InvalidName", message }] };
    if (isReservedNamespace(name, input.systemNamespace)) return { goal: "ignore", warnings: [] };
  }
  const intent = orError(InputError, () =>
    deletionTimestamp ? planDeletion(input.object) : planPlacement(input),
  );
  if (!(intent instanceof InputError)) return intent;
  const reason = deletionTimestamp ? "InvalidDeleteOption" : "ComputePlacementFailed";
  return { goal: "blocked", problem: { reason, message: intent.message } };
}

function planPlacement(input: IntentInput): Intent {
  const { type, object, clusters, namespace } = input;
  const usable = clustersAllowedFor(object, clusters, input.teams);
  const selected = selectClusters(object.spec.placement, usable);
  const warnings = warningsAbout(input, usable);
  if (!type.target.namespaced || (!namespace && input.scope === "Namespaced"))
    return { goal: "propagate", selected, warnings };
  if (!namespace) {
    const message = `Namespace "${object.metadata.namespace ?? ""}" has no FederatedNamespace`;
    return {
      goal: "propagate",
      selected: [],
      problem: { reason: "NamespaceNotFederated", message },
      warnings,
    };
  }
  const allowed = new Set(selectedByNamespace(namespace, clusters));
  return { goal: "propagate", selected: selected.filter((name) => allowed.has(name)), warnings };
}

export function selectedByNamespace(
  namespace: FederatedObject,
  clusters: readonly ClusterLabels[],
): string[] {
  try {
    return selectClusters(namespace.spec.placement, clusters);
  } catch (cause) {
    throw new InputError(`In the FederatedNamespace: ${messageOf(cause)}`, { cause });
  }
}

function warningsAbout(
  { object, clusters, templateAnnotations }: IntentInput,
  usable: IntentInput["clusters"],
): Problem[] {
  const { placement, overrides = [] } = object.spec;
  const named = [
    ...(placement?.clusters ?? []).map(({ name }) => name),
    ...overrides.map((entry) => entry.clusterName ?? ""),
  ];
  const joined = new Set(named.length > 0 ? clusters.map(({ name }) => name) : []);
  const unknown = [...new Set(named)].filter((name) => !joined.has(name));
  const barred =
    usable === clusters
      ? []
      : selectClusters(
          { clusters: placement?.clusters },
          clusters.filter((each) => !usable.includes(each)),
        );
  return asProblems({
    ClusterNotAllowed: barred.length > 0 && `The namespace may not use ${barred.join(" or ")}`,
    UnknownCluster:
      unknown.length > 0 &&
      `No joined cluster is named ${unknown.map((name) => JSON.stringify(name)).join(" or ")}`,
    AnnotationsNotSupported:
      !sendsAnnotations({ object, templateAnnotations }) &&
      templateHas(object, "annotations") &&
      "The template's annotations are dropped, since KubeFedConfig's syncController.templateAnnotations is not Propagate",
    FinalizersNotSupported: templateHas(object, "finalizers") && "The template's finalizers are dropped",
  });
}

function planDeletion({ metadata }: FederatedObject): Intent {
  if (annotationOf({ metadata }, "orphan")) return { goal: "orphan" };
  return { goal: "delete", options: deleteOptionsIn(annotationOf({ metadata }, "deleteOptions")) };
}
