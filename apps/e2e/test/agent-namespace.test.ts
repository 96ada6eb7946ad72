import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { ConnectionError, KubeClient, discover, stringifyJson } from "@fedkit/kube-client";
import { expect, it } from "vitest";
import { binary } from "../testbed/binary.js";
import { eventually } from "../testbed/observe.js";
import { Testbed, calmHealth } from "../testbed/testbed.js";
import { canMakeNamespace, startWalledMember } from "../testbed/walls.js";

const bed = await Testbed.federated({
  members: [],
  config: calmHealth,
  controllerArgs: ["--gateway-addr=127.0.0.1:0"],
});
const app = fileURLToPath(new URL("../../../examples/app/app.yaml", import.meta.url));

/** Every object on the host as text, with what Secrets and KubeFedClusters encode made readable. */
async function everythingOnHost() {
  const { resources } = await discover(bed.host);
  const lists = resources.filter(({ verbs }) => verbs.includes("list"));
  const objects = (await Promise.all(lists.map((type) => bed.host.resource(type).list()))).flat();
  return objects.map((object) => {
    const encoded =
      object.kind === "Secret" ? Object.values(object.data ?? {}) : [object.spec?.caBundle ?? ""];
    const decoded = encoded.map((value) => Buffer.from(value, "base64").toString());
    return {
      name: `${object.kind} ${object.metadata.name}`,
      text: [stringifyJson(object), ...decoded].join(),
    };
  });
}

it("serves a member that the host has no way to reach", async ({ skip }) => {
  skip(!canMakeNamespace(), "This user can't make a namespace");
  const gatewayPort = bed.controller.logs.find(({ msg }) => msg === "gateway listening").port;
  const member = await startWalledMember(bed, { name: "shop", gatewayPort });

  // The namespace has no route, and the member's address leads to its API server only from inside.
  expect((await member.run(["tail", "-n+2", "/proc/net/route"])).stdout).toBe("");
  const credentials = () => ({
    ca: member.certificateAuthority,
    headers: { authorization: `Bearer ${member.token}` },
  });
  const direct = new KubeClient({ server: member.server, credentials });
  await expect(direct.text({ path: "/readyz" })).rejects.toThrow(ConnectionError);
  expect(await member.kubectl(["get", "--raw=/readyz"])).toBe("ok");
  const ownKnocks = member.knocks();
  expect(ownKnocks).toBeGreaterThan(0);

  const gateway = `127.0.0.1:${gatewayPort}`;
  const manifests = await bed.succeed("join", "shop", "--agent", `--gateway-url=https://${gateway}`);
  await member.kubectl(["apply", "-f", "-"], manifests);
  await Promise.race([
    member.run([process.execPath, binary, "agent"]),
    bed.federation.waitForCluster("shop"),
  ]);

  const image = "jsonpath={.spec.template.spec.containers[0].image}";
  const imageInMember = () =>
    member.kubectl(["get", "deployment/hello", "-n", "hello", "--ignore-not-found", "-o", image]);
  await bed.succeed("apply", "-f", app, "-n", "hello");
  await eventually(imageInMember).toBe("nginx:1.27");
  await member.kubectl(["set", "image", "deployment/hello", "-n", "hello", "hello=nginx:by-hand"]);
  await eventually(imageInMember).toBe("nginx:1.27");

  // Only the member knows of this object, so a plan that names it has asked the member.
  await member.kubectl(["create", "configmap", "own", "-n", "hello", "--from-literal=from=the-member"]);
  const own = "---\n{ apiVersion: v1, kind: ConfigMap, metadata: { name: own }, data: { from: the-host } }\n";
  const next = (await readFile(app, "utf8")).replace("nginx:1.27", "nginx:1.28") + own;
  const plan = await bed.fedkit("plan", "-f", await bed.file("app.yaml", next), "-n", "hello");
  expect(plan).toMatchObject({ code: 1, stderr: "" });
  expect(plan.stdout).toMatch(/- +image: nginx:1\.27\n +\+ +image: nginx:1\.28/);
  expect(plan.stdout).toContain("from: the-member");

  // A message about a failure is where an address would most likely slip out.
  await member.stop();
  await bed.federation.waitForCluster("shop", { ready: false });
  const stored = await everythingOnHost();
  const holding = (text) => stored.filter((each) => each.text.includes(text)).map(({ name }) => name);
  expect(holding(gateway)).toContain("KubeFedCluster shop");
  for (const secret of [
    new URL(member.server).host,
    member.token,
    member.certificateAuthority.split("\n")[1],
  ])
    expect(holding(secret)).toEqual([]);
  expect(bed.controller.stdout).not.toContain(new URL(member.server).host);
  expect(member.knocks()).toBe(ownKnocks);
});
