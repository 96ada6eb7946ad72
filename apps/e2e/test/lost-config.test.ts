// A KubeFedConfig that is deleted changes no member, and neither does what replaces it.
import { defaultTypes } from "@fedkit/federation-client";
import { install } from "@fedkit/federation-client/admin";
import { configName } from "@fedkit/federation-core/api";
import { builtInTypes, formatYaml } from "@fedkit/kube-client";
import { expect, it } from "vitest";
import { ControllerRun } from "../testbed/binary.js";
import { eventually, stays } from "../testbed/observe.js";
import { Testbed, calmHealth } from "../testbed/testbed.js";

const bed = await Testbed.federated({ members: ["a"], config: calmHealth });
const { federation, host } = bed;
const { configMaps } = defaultTypes;
const [configRef, copyRef] = [configName, "fedkit-config"].map((name) => federation.systemRef(name));
const secrets = host.resource(builtInTypes.secrets);
const memberWrites = () => bed.memberWrites(configMaps);

await bed.configure({
  syncController: { adoptResources: "Disabled" },
  deletionGuard: { kinds: ["ConfigMap"] },
  teams: [{ namespace: "shop", serviceAccount: "deployer" }],
});
await federation.configs.patch(configRef, { metadata: { annotations: { "fedkit.io/former-marks": "{}" } } });
const config = await federation.configs.get(configRef);
const template = { metadata: { annotations: { internal: "true" } } };
const subject = await bed.create(
  configMaps,
  { namespace: await bed.namespace(), name: "noted" },
  { template },
);
await subject.propagated();
const before = await memberWrites();

async function startWithDefaultScope() {
  await bed.stopController();
  bed.controller = new ControllerRun([], { env: { ...bed.env, DEFAULT_KUBEFED_SCOPE: "Cluster" } });
}

async function expectNoChange() {
  await bed.controller.ready();
  await stays(memberWrites, before);
  expect((await subject.copy("a")).metadata.annotations).toMatchObject({ internal: "true" });
}

it("is restored by install, with the edits that only the controller saw", async () => {
  await federation.configs.delete(configRef);
  expect((await bed.fedkit("status")).stderr).toContain('Run "fedkit install"');
  expect(await bed.fedkit("install")).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("gets the settings that it last had"),
  });
  expect(await federation.configs.get(configRef)).toMatchObject({
    metadata: { annotations: config.metadata.annotations },
    spec: config.spec,
  });
  await expectNoChange();
});

it("stays in force across a restart, even if its copy went first", async () => {
  await secrets.delete(copyRef);
  await federation.configs.delete(configRef);
  await eventually(() => secrets.find(copyRef)).toBeDefined();
  await startWithDefaultScope();
  await expectNoChange();
});

it("is not guessed at where there is no copy", async () => {
  await bed.stopController();
  await secrets.delete(copyRef);
  await bed.refuses(["install"], /there is no copy of it.*--kubefed-config FILE/);
  await startWithDefaultScope();
  await bed.controller.printed(/waiting for a KubeFedConfig/);

  const { apiVersion, kind, spec } = config;
  const file = await bed.file("config.yaml", formatYaml({ apiVersion, kind, metadata: configRef, spec }));
  await bed.succeed("install", "--kubefed-config", file);
  await expectNoChange();
  expect((await bed.fedkit("install", "--kubefed-config", file)).stderr).toContain("has a KubeFedConfig");
});

it("is not missed by a second control plane, which keeps its own scope", async () => {
  const systemNamespace = await bed.hostNamespace();
  const ref = { namespace: systemNamespace, name: configName };
  await install(host, { systemNamespace, scope: "Namespaced" });
  await federation.configs.delete(ref);
  await install(host, { systemNamespace });
  expect((await federation.configs.get(ref)).spec.scope).toBe("Namespaced");
});
