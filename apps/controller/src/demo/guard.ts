import { defaultTypes } from "@fedkit/federation-client";
import { heldRemovals } from "@fedkit/federation-client/admin";
import { builtInTypes, keyOf } from "@fedkit/kube-client";
import { poll } from "@fedkit/wait-utils";
import { print } from "../cli/output.js";
import { formatRemovals } from "../cli/removals-view.js";
import { heading, type Stage } from "./stage.js";

/** examples/namespace.yaml selects the members by this. */
export const memberLabels = { env: "production" };

const shop = { namespace: "shop", name: "shop" };

export async function showMistypedLabel({
  federation,
  members: [member = ""],
  limits,
}: Stage): Promise<void> {
  const namespaces = federation.resource(defaultTypes.namespaces);
  const relabel = (labels: typeof memberLabels) =>
    federation.clusters.patch(federation.systemRef(member), { metadata: { labels } }, limits);
  const claims = (await federation.member(member)).resource(builtInTypes.persistentVolumeClaims);
  const spec = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } };
  const { metadata: orders } = await claims.create(
    { metadata: { namespace: "shop", name: "orders" }, spec },
    limits,
  );

  heading(`Mistype a label of ${member}: env=prodution; fedkit removals`);
  await relabel({ env: "prodution" });
  const isHeld = async () =>
    (await namespaces.get(shop, limits)).status?.clusters?.some(({ status }) => status === "RemovalHeld");
  await poll(isHeld, { ...limits, description: "the removal to be held" });
  print(formatRemovals((await heldRemovals(federation.host, limits)).removals));

  heading("Correct the label; fedkit removals");
  await relabel(memberLabels);
  await namespaces.waitUntilPropagated(shop, limits);
  print(formatRemovals((await heldRemovals(federation.host, limits)).removals));
  const { metadata } = await claims.get(orders, limits);
  print(
    `PersistentVolumeClaim ${keyOf(metadata)} is ${metadata.deletionTimestamp ? "being deleted" : "still"} in ${member}`,
  );
}
