import assert from "node:assert/strict";
import { heldRemovals } from "@fedkit/federation-client/admin";
import { defaultTypes } from "@fedkit/federation-core/api";
import { builtInTypes } from "@fedkit/kube-client";
import { waitFor } from "@fedkit/wait-utils";
import { formatRemovals } from "../terminal/removals-view.js";
import { agentMember, memberLabels, type DemoFleet } from "./demo-fleet.js";
import { say, show } from "./narration.js";
import { web } from "./shop.js";

export async function showMistypedLabel({ federation, inside, limits }: DemoFleet): Promise<void> {
  const { namespace } = web;
  const relabel = (labels: typeof memberLabels) =>
    federation.clusters.patch(federation.systemRef(agentMember), { metadata: { labels } }, limits);
  const readRemovals = async () => (await heldRemovals(federation.host, limits)).removals;
  const claims = inside(agentMember).resource(builtInTypes.persistentVolumeClaims);
  const spec = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } };
  const orders = { namespace, name: "orders" };
  await claims.create({ metadata: orders, spec }, limits);

  say(
    `The policy sends the app to the members with the label sells=${memberLabels.sells}. ` +
      `Somebody mistypes that label on ${agentMember}, where the app's Namespace also holds a volume claim.`,
  );
  await relabel({ sells: "boks" });
  const removals = await waitFor(readRemovals, (held) => held.some(({ kind }) => kind === "Namespace"), {
    ...limits,
    description: "the removal to be held",
  });
  say('fedkit deletes nothing there until a person approves. "fedkit removals" shows what is at stake:');
  show(formatRemovals(removals));

  await relabel(memberLabels);
  await federation
    .resource(defaultTypes.namespaces)
    .waitUntilPropagated({ namespace, name: namespace }, limits);
  await waitFor(readRemovals, ({ length }) => length === 0, { ...limits, description: "the holds to end" });
  assert.equal((await claims.get(orders, limits)).metadata.deletionTimestamp, undefined);
  say(
    `The demo corrects the label. No removal waits any longer, and the volume claim is still in ${agentMember}.`,
  );
}
