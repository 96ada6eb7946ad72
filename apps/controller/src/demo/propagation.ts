import { defaultTypes } from "@fedkit/federation-client";
import { keyOf, valueAt, type KubeObject } from "@fedkit/kube-client";
import namespaceExample from "../../../../examples/namespace.yaml";
import deploymentExample from "../../../../examples/web.yaml";
import { print } from "../cli/output.js";
import { applyExample, heading, printTable, type Stage } from "./stage.js";

const web = { namespace: "shop", name: "web" };

export function imageOf(deployment: KubeObject | undefined): string {
  const [container] = [valueAt(deployment, "spec", "template", "spec", "containers")].flat();
  return String(valueAt(container, "image"));
}

export async function showPropagation(stage: Stage): Promise<void> {
  heading("Apply examples/namespace.yaml and examples/web.yaml, which has an override");
  await applyExample(stage, namespaceExample);
  await stage.federation
    .resource(defaultTypes.namespaces)
    .waitUntilPropagated({ namespace: "shop", name: "shop" }, stage.limits);
  await applyExample(stage, deploymentExample);

  heading("The copies, as read from each member");
  const copies = await stage.federation
    .resource(defaultTypes.deployments)
    .copies.waitUntilMatching(web, stage.limits);
  printTable(
    ["Member", "Kind", "Name", "Replicas", "Image"],
    Object.entries(copies).map(([member, copy]) => [
      member,
      copy.kind,
      keyOf(copy.metadata),
      Number(valueAt(copy, "spec", "replicas")),
      imageOf(copy),
    ]),
  );
}

export async function showRepair({ federation, members: [member = ""], limits }: Stage): Promise<void> {
  heading(`Edit the copy in ${member} by hand`);
  const deployments = (await federation.member(member)).resource(defaultTypes.deployments.target);
  const edit = [
    { op: "replace", path: "/spec/template/spec/containers/0/image", value: "nginx:edited-by-hand" },
  ];
  const edited = await deployments.patch(web, edit, { ...limits, type: "json" });
  const editedAt = performance.now();
  print(`Deployment ${keyOf(web)} in ${member} now has image ${imageOf(edited)}`);

  const { copies } = federation.resource(defaultTypes.deployments);
  const repaired = await copies.waitUntilMatching(web, { ...limits, clusters: [member] });
  print(
    `Repaired within ${Math.round(performance.now() - editedAt)} ms: its image is ${imageOf(repaired[member])} again`,
  );
}

export async function showDeletion({ federation, members, limits }: Stage): Promise<void> {
  heading(`Delete FederatedDeployment ${keyOf(web)}`);
  const deployments = federation.resource(defaultTypes.deployments);
  await deployments.delete(web, { ...limits, orphanDependents: false });
  await deployments.waitUntilGone(web, limits);
  await deployments.copies.waitUntilGone(web, limits);
  print(`Deployment ${keyOf(web)} is gone from ${members.join(", ")}`);
}
