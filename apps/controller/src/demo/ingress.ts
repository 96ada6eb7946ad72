import { once } from "node:events";
import { createServer } from "node:http";
import { waitUntilReachable } from "@fedkit/federation-client";
import { defaultTypes, type FederatedObject } from "@fedkit/federation-core/api";
import { addressesOf } from "@fedkit/federation-core/health";
import { parseYaml, unlessNotFound } from "@fedkit/kube-client";
import { MissingBinariesError, reservePort } from "@fedkit/local-clusters";
import { waitFor } from "@fedkit/wait-utils";
import example from "../../../../examples/ingress.yaml";
import { print } from "../terminal/output.js";
import { members, type DemoFleet } from "./demo-fleet.js";
import { listOf, say, show } from "./narration.js";

const storefront = { namespace: "shop", name: "storefront" };
const addressOf = (member: string) => `127.0.0.${members.indexOf(member) + 2}`;

/** No container runs here, so a server in this process answers for each member, behind an ExternalName Service. */
async function startBackends({ federation, limits }: DemoFleet) {
  const port = await reservePort();
  for (const name of members) {
    const server = createServer((_, response) => response.end(`Hello from ${name}`));
    await once(server.listen(port, addressOf(name)).unref(), "listening");
  }
  const spec = {
    placement: { clusterSelector: {} },
    template: { spec: { type: "ExternalName", externalName: "", ports: [{ name: "http", port }] } },
    overrides: members.map((clusterName) => ({
      clusterName,
      clusterOverrides: [{ path: "/spec/externalName", value: addressOf(clusterName) }],
    })),
  };
  await federation.resource(defaultTypes.services).create({ metadata: storefront, spec }, limits);
}

export async function showIngress(demo: DemoFleet): Promise<void> {
  const { fleet, federation, limits } = demo;
  const port = await reservePort();
  try {
    for (const name of members) {
      const options = { address: addressOf(name), port, onProgress: print, signal: limits.signal };
      await fleet.cluster(name).addIngressController(options);
    }
  } catch (error) {
    if (!(error instanceof MissingBinariesError)) throw error;
    say(`This scene is skipped. ${error.message}`);
    return;
  }
  say(
    "The demo starts a real Traefik in each member, and adds an Ingress. A small web server stands in for the pods.",
  );
  await startBackends(demo);
  const ingresses = federation.resource(defaultTypes.ingresses);
  await ingresses.create(parseYaml(example)[0] as FederatedObject, limits);

  const ingress = await ingresses.waitUntilReady(storefront, limits);
  say("fedkit gathers the Ingress's addresses on the host, and each of them answers:");
  const answers = addressesOf(ingress).map(async (address) => {
    const routes = await waitUntilReachable(ingress, { ...limits, address, port });
    return routes.map(({ host = "", path, body }) => `GET ${host}${path} at ${address}: ${body}`);
  });
  show((await Promise.all(answers)).flat().join("\n"));
}

/** Does nothing if the scene with the Ingress was skipped. */
export async function showAddressLeaving({ federation, limits }: DemoFleet, lost: string): Promise<void> {
  const ingress = await waitFor(
    () => federation.resource(defaultTypes.ingresses).find(storefront, limits),
    (seen) => !addressesOf(seen).includes(addressOf(lost)),
    { ...limits, description: `the address of ${lost} to leave` },
  );
  if (ingress)
    say(`The Ingress has lost the address of ${lost}, and now has ${listOf(addressesOf(ingress))}.`);
}

export async function removeIngress({ federation, limits }: DemoFleet): Promise<void> {
  for (const type of [defaultTypes.ingresses, defaultTypes.services]) {
    const objects = federation.resource(type);
    await unlessNotFound(objects.delete(storefront, { ...limits, orphanDependents: false }));
    await objects.waitUntilGone(storefront, limits);
  }
}
