import { status } from "@fedkit/federation-client/admin";
import { members, production, type DemoFleet } from "./demo-fleet.js";
import { showAddressLeaving } from "./ingress.js";
import { say, show } from "./narration.js";
import { images, showCopies, totalReplicas } from "./shop.js";

export async function showFailover(demo: DemoFleet): Promise<void> {
  const { fleet, federation, limits } = demo;
  const [lost] = production;
  const survivors = members.filter((name) => name !== lost);
  say(`The demo kills the control plane of ${lost}.`);
  await fleet.cluster(lost).stop();
  await federation.waitForCluster(lost, { ...limits, ready: false });
  const { clusters } = await status(federation.host, { signal: limits.signal });
  say('fedkit notices, and "fedkit status" names the cause:');
  show(`${lost}: ${clusters.find(({ name }) => name === lost)?.message ?? ""}`);
  say(`The other members now run all ${totalReplicas} replicas:`);
  await showCopies(demo, images.good, survivors);
  await showAddressLeaving(demo, lost);

  say(`The demo starts ${lost} again, and fedkit moves the replicas back:`);
  await fleet.cluster(lost).start(limits);
  await federation.waitForCluster(lost, limits);
  await showCopies(demo, images.good);
}
