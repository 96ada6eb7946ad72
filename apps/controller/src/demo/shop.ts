import type { AppCheck, Policy } from "@fedkit/federation-core/api";
import { builtInTypes, keyOf, parseYaml, valueAt, type KubeObject } from "@fedkit/kube-client";
import { waitFor } from "@fedkit/wait-utils";
import manifests from "../../../../examples/tutorial/app.yaml";
import { formatTable } from "../terminal/table.js";
import { memberLabels, members, type DemoFleet } from "./demo-fleet.js";
import { show } from "./narration.js";

/** The app, its Deployment and its Service all have this name. */
export const web = { namespace: "shop", name: "web" };
export const totalReplicas = 6;
export const soakSeconds = 3;
export const images = {
  first: "nginx:1.27",
  good: "nginx:1.28",
  bad: "registry.invalid/nginx:1.29",
  faulty: "nginx:1.29",
};

/** The policy changes this one field in one member. */
export const override = { member: "ap-south", field: "revisionHistoryLimit", value: 3 };

/** The options with which `apply` ships the tutorial's manifests with this image. */
export function shopInput(
  image: string,
  { deadlineSeconds = 60, checks }: { deadlineSeconds?: number; checks?: AppCheck[] } = {},
) {
  const namespace = { apiVersion: "v1", kind: "Namespace", metadata: { name: web.namespace } };
  const stages = [
    { name: "canary", clusterSelector: { matchLabels: { ring: "canary" } }, soak: `${soakSeconds}s`, checks },
    { name: "production", clusterSelector: {}, maxConcurrency: 1, approval: true },
  ];
  const clusterOverrides = [{ path: `/spec/${override.field}`, value: override.value }];
  const overrides = [{ clusterName: override.member, clusterOverrides }];
  const policy: Policy = {
    rules: [
      { match: { kind: "Namespace" }, placement: { clusterSelector: { matchLabels: memberLabels } } },
      { match: { kind: "Deployment" }, replicas: { rebalance: true }, overrides },
    ],
    app: { name: web.name, rollout: { stages, deadline: `${deadlineSeconds}s` } },
  };
  const objects = parseYaml(manifests.replace(images.first, image)) as KubeObject[];
  return { ...web, manifests: [namespace, ...objects], policy };
}

export function imageOf(workload: KubeObject): string {
  const [container] = [valueAt(workload, "spec", "template", "spec", "containers")].flat();
  return String(valueAt(container, "image"));
}

/** Asks the members themselves, so that what the demo shows does not rest on fedkit's own reports. */
export function readCopies({ inside, limits }: DemoFleet, names: readonly string[] = members) {
  return Promise.all(
    names.map(async (name) => {
      const deployments = inside(name).resource(builtInTypes.deployments);
      const copy = await deployments.get(web, limits);
      return {
        MEMBER: name,
        KIND: copy.kind,
        NAME: keyOf(copy.metadata),
        REPLICAS: Number(valueAt(copy, "spec", "replicas")),
        READY: Number(valueAt(copy, "status", "readyReplicas") ?? 0),
        IMAGE: imageOf(copy),
      };
    }),
  );
}

/** Waits until these members have the image and share all the replicas evenly, and then shows their copies. */
export async function showCopies(
  demo: DemoFleet,
  image: string,
  names: readonly string[] = members,
): Promise<void> {
  const share = totalReplicas / names.length;
  const copies = await waitFor(
    () => readCopies(demo, names),
    (rows) => rows.every((row) => row.IMAGE === image && row.REPLICAS === share && row.READY === share),
    { ...demo.limits, description: `${share} ready replicas of ${image} in each of ${names.join(", ")}` },
  );
  show(formatTable(copies));
}
