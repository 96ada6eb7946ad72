// The holds of a deleted federated object, in a form that outlives it.
import { jsonEqual, type ObjectRef } from "@fedkit/kube-client/offline";
import { hashJson } from "@fedkit/version-manager/offline";
import { annotationOf, formatAnnotations } from "../api/annotations.js";
import { isCause, type Hold } from "../api/hold.js";
import { appLabel } from "../api/names.js";
import { bareType, qualifiedName } from "../api/resource-types.js";
import { appOf } from "../api/resources/app.js";
import type { FederatedObject } from "../api/resources/federated.js";
import type { FederatedType } from "../api/resources/federated-type.js";
import { hostMarkOf, type JoinedCluster } from "../api/resources/joined-cluster.js";
import type { RemovalHold } from "../api/resources/removal-hold.js";
import { deleteOptionsIn } from "../api/stored-state.js";
import type { Goal } from "../copies/goal.js";
import { suspensionOf } from "../placement/suspension.js";
import { copyNameOf, copyRefOf } from "../render/copy-name.js";

type RecordedRemoval = RemovalHold["spec"]["removals"][number];

/** The name of the record, and of its notice. */
export function holdNameOf(kind: string, { name, uid }: { name: string; uid: string }): string {
  const words = `${kind.replace(/^Federated/, "").toLowerCase()}-${name}`.slice(0, 200).replace(/[.-]+$/, "");
  return `${words}-${hashJson(uid).slice(0, 8)}`;
}

/** It has nothing of the template, which could be a Secret's. `holds` is by cluster. */
export function holdRecordFor(
  { federated, target }: FederatedType,
  object: FederatedObject,
  holds: ReadonlyMap<string, Hold>,
  systemNamespace: string,
): RemovalHold {
  const { namespace, name = "", uid = "" } = object.metadata;
  const deleteOptions = annotationOf(object, "deleteOptions");

  const app = appOf(object);
  // So that the app hears of the hold.
  const marks = app && {
    labels: { [appLabel]: app.name },
    annotations: formatAnnotations({ appNamespace: app.namespace }),
  };
  return {
    metadata: { namespace: systemNamespace, name: holdNameOf(federated.kind, { name, uid }), ...marks },
    spec: {
      object: {
        federated: bareType(federated),
        target: bareType(target),
        namespace,
        name,
        uid,
        copyName: copyNameOf(object),
        deleteOptions,
        neededPolicy: annotationOf(object, "needsPolicy") || undefined,
        systemNamespace,
      },
      removals: [...holds].map(([cluster, { id, cause, onlyIf }]) => ({
        cluster,
        id,
        cause,
        ...(onlyIf === "occupied" && { onlyIfOccupied: true }),
      })),
    },
  };
}

/** Where those who may not read the system namespace find the record. `undefined` if it needs no notice. */
export function noticeRefOf({
  metadata: { name = "" },
  spec: { object },
}: RemovalHold): ObjectRef | undefined {
  const { namespace, systemNamespace } = object;
  return namespace && namespace !== systemNamespace ? { namespace, name } : undefined;
}

export function typeIn({ spec: { object } }: RemovalHold): FederatedType {
  return { name: qualifiedName(object.target), federated: object.federated, target: object.target };
}

export function copyRefIn({ spec: { object } }: RemovalHold): ObjectRef {
  return copyRefOf(object, { namespace: object.namespace, name: object.copyName });
}

export const holdIn = ({ id, cause, onlyIfOccupied }: RecordedRemoval): Hold => ({
  id,
  cause: isCause(cause) ? cause : "Deleted",
  ...(onlyIfOccupied && { onlyIf: "occupied" }),
});

/** What people have asked for, on the record or on its notice. */
export function wishesFor(record: RemovalHold, notice: RemovalHold | undefined) {
  const sources = notice && jsonEqual(notice.spec.object, record.spec.object) ? [record, notice] : [record];
  return {
    approved: sources.flatMap((each) => annotationOf(each, "approvedRemovals")),
    isKept: sources.some((each) => annotationOf(each, "orphan")),
  };
}

/** A cluster that was joined after the record was made is another one of the same name. */
export function isSameCluster({ metadata }: RemovalHold, { object }: JoinedCluster): boolean {
  return (object.metadata.creationTimestamp ?? "") <= (metadata.creationTimestamp ?? "");
}

interface RecordedGoalInput {
  record: RemovalHold;
  notice: RemovalHold | undefined;
  removal: RecordedRemoval;
  cluster: JoinedCluster;
  /** The FederatedNamespace of the deleted object's namespace. */
  namespace: FederatedObject | undefined;
}

/** The goal for one recorded copy. */
export function recordedGoal({
  record,
  notice,
  removal,
  cluster,
  namespace,
}: RecordedGoalInput): Goal<"absent"> {
  const { approved, isKept } = wishesFor(record, notice);
  const suspension = suspensionOf({ namespace, cluster: cluster.object });
  return {
    goal: "absent",
    target: record.spec.object.target,
    isGuarded: true,
    orphan: isKept,
    options: deleteOptionsIn(record.spec.object.deleteOptions),
    hostMark: hostMarkOf(cluster),
    ...(!approved.includes(removal.id) && { hold: holdIn(removal) }),
    ...(suspension && { suspension }),
  };
}
