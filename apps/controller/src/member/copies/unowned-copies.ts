import { controllerOf, hostMarkOf, isNamespaceType } from "@fedkit/federation-core/api";
import type { DesiredCopy } from "@fedkit/federation-core/copies";
import { isReservedNamespace } from "@fedkit/federation-core/placement";
import { planStep } from "@fedkit/federation-core/safety";
import { refOf, type Stored } from "@fedkit/kube-client";
import { TryAgain } from "../../runtime/queue.js";
import type { CopyWriter } from "./copy-writer.js";
import type { MemberParts } from "./member-parts.js";

/**
 * Takes the managed label off a copy that has no federated object. The copy itself stays. One that is older than its
 * cluster's join or its type's CRD keeps even the label, since its object may be about to be restored.
 */
export async function releaseUnownedCopy(parts: MemberParts, writer: CopyWriter, key: string): Promise<void> {
  const { tasks, context, caches } = parts;
  const cluster = parts.cluster();
  const released: DesiredCopy = {
    goal: "absent",
    target: caches.type.target,
    isGuarded: true,
    orphan: true,
    options: {},
    hostMark: hostMarkOf(cluster),
  };
  const observe = (copy: Stored | undefined) => ({ cluster: cluster.name, copy });
  const copy = caches.copy(cluster.name, key);
  if (!copy || planStep(released, observe(copy)).action === "none") return;
  const { name, creationTimestamp = "" } = copy.metadata;
  if (isNamespaceType(caches.type) && isReservedNamespace(name, context.federation.systemNamespace)) return;
  // Controllers pass labels on to what they make, as a Service's go to its EndpointSlices.
  if (controllerOf(copy)) return;
  if (creationTimestamp < (cluster.object.metadata.creationTimestamp ?? "")) return;

  if (await caches.objects.resource.find(refOf(key), tasks)) return;
  const crd = await caches.objects.crd.read();
  if (crd.isDeleted || creationTimestamp < (crd.createdAt ?? "")) return;

  const { outcome } = await writer.converge(copy.metadata, copy, released, observe);
  if (outcome.state === "failed") throw new TryAgain(outcome.message);
  context.log.info({ cluster: cluster.name, key }, "copy released, as it has no federated object");
}
