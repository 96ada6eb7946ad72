import { describeObject, isKept, resourcePolicy, type FederatedObject } from "@fedkit/federation-core/api";
import { copyNameOf } from "@fedkit/federation-core/render";
import { keyOf, valueAt, type KubeObject, type Stored } from "@fedkit/kube-client";
import type { Edit } from "./edit.js";

/** A federated object, under the name that its author knows. */
export function describeFederated(object: KubeObject): string {
  const metadata = { ...object.metadata, name: copyNameOf(object as FederatedObject) };
  return describeObject({ kind: object.kind, metadata });
}

export const whyKept = (object: KubeObject) =>
  isKept(object) ? `it is annotated ${resourcePolicy}: keep` : undefined;

/** Leaves out each object that has a reason to stay, and its preference, and adds a warning that says so. */
export function sparing(
  removals: readonly Edit[],
  reasonToStay: (stored: Stored) => string | undefined,
  warnings: string[],
): Edit[] {
  const spared = new Set<string>();
  for (const { stored } of removals) {
    const reason = stored && reasonToStay(stored);
    if (!stored || !reason) continue;
    warnings.push(`${describeFederated(stored)} is kept, since ${reason}.`);
    spared.add(`${stored.kind} ${keyOf(stored.metadata)}`);
  }
  return removals.filter(({ ref, stored }) =>
    [stored?.kind, valueAt(stored, "spec", "targetKind")].every(
      (kind) => !spared.has(`${String(kind)} ${keyOf(ref)}`),
    ),
  );
}
