import { defaultTypes } from "@fedkit/federation-client";
import { builtInTypes, parseYaml } from "@fedkit/kube-client";
import { waitFor } from "@fedkit/wait-utils";
import { describe, expect, it } from "vitest";
import { Run } from "../testbed/binary.js";
import { eventually } from "../testbed/observe.js";
import { job, workload } from "../testbed/samples.js";
import { Subject, Testbed } from "../testbed/testbed.js";

const bed = await Testbed.bare(["a"]);
await bed.succeed("install");
await bed.join("a");
const namespace = await bed.hostNamespace({ team: "shop" });
const create = (type, name, body = {}) =>
  bed.host.resource(type).create({ ...body, metadata: { namespace, name, ...body.metadata } });
const subject = (type, name) => new Subject(bed, type, { namespace, name });
const limitRanges = { group: "", version: "v1", kind: "LimitRange", plural: "limitranges", namespaced: true };

await create(builtInTypes.configMaps, "settings", {
  metadata: { annotations: { note: "kept" } },
  data: { a: "1" },
});
await create(builtInTypes.deployments, "web", workload("web", { replicas: 1 }));
await create(builtInTypes.services, "headless", { spec: { clusterIP: "None" } });
await create(builtInTypes.jobs, "once", job());
await create(limitRanges, "limits", { spec: { limits: [] } });
await waitFor(
  () => bed.host.resource(builtInTypes.pods).list({ namespace }),
  (pods) => pods.length === 1,
);

describe("federate", () => {
  it("prints a namespace's contents, without what was generated or skipped", async () => {
    const { stdout } = await bed.withoutWrites(
      "federate",
      "ns",
      namespace,
      "-c",
      "-s",
      "batch,limits",
      "-o",
      "yaml",
    );
    expect(parseYaml(stdout).map(({ kind, metadata }) => `${kind} ${metadata.name}`)).toEqual([
      `FederatedNamespace ${namespace}`,
      "FederatedConfigMap settings",
      "FederatedService headless",
      "FederatedDeployment web",
    ]);
  });

  it("writes nothing in a dry run", async () => {
    const { code, stdout } = await bed.withoutWrites("federate", "ns", namespace, "-c", "-t", "--dry-run");
    expect([code, stdout]).toEqual([
      0,
      expect.stringContaining("federatedlimitrange.types.kubefed.io/limits created"),
    ]);
  });

  it.for([
    [["ns", namespace, "--contents"], /Not enabled: limitranges/],
    [["cm", "missing", "-n", namespace], /"missing" not found/],
    [["cm", "settings", "-n", namespace, "-c"], /Only a namespace/],
    [["cm", "settings", "-t", "-o", "yaml"], /--enable-type/],
    [["cm", "-f", "-"], /no type or name/],
    [["-f", "-"], /no object/],
    [["cm"], /Name an object/],
  ])("refuses %j", ([args, message]) => bed.refuses(["federate", ...args], message));

  it("creates objects whose copies a member accepts, and can be repeated", async () => {
    await bed.succeed("federate", "namespace", namespace, "--contents", "--enable_type");
    expect(await bed.withoutWrites("federate", "namespace", namespace, "--contents")).toMatchObject({
      code: 0,
    });
    await bed.startController();
    const [settings, service] = [
      subject(defaultTypes.configMaps, "settings"),
      subject(defaultTypes.services, "headless"),
    ];
    await eventually(() => settings.copy("a")).toMatchObject({ metadata: { annotations: { note: "kept" } } });
    await eventually(() => service.copy("a")).toMatchObject({ spec: { clusterIP: "None" } });
    await eventually(() => subject(defaultTypes.jobs, "once").copy("a")).toBeDefined();
    await eventually(() =>
      bed.clients.a.resource(limitRanges).find({ namespace, name: "limits" }),
    ).toBeDefined();
    await bed.stopController();
  });

  it("does not overwrite a federated object that differs", async () => {
    await subject(defaultTypes.configMaps, "settings").patch({ spec: { template: { data: { a: "2" } } } });
    await bed.refuses(["federate", "cm", "settings", "-n", namespace], /already exists, and differs/);
  });

  it("converts standard input with no kubeconfig", async () => {
    const input =
      "apiVersion: example.com/v1\nkind: Counter\nmetadata: {name: c}\nspec: {top: 9223372036854775807}\n";
    const { code, stdout } = await new Run(["federate", "-f", "-"], { input, env: { KUBECONFIG: "missing" } })
      .ended;
    expect([code, stdout]).toEqual([
      0,
      expect.stringMatching(/^---\n[^]*kind: FederatedCounter\n[^]*top: 9223372036854775807\n$/),
    ]);
  });
});

it("orphaning-deletion sets, shows and clears the annotation, and honours --dry-run", async () => {
  const target = ["fdeploy", "web", "-n", namespace];
  const status = () => bed.succeed("orphaning-deletion", "status", ...target);
  await bed.withoutWrites("orphaning-deletion", "enable", ...target, "--dry-run");
  expect(await status()).toBe("Disabled\n");
  expect(await bed.succeed("orphaning-deletion", "enable", ...target, "--dry-run=false")).toMatch(
    /^The copies of Federated.* will stay when it is deleted\.\nDone on the host/,
  );
  expect(
    (await subject(defaultTypes.deployments, "web").get()).metadata.annotations["kubefed.io/orphan"],
  ).toBe("true");
  expect(await status()).toBe("Enabled\n");
  await bed.succeed("orphaning-deletion", "disable", ...target);
  expect(await status()).toBe("Disabled\n");
});

it("version needs no cluster", async () => {
  const { stdout } = await new Run(["version", "--logtostderr", "-v=2"], { env: { KUBECONFIG: "missing" } })
    .ended;
  expect(stdout).toMatch(/^fedkit version: \d+\.\d+\.\d+/);
});
