import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { FederationClient, defaultTypes, managedLabel } from "@fedkit/federation-client";
import { defaultSystemNamespace } from "@fedkit/federation-core/api";
import { builtInTypes, customResourceDefinitions, parseYaml } from "@fedkit/kube-client";
import { reservePort } from "@fedkit/local-clusters";
import { VersionManager } from "@fedkit/version-manager";
import { describe, expect, it } from "vitest";
import { Testbed } from "../testbed/testbed.js";

const bed = await Testbed.bare(["a"]);
const { federation } = bed;
const theHost = `the host (context "host", ${bed.fleet.cluster("host").server})`;

describe("install", () => {
  it("is named as the fix until it has run", async () => {
    await bed.refuses(["join", "a"], /fedkit install/);
    await bed.refuses(["enable", "statefulsets"], /fedkit install/);
  });

  it("is named to a program too, along with the kind that is missing", async () => {
    const object = { metadata: { namespace: "default", name: "early" }, spec: {} };
    await expect(federation.resource(defaultTypes.configMaps).create(object)).rejects.toMatchObject({
      reason: "NotFound",
      message: expect.stringMatching(/does not serve the kind FederatedConfigMap .*"fedkit install"/),
    });
    await expect(federation.apps.list()).rejects.toThrow(/FleetApp .*"fedkit install"/);

    const stop = new AbortController();
    const syncing = new VersionManager(bed.host, { targetKind: "Secret", namespaced: true }).sync(stop);
    const [warning] = await once(process, "warning");
    stop.abort();
    await expect(syncing).rejects.toThrow("cancelled");
    expect(warning.message).toMatch(/is waiting .* PropagatedVersion .* versionCrds/);
  });

  it("writes nothing in a dry run", async () => {
    expect((await bed.withoutWrites("install", "--dry-run")).stdout).toContain(
      "kubefedconfig.core.kubefed.io/kubefed created",
    );
  });

  it("leaves the ten types usable, with the better defaults, and changes nothing the second time", async () => {
    await bed.succeed("install", "--kubeconfig", bed.fleet.kubeconfigPath);
    for (const type of Object.values(defaultTypes)) {
      expect(await federation.resource(await federation.type(type.name)).list()).toEqual([]);
    }
    expect(await federation.settings()).toMatchObject({
      templateAnnotations: "Propagate",
      scheduler: { mode: "Proportional" },
    });
    expect(await bed.withoutWrites("install")).toMatchObject({ code: 0 });
  });

  it("lets a program find a type by any name that kubectl takes", async () => {
    for (const name of ["deployments", "deploy", "Deployment", "deployment.v1.apps", "federateddeployments"])
      expect(await federation.type(name)).toMatchObject(defaultTypes.deployments);
    await expect(federation.type("sts")).rejects.toThrow('Run "fedkit enable statefulsets.apps"');
  });

  it("never lets a wait for copies pass having checked nothing", async () => {
    const ref = { namespace: "default", name: "left-over" };
    const { copies } = federation.resource(defaultTypes.configMaps);
    for (const wait of ["waitUntilPresent", "waitUntilMatching", "waitUntilGone"])
      await expect(copies[wait](ref)).rejects.toThrow("no cluster is joined");
    await expect(copies.waitUntilPresent(ref, { clusters: [] })).rejects.toThrow('"clusters" is empty');

    const { a } = bed.clients;
    const configMaps = a.resource(builtInTypes.configMaps);
    await configMaps.create({ metadata: { ...ref, labels: { [managedLabel]: "true" } } });
    const own = new FederationClient(bed.host, { members: { a } }).resource(defaultTypes.configMaps);
    await expect(own.copies.waitUntilPresent(ref, { clusters: ["a"], timeoutMs: 3000 })).rejects.toThrow(
      "the host has no FederatedConfigMap default/left-over",
    );
    await configMaps.delete(ref);
  });

  it.for([
    [{ scope: "Namespaced" }, "scope can't be changed"],
    [{ clusterHealthCheck: { period: "0s" } }, "positive duration"],
    [{ leaderElect: { leaseDuration: "5s" } }, "longer than renewDeadline"],
    [{ syncController: { adoptResources: "Maybe" } }, "Unsupported value"],
  ])("has the API server refuse the config %j", async ([spec, message]) => {
    await expect(federation.configs.patch(federation.systemRef("kubefed"), { spec })).rejects.toThrow(
      message,
    );
  });
});

describe("join", () => {
  it("makes kubefedctl's objects, says where, and can be repeated", async () => {
    const lines = (await bed.succeed("join", "a", "--host_cluster_context=host", "-v=2")).split("\n");
    expect(lines).toEqual(
      expect.arrayContaining([
        `serviceaccount/a-host created in namespace ${defaultSystemNamespace} in member a`,
        `secret/a-credentials created in namespace ${defaultSystemNamespace}`,
        `Done on ${theHost} and in the member (context "a", ${bed.fleet.cluster("a").server}).`,
      ]),
    );
    const account = { namespace: defaultSystemNamespace, name: "a-host" };
    expect(await bed.clients.a.resource(builtInTypes.serviceAccounts).get(account)).toMatchObject({
      automountServiceAccountToken: false,
    });
    expect(
      await bed.clients.a
        .resource(builtInTypes.clusterRoleBindings)
        .get({ name: "kubefed-controller-manager:a-host" }),
    ).toMatchObject({ subjects: [account] });
    expect((await federation.cluster("a")).spec.apiEndpoint).toBe(bed.fleet.cluster("a").server);

    expect(await bed.withoutWrites("join", "a")).toMatchObject({ code: 0 });
  });
});

it.for([
  ["install"],
  ["join", "a", "--rotate-token"],
  ["unjoin", "a"],
  ["enable", "daemonsets"],
  ["disable", "cm", "--delete-crd"],
  ["federate", "namespace", "default"],
  ["team", "set", "shop", "--clusters=a"],
  ["suspend", "cluster", "a"],
  ["resume", "cluster", "a"],
  ["return-to-kubefed"],
])("%s writes nothing in a dry run, and says so", async (args) => {
  const { code, stdout, stderr } = await bed.withoutWrites(...args, "--dry-run");
  expect([code, stdout + stderr]).toEqual([0, expect.stringContaining(`This was a dry run on ${theHost}`)]);
  const claims = stdout.split("\n").filter((line) => /^\S+( ".*")? (created|updated|deleted)/.test(line));
  expect(claims.filter((line) => !line.endsWith(" (dry run)"))).toEqual([]);
});

it("names the host in a report for people, and not in one for programs", async () => {
  expect(await bed.succeed("status")).toContain(`Read from ${theHost}.`);
  expect(JSON.parse(await bed.succeed("status", "-o", "json"))).toHaveProperty("clusters");
});

describe("enable", () => {
  it("prints what kubefedctl prints", async () => {
    const lines = (action) =>
      `customresourcedefinition.apiextensions.k8s.io/federatedstatefulsets.types.kubefed.io ${action}\n` +
      `federatedtypeconfig.core.kubefed.io/statefulsets.apps ${action} in namespace ${defaultSystemNamespace}\n`;
    expect(await bed.succeed("enable", "sts")).toBe(lines("created"));
    expect(await bed.succeed("enable", "StatefulSet")).toBe(lines("updated"));
    const crd = await bed.host
      .resource(customResourceDefinitions)
      .get({ name: "federatedstatefulsets.types.kubefed.io" });
    expect(crd.spec.versions[0].schema.openAPIV3Schema.properties.spec.properties).toHaveProperty(
      "retainReplicas",
    );
  });

  it("reads a directive, and with -o writes nothing", async () => {
    const directive = await bed.file(
      "enable.yaml",
      "\uFEFFkind: EnableTypeDirective\r\nmetadata: {name: cronjobs}\r\nspec: {federatedGroup: fleet.example.com}\r\n",
    );
    const names = parseYaml(await bed.succeed("enable", "-f", directive, "-o", "yaml")).map(
      ({ metadata }) => metadata.name,
    );
    expect(names).toEqual(["cronjobs.batch", "federatedcronjobs.fleet.example.com"]);
    await expect(federation.type("cronjobs.batch")).rejects.toThrow("not enabled");
  });
});

describe("bad input gives one line and writes nothing", () => {
  it.for([
    [["install", "--kubeconfig", "missing.yaml"], /missing\.yaml/],
    [["controller", "--kubeconfig", "missing.yaml"], /missing\.yaml/],
    [["install", "--host-cluster-context", "nope"], /"nope".*a, host|"nope".*host, a/],
    [["install", "--scope", "Namespaced"], /scope/],
    [["join"], /cluster/],
    [["join", "nope"], /"nope"/],
    [["join", "Not_A_Name", "--cluster-context", "a"], /"Not_A_Name"/],
    [["join", "again", "--cluster-context", "a"], /already joined as "a"/],
    [["join", "a", "--error-on-existing"], /already joined/],
    [["enable", "wombats"], /"wombats".*api-resources/],
    [["enable", "deployments", "--version", "v9"], /"v9".*v1/],
    [["enable", "deployments", "--federated-group", "other.example.com"], /already federated/],
    [["controller", "--healthz-addr", "nowhere"], /--healthz-addr/],
    [["unjoin", "nope"], /No cluster "nope" is joined/],
    [["disable", "wombats"], /"wombats"/],
    [["disable", "cm", "--version", "v1"], /--delete-crd/],
    [["rollback", "--kubefed-namespace", "default"], /no control plane/],
    [["instal"], /instal.*install/],
  ])("%j", ([args, message]) => bed.refuses(args, message));

  it("a kubeconfig that is something else", async () => {
    await bed.refuses(["install", "--kubeconfig", await bed.file("broken", "a: [")], /broken/);
  });

  it("a member that doesn't answer", async () => {
    const text = await readFile(bed.fleet.kubeconfigPath, "utf8");
    const path = await bed.file(
      "moved",
      text.replace(bed.fleet.cluster("a").server, `https://127.0.0.1:${await reservePort()}`),
    );
    await bed.refuses(
      ["join", "far", "--cluster-context", "a", "--kubeconfig", path],
      /Context "a" can't be used/,
    );
  });
});
