// Why a removal waits for an approval, in the words that status and a RemovalHold use.

const descriptions = {
  ClusterRelabelled: "The cluster's labels no longer match the placement",
  ClusterNotAllowed: "The namespace may no longer use the cluster",
  NamespaceMoved: "The FederatedNamespace no longer selects the cluster",
  NamespaceNotFederated: "The FederatedNamespace is deleted or missing",
  NamespaceDeleted: "The namespace was deleted on the host",
  CrdDeleted: "The federated type's CRD was deleted on the host",
  PlacedNowhere: "An edit left the object placed in no cluster",
  PlacementEdited: "An edit took the cluster out of the placement",
  Rescheduled: "The scheduler took the cluster out of the placement",
  AppMoved: "The app's placement has left the cluster",
  RolledBack: "The app has gone back to a revision without the object",
  Recreated: "A field that can't be updated has changed, so the copy must be made again",
  AppSuspended: "The object was deleted along with its suspended app",
  PostRendererLeftOut: "Helm ran without fedkit's post-renderer, and put the release on the host",
  Unjoined: "The cluster has left the fleet",
  Deleted: "The federated object was deleted",
};

/** Why a cluster is to lose its copy. */
export type RemovalCause = keyof typeof descriptions;

export const describeCause = (cause: RemovalCause): string => descriptions[cause];

/** The cause that a message begins with. */
export const causeIn = (message: string): RemovalCause | undefined =>
  (Object.keys(descriptions) as RemovalCause[]).find((cause) => message.startsWith(descriptions[cause]));

export const isCause = (word: string): word is RemovalCause => Object.hasOwn(descriptions, word);

/** A removal that waits for an approval. */
export interface Hold {
  /** What an approval must name. It is the same only for the same object, cluster and accident. */
  readonly id: string;
  readonly cause: RemovalCause;
  /**
   * Absent if the copy is held whatever it is. Otherwise the member has to show that something is at stake:
   * - "occupied": the Namespace has something in it, or is not known to be of fedkit's making.
   * - "valuable": fedkit did not create the copy, or a volume claim would go with it.
   * - "volumes": a volume would go with it. This is all that is asked while the guard is off.
   */
  readonly onlyIf?: "occupied" | "valuable" | "volumes";
}

/** What status says of a copy whose removal is held. */
export function stopFor(hold: Hold) {
  const message = `${describeCause(hold.cause)}, and the removal ${hold.id} is not approved`;
  return { status: "RemovalHeld" as const, message, hold };
}
