import { apply, deleteApplied } from "@fedkit/federation-client/admin";
import { builtInTypes, valueAt } from "@fedkit/kube-client";
import { waitFor } from "@fedkit/wait-utils";
import { agentMember, members, type DemoFleet } from "./demo-fleet.js";
import { removeIngress } from "./ingress.js";
import { listOf, say } from "./narration.js";
import { imageOf, images, override, shopInput, showCopies, totalReplicas, web } from "./shop.js";

export async function showShipping(demo: DemoFleet): Promise<void> {
  const { federation, inside, limits } = demo;
  say(
    `The app is an ordinary Deployment with ${totalReplicas} replicas, a Service and their Namespace. ` +
      'The demo gives these manifests to the host, as "fedkit apply" does, with a short policy that asks for the replicas to be divided.',
  );
  const applied = await apply(federation.host, { ...shopInput(images.first), signal: limits.signal });
  await applied.waitUntilReady(limits);
  say(
    "The host keeps each manifest in a federated object, such as a FederatedDeployment, and fedkit has put a copy of it in every member. The members report:",
  );
  await showCopies(demo, images.first);

  const values = members.map(async (name) => {
    const copy = await inside(name).resource(builtInTypes.deployments).get(web, limits);
    return `${String(valueAt(copy, "spec", override.field))} in ${name}`;
  });
  say(
    `The policy also has an override, which changes the copy in one member: ${override.field} is ${listOf(await Promise.all(values))}.`,
  );
}

export async function showRepair({ inside, limits }: DemoFleet): Promise<void> {
  const deployments = inside(agentMember).resource(builtInTypes.deployments);
  const edit = [{ op: "replace", path: "/spec/template/spec/containers/0/image", value: "nginx:by-hand" }];
  const edited = await deployments.patch(web, edit, { ...limits, type: "json" });
  const editedAt = performance.now();
  say(`Somebody bypasses fedkit and sets the image in ${agentMember} to ${imageOf(edited)}.`);

  await waitFor(
    async () => imageOf(await deployments.get(web, limits)),
    (image) => image === images.first,
    { ...limits, intervalMs: 10, description: "the copy to be repaired" },
  );
  const elapsedMs = Math.round(performance.now() - editedAt);
  say(
    `Repaired within ${elapsedMs} ms: fedkit saw the edit through the agent, and put ${images.first} back.`,
  );
}

export async function showRemoval(demo: DemoFleet): Promise<void> {
  const { federation, inside, limits } = demo;
  say('The demo deletes the app on the host, as "fedkit delete --yes" does.');
  await removeIngress(demo);
  await deleteApplied(federation.host, { ...web, ...limits, review: () => true });
  for (const name of members) {
    await waitFor(
      () => inside(name).resource(builtInTypes.namespaces).find({ name: web.namespace }, limits),
      (namespace) => namespace === undefined,
      { ...limits, description: `the Namespace to leave ${name}` },
    );
  }
  say(`The Namespace ${web.namespace} and everything in it are gone from ${listOf(members)}.`);
}
