import { FederationClient, defaultTypes } from "@fedkit/federation-client";
import { install } from "@fedkit/federation-client/admin";
import { builtInTypes } from "@fedkit/kube-client";
import { expect, it } from "vitest";
import { Agents } from "../testbed/agents.js";
import { on } from "../testbed/samples.js";
import { Testbed } from "../testbed/testbed.js";

const bed = await Testbed.bare(["a"]);

it("gives a host of one namespace only that namespace, and takes only the agent away", async () => {
  const namespace = bed.federation.systemNamespace;
  await install(bed.host, { scope: "Namespaced" });
  bed.agents = await Agents.of(bed);
  await bed.startController();
  const { stderr } = await bed.fedkit("join", "a", "--agent", `--gateway-url=${bed.agents.balancer.url}`);
  expect(stderr).toContain(`Create the namespace ${namespace} in the member first`);
  await bed.kubectl("--context=a", "create", "namespace", namespace);
  await bed.agents.join("a");

  const spec = { template: { data: { a: "1" } }, placement: on("a") };
  const subject = await bed.create(defaultTypes.configMaps, { namespace, name: "settings" }, spec);
  await subject.matching("a");
  const member = await new FederationClient(bed.host).member("a");
  await expect(member.resource(builtInTypes.secrets).list()).rejects.toThrow(/forbidden/);

  await bed.succeed("unjoin", "a");
  const kinds = "roles,rolebindings,clusterroles,clusterrolebindings,namespaces";
  expect(await bed.kubectl("--context=a", "get", kinds, "-A")).not.toMatch(/fedkit-agent/);
  expect(await subject.copy("a")).toBeDefined();
});
