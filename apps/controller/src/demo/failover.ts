import { members, production, type DemoFleet } from "./demo-fleet.js";
import { say } from "./narration.js";
import { images, showCopies, totalReplicas } from "./shop.js";

export async function showFailover(demo: DemoFleet): Promise<void> {
  const { fleet, federation, limits } = demo;
  const [lost] = production;
  const survivors = members.filter((name) => name !== lost);
  say(`The demo kills the control plane of ${lost}.`);
  await fleet.cluster(lost).stop();
  await federation.waitForCluster(lost, { ...limits, ready: false });
  say(
    `fedkit notices that ${lost} does not answer, and has the other members run all ${totalReplicas} replicas:`,
  );
  await showCopies(demo, images.good, survivors);

  say(`The demo starts ${lost} again, and fedkit moves the replicas back:`);
  await fleet.cluster(lost).start(limits);
  await federation.waitForCluster(lost, limits);
  await showCopies(demo, images.good);
}
