import type { KubeObject } from "@fedkit/kube-client/offline";
import { textAt } from "../../api/fields.js";
import type { KindHealth } from "../rule/copy-health.js";
import type { Surroundings } from "../rule/surroundings.js";

const bindsLate = (name: string) => `class ${name} waits for a consumer`;
const classesHidden = "the classes can't be listed";

/** What Kubernetes puts on a claim once it has started to provide the volume. */
const provisioningMarks = /^volume\.(beta\.)?kubernetes\.io\/(selected-node|storage-provisioner)$/;

/** A claim whose class is hidden gets the benefit of the doubt, since a class that binds at once marks it at once. */
function awaitsConsumer(claim: KubeObject, surroundings: Surroundings | undefined): boolean {
  const className = textAt(claim, "spec", "storageClassName");
  const isWanted =
    textAt(claim, "spec", "volumeName") !== "" ||
    Object.keys(claim.metadata.annotations ?? {}).some((key) => provisioningMarks.test(key));
  if (!className || isWanted) return false;
  return !surroundings || [bindsLate(className), classesHidden].some((name) => surroundings.factOf(name));
}

export const volumeClaim: KindHealth = {
  rule(copy, { surroundings }) {
    const phase = textAt(copy, "status", "phase");
    if (phase === "Lost") return { problem: "It has lost its volume", reason: "ClaimLost", failed: true };
    const isFine = phase === "Bound" || (phase === "Pending" && awaitsConsumer(copy, surroundings));
    return isFine ? {} : { problem: `It is ${phase || "not Bound"}` };
  },
  witnesses: [
    {
      type: {
        group: "storage.k8s.io",
        version: "v1",
        kind: "StorageClass",
        plural: "storageclasses",
        namespaced: false,
      },
      factsIn: ({ metadata: { name = "" }, volumeBindingMode }) =>
        volumeBindingMode === "WaitForFirstConsumer" ? { [bindsLate(name)]: true } : undefined,
      ifForbidden: { [classesHidden]: true },
    },
  ],
};

export const volume: KindHealth = {
  rule: (copy) =>
    textAt(copy, "status", "phase") === "Failed"
      ? { problem: textAt(copy, "status", "message") || "It is Failed", reason: "VolumeFailed", failed: true }
      : {},
};
