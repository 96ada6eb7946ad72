import { once } from "node:events";
import { createServer } from "node:http";
import { addressesOf, defaultTypes, waitUntilReachable } from "@fedkit/federation-client";
import { status, type StatusQuery } from "@fedkit/federation-client/admin";
import { MissingBinariesError, reservePort } from "@fedkit/local-clusters";
import { waitFor } from "@fedkit/wait-utils";
import example from "../../../../examples/ingress.yaml";
import { print } from "../cli/output.js";
import { formatStatus } from "../cli/status-view.js";
import type { TaskGroup } from "../runtime/task-group.js";
import { applyExample, heading, type Stage } from "./stage.js";

const storefront = { namespace: "shop", name: "storefront" };

/** No container runs here, so each member's "pods" are a server in this process, behind an ExternalName Service. */
async function startBackends(
  { federation, members, limits }: Stage,
  tasks: TaskGroup,
  addressOf: (name: string) => string,
) {
  const port = await reservePort();
  for (const name of members) {
    const server = createServer((_, response) => response.end(`Hello from ${name}`));
    await once(server.listen(port, addressOf(name)), "listening");
    tasks.onStop(() => server.close().closeAllConnections());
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

/** Resolves with whether Traefik could be had. */
export async function showIngress(stage: Stage, tasks: TaskGroup): Promise<boolean> {
  const { fleet, federation, members, limits } = stage;
  heading("Start Traefik in each member, and apply examples/ingress.yaml");
  const addressOf = (name: string) => `127.0.0.${members.indexOf(name) + 2}`;
  const port = await reservePort();
  try {
    for (const name of members) {
      await fleet
        .cluster(name)
        .addIngressController({ address: addressOf(name), port, onProgress: print, signal: limits.signal });
    }
  } catch (error) {
    if (!(error instanceof MissingBinariesError)) throw error;
    print(`Skipped: ${error.message}`);
    return false;
  }
  await startBackends(stage, tasks, addressOf);
  await applyExample(stage, example);

  const ingress = await federation.resource(defaultTypes.ingresses).waitUntilReady(storefront, limits);
  for (const address of addressesOf(ingress)) {
    for (const { host = "", path, body } of await waitUntilReachable(ingress, { ...limits, address, port }))
      print(`GET ${host}${path} at ${address}: ${body}`);
  }
  return true;
}

export async function showStatus({ federation, limits }: Stage, query: StatusQuery = {}): Promise<void> {
  const { type, name, namespace } = query;
  heading(["fedkit status", type, name, namespace && `-n ${namespace}`].filter(Boolean).join(" "));
  print(formatStatus(await status(federation.host, { ...query, signal: limits.signal }), query));
}

export async function showAddressLeaving(stage: Stage): Promise<void> {
  const { federation, members, limits } = stage;
  const addresses = await waitFor(
    async () => addressesOf(await federation.resource(defaultTypes.ingresses).get(storefront, limits)),
    ({ length }) => length === members.length - 1,
    { ...limits, description: "the stopped member's address to leave" },
  );
  print(`FederatedIngress shop/storefront now has the addresses ${addresses.join(", ")}`);
  await showStatus(stage, { type: "ingress", ...storefront });
}
