import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import type { AppReport } from "@fedkit/federation-client/admin";
import { configName, type Endpoint } from "@fedkit/federation-core/api";
import { formatTable } from "../terminal/table.js";
import { canary, members, production, type DemoFleet } from "./demo-fleet.js";
import { listOf, say, show } from "./narration.js";
import { membersThatHad, release, revert } from "./rollout.js";
import { images, readCopies, shopInput, showCopies } from "./shop.js";

const check = {
  name: "checkout",
  http: { endpoint: "shop", path: "/${fedkit.cluster.name}/checkout" },
  interval: "1s",
};

/** Answers for the simulated pods, by the image that the member in the path really has. */
async function serveCheckout(demo: DemoFleet): Promise<Server> {
  const server = createServer(({ url }, response) => {
    const names = members.filter((name) => url === `/${name}/checkout`);
    void readCopies(demo, names)
      .then(([copy]) => response.writeHead(copy ? (copy.IMAGE === images.faulty ? 500 : 200) : 404).end())
      .catch(() => response.destroy());
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return server;
}

export async function showFailedCheck(demo: DemoFleet): Promise<void> {
  const { federation, limits } = demo;
  const setEndpoints = (endpoints: Endpoint[] | null) =>
    federation.configs.patch(federation.systemRef(configName), { spec: { endpoints } }, limits);
  const server = await serveCheckout(demo);
  await setEndpoints([{ name: "shop", url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` }]);
  say(
    `The pods of the next image, ${images.faulty}, get ready but answer every order with an error. ` +
      "The policy now has a check, which requests the canary's checkout page every second. " +
      "Since the pods are simulated, the demo serves that page for them.",
  );
  let last: AppReport | undefined;
  for await (const report of release(demo, shopInput(images.faulty, { checks: [check] }))) last = report;
  assert.deepEqual([last?.phase, last?.reason], ["RolledBack", "CheckFailed"]);
  say("The canary was healthy, but three bad answers in a row failed the release:");
  const rows = last?.checks?.map(({ name, cluster, result, values }) => ({
    CHECK: name,
    MEMBER: cluster,
    RESULT: result,
    ANSWERS: values?.join(" "),
  }));
  show(formatTable(rows ?? []));

  assert.deepEqual(await membersThatHad(demo, images.faulty), [canary]);
  say(`fedkit put ${images.good} back, and ${listOf(production)} never received the faulty image:`);
  await showCopies(demo, images.good);
  await revert(demo);
  await setEndpoints(null);
  server.close();
}
