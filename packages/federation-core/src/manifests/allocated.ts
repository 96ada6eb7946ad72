import { valueAt, type JsonObject, type ResourceType } from "@fedkit/kube-client/offline";
import { generatedJobLabels, isHeadless, isTokenSecret } from "../render/kinds.js";

/** A field that a cluster fills in, if the author has not. */
interface Allocated {
  path: string[];
  /** An author's own value works in any cluster. */
  portable?: true;
  /** Its loss is worth a warning even where a cluster may have chosen it. */
  named?: true;
}

const jobLabels = (...parent: string[]) =>
  generatedJobLabels.map((label) => ({ path: [...parent, "labels", label] }));

/** By `Kind.group`. */
const allocated: Record<string, (template: JsonObject) => Allocated[]> = {
  "Namespace.": () => [{ path: ["spec", "finalizers"] }],
  "ServiceAccount.": () => [{ path: ["secrets"], portable: true }],
  "Service.": (service) => [
    ...(isHeadless(service) ? [] : [{ path: ["spec", "clusterIP"] }, { path: ["spec", "clusterIPs"] }]),
    { path: ["spec", "ports", "nodePort"], portable: true, named: true },
    { path: ["spec", "healthCheckNodePort"], portable: true },
  ],
  "PersistentVolumeClaim.": () => [{ path: ["spec", "volumeName"], portable: true }],
  "PersistentVolume.": () =>
    ["uid", "resourceVersion"].map((field) => ({ path: ["spec", "claimRef", field] })),
  "Secret.": (secret) => (isTokenSecret(secret) ? [{ path: ["data"], portable: true }] : []),
  "Pod.": () => [{ path: ["spec", "nodeName"], portable: true }],
  "Job.batch": (job) =>
    valueAt(job, "spec", "manualSelector")
      ? []
      : [
          { path: ["spec", "selector"] },
          ...jobLabels("metadata"),
          ...jobLabels("spec", "template", "metadata"),
        ],
};

export function allocatedFieldsOf(
  { kind, group }: Pick<ResourceType, "kind" | "group">,
  template: JsonObject,
): Allocated[] {
  return allocated[`${kind}.${group}`]?.(template) ?? [];
}
