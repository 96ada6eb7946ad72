import { builtInTypes, parseJson } from "@fedkit/kube-client";
import { poll } from "@fedkit/wait-utils";

/** What differs between any two clusters, and the keys that fedkit adds. */
const incidental =
  /^(status|uid|resourceVersion|generation|creationTimestamp|clusterIPs?|token|ca\.crt)$|controller-uid$|account\.uid$|^(fedkit|kubefed)\.io\//;

function comparable(value) {
  if (Array.isArray(value)) return value.map(comparable);
  if (typeof value !== "object" || value === null) return value;
  const entries = Object.entries(value)
    .filter(([key]) => !incidental.test(key))
    .map(([key, field]) => [key, comparable(field)])
    .filter(([key, field]) => !["labels", "annotations"].includes(key) || Object.keys(field).length > 0);
  return Object.fromEntries(entries);
}

/** The objects of these manifests as one cluster holds them, in a form that can be compared with another's. */
export async function heldBy(bed, cluster, ...flags) {
  const text = await bed.kubectl(`--context=${cluster}`, "get", ...flags, "--ignore-not-found", "-o=json");
  // kubectl prints nothing for no object, and no list around a single one.
  const found = text ? parseJson(text) : { items: [] };
  return comparable(found.items ?? [found]);
}

/** As a kubelet would: ends the running pod of a Job, and resolves with the Job's UID. */
export async function endJob(bed, cluster, { namespace, name }, phase = "Succeeded") {
  const pods = bed.clients[cluster].resource(builtInTypes.pods);
  const running = { namespace, labelSelector: `job-name=${name}`, fieldSelector: "status.phase=Running" };
  const { metadata } = await poll(async () => (await pods.list(running))[0], {
    description: `a pod of ${name}`,
  });
  await pods.patch(metadata, { status: { phase } }, { subresource: "status" });
  return metadata.ownerReferences[0].uid;
}
