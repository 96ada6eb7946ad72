// The members' own objects that an apply would overwrite, and the agreement to that.
import { annotationOf, groupBy, withAnnotations } from "@fedkit/federation-core/api";
import { locateCopies } from "@fedkit/federation-core/render";
import { keyOf, type KubeObject, type Stored } from "@fedkit/kube-client";
import { amended, idOf, type Edit } from "../host/edit.js";
import type { Affected } from "../preview/affected.js";
import type { CopyChange } from "../preview/copy-change.js";
import type { Forecast } from "../preview/forecast.js";
import type { ClusterPlan } from "../preview/preview.js";

/** A member's own object that taking it over would change. */
export type Takeover = Pick<CopyChange, "kind" | "namespace" | "name" | "diff"> & {
  cluster: string;
  /** In words, as `change data.password`. */
  changes: string;
};

/** The changes in all the clusters, each with the name of its own. */
export const changesIn = (clusters: readonly ClusterPlan[]) =>
  clusters.flatMap(({ name: cluster, changes }) => changes.map((change) => ({ cluster, ...change })));

export function takeoversIn(clusters: readonly ClusterPlan[]): Takeover[] {
  return changesIn(clusters).flatMap(({ cluster, awaitsAgreement, kind, namespace, name, diff }) =>
    awaitsAgreement ? { cluster, kind, namespace, name, diff, changes: awaitsAgreement.changes } : [],
  );
}

/** What each object has to be annotated with. Where a member can't be asked, the agreement names the cluster. */
export function agreementsFor(future: Forecast, clusters: readonly ClusterPlan[]): Map<Affected, string[]> {
  const byCopy = groupBy(changesIn(clusters), (change) => `${change.kind} ${keyOf(change)}`);
  const wordFor = ({ awaitsAgreement, action, isUnchecked, cluster }: CopyChange & { cluster: string }) =>
    awaitsAgreement?.id ?? (action === "unknown" || isUnchecked ? cluster : []);
  return new Map(
    future.affected.flatMap((affected) => {
      const { type, object } = affected;
      const changes = byCopy.get(`${type.target.kind} ${keyOf(locateCopies(type, object))}`) ?? [];
      const words = changes.flatMap(wordFor);
      return words.length > 0 ? [[affected, words] as const] : [];
    }),
  );
}

function agreeing<T extends KubeObject>(object: T, words: readonly string[]): T {
  return withAnnotations(object, { adopt: [...new Set([...annotationOf(object, "adopt"), ...words])] });
}

/**
 * The edits with the agreements in them. Sent ahead, an agreement would let the old template overwrite the object. An
 * object that is not in the input gets an edit of its own.
 */
export function withAgreements(edits: readonly Edit[], agreements: ReadonlyMap<Affected, string[]>): Edit[] {
  const byId = new Map(edits.map((edit) => [idOf(edit.type, edit.ref), edit]));
  const asStored = (latest: Stored | undefined) => latest as Stored;
  for (const [{ type, ref, stored }, words] of agreements) {
    const id = idOf(type.federated, ref);
    const unchanged = { type: type.federated, ref, stored: stored as Stored, next: stored, rebase: asStored };
    const edit = byId.get(id) ?? unchanged;
    const agreed = amended(edit, (next) => agreeing(next, words));
    if (agreed.next) byId.set(id, agreed);
  }
  return [...byId.values()];
}
