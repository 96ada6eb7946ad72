import {
  unlessNotFound,
  type KubeClient,
  type ListOptions,
  type ResourceType,
  type Stored,
} from "@fedkit/kube-client";
import { unlessForbidden } from "../../client/requests/forbidden.js";

export interface Visible {
  objects: Stored[];
  /** What the user may not list: the objects outside the `own` namespaces, or those within them too. */
  hidden?: "elsewhere" | "all";
}

/** Lists a type. For a user who may not do so in every namespace, it lists the `own` ones. */
export async function listVisible(
  host: KubeClient,
  type: ResourceType,
  { own, ...selection }: ListOptions & { own: Iterable<string> },
): Promise<Visible> {
  const listIn = (namespace: string | undefined) =>
    unlessForbidden(
      unlessNotFound(host.resource(type).list({ ...selection, namespace })).then((all) => all ?? []),
    );
  const objects = await listIn(selection.namespace);
  if (objects) return { objects };
  if (selection.namespace) return { objects: [], hidden: "all" };
  const lists = await Promise.all(type.namespaced ? [...own].map(listIn) : []);
  return {
    objects: lists.flatMap((list) => list ?? []),
    hidden: lists.includes(undefined) ? "all" : "elsewhere",
  };
}
