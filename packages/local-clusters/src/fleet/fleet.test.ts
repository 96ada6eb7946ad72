import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { CancelledError, poll } from "@fedkit/wait-utils";
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { reservePort, startFleet, startFleetPool } from "../index.js";

describe("a running fleet", () => {
  let pool, fleet;
  beforeAll(async () => {
    pool = await startFleetPool();
    fleet = await pool.startFleet({ clusters: ["a", "b"] });
  });
  afterAll(() => pool?.stop());

  const kubectl = async (context, ...args) => {
    const target = ["--kubeconfig", fleet.kubeconfigPath, "--context", context];
    const cache = `--cache-dir=${fleet.kubeconfigPath}.cache`;
    return (await promisify(execFile)(join(fleet.binDir, "kubectl"), [...target, cache, ...args])).stdout;
  };

  async function expectBuiltInRoles(context) {
    const rulesOf = (role) => kubectl(context, "get", "clusterrole", role, "-o=jsonpath={.rules}");
    expect(await rulesOf("admin")).toMatch(/^(?=.*"rolebindings")(?=.*"secrets")(?=.*"pods\/log")/);
    await kubectl(context, "create", "rolebinding", "team", "--clusterrole=edit", "--user=someone");
    const may = (...args) =>
      kubectl(context, "auth", "can-i", ...args, "--as=someone").catch(({ stdout }) => stdout);
    await expect.poll(() => may("create", "deployments"), { timeout: 20_000 }).toBe("yes\n");
    expect(await may("create", "rolebindings")).toBe("no\n");
  }

  it("starts with the built-in ClusterRoles aggregated", () => expectBuiltInRoles("a"));

  it("keeps the clusters' data and credentials apart", async () => {
    await kubectl("a", "create", "configmap", "only-in-a");
    await expect(kubectl("b", "get", "configmap", "only-in-a")).rejects.toThrow("NotFound");
    await expect(kubectl("b", "get", "ns", "--token", fleet.cluster("a").token)).rejects.toThrow("logged in");
  });

  it("installs the CRDs in a folder's files, again and again, and skips other objects", async () => {
    const crd = (plural, kind) => `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: ${plural}.example.com }
spec:
  group: example.com
  scope: Cluster
  names: { plural: ${plural}, kind: ${kind} }
  versions: [{ name: v1, served: yes, storage: yes, schema: { openAPIV3Schema: { type: object } } }]
`;
    const folder = mkdtempSync(join(tmpdir(), "crds-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const cluster = fleet.cluster("a");
    await expect(cluster.installCrds([folder])).rejects.toThrow("holds no CustomResourceDefinition");

    const documents = ["\ufeff# Generated", crd("nuts", "Nut"), "kind: Namespace\n", crd("bolts", "Bolt")];
    writeFileSync(join(folder, "all.yaml"), documents.join("\n---\n").replaceAll("\n", "\r\n"));
    await cluster.installCrds([folder]);
    writeFileSync(join(folder, "all.yaml"), documents.join("\n---\n").replaceAll("\n", "\r"));
    await cluster.installCrds([join(folder, "all.yaml")]);
    expect(await kubectl("a", "get", "--raw=/apis/example.com/v1")).toMatch(/^(?=.*"nuts")(?=.*"bolts")/);

    writeFileSync(join(folder, "clash.yml"), crd("screws", "Bolt"));
    await expect(cluster.installCrds([folder])).rejects.toThrow("already in use");
    await expect(cluster.installCrds(folder)).rejects.toThrow('"crds" must be an array');
  });

  it("stops one member, and brings it back with its data", async () => {
    await kubectl("b", "create", "configmap", "kept");
    await fleet.cluster("b").stop();
    await expect(kubectl("b", "get", "--raw=/readyz")).rejects.toThrow("refused");
    expect(await kubectl("a", "get", "--raw=/readyz")).toBe("ok");
    await fleet.compactStorage();
    await fleet.cluster("b").start();
    expect(await kubectl("b", "get", "configmap", "kept", "-o=name")).toBe("configmap/kept\n");
  });

  it("readies the pods that fit on a node, across a restart", async () => {
    const node = await fleet.cluster("b").addNode({ pods: "2" });
    const ready = () => kubectl("b", "get", "deployment", "web", "-o=jsonpath={.status.readyReplicas}");
    const pods = (path) => kubectl("b", "get", "pods", `-o=jsonpath={.items[*].${path}}`);
    const eventually = (read) => expect.poll(read, { timeout: 40_000 });
    node.allowStarts(1);
    await kubectl("b", "create", "deployment", "web", "--image=web", "--replicas=3");
    await eventually(() => pods("status.conditions[*].message")).toContain("Too many pods");
    await eventually(ready).toBe("1");

    await fleet.cluster("b").restart();
    node.allowStarts(Infinity);
    await node.resize({ pods: "3" });
    await eventually(ready).toBe("3");
    await kubectl("b", "scale", "deployment", "web", "--replicas=0");
    await eventually(() => pods("metadata.name")).toBe("");
  });

  it("freezes a member so that requests hang, and thaws it", async () => {
    fleet.cluster("a").freeze();
    await expect(kubectl("a", "get", "--raw=/readyz", "--request-timeout=1s")).rejects.toThrow(
      /Timeout|deadline/,
    );
    fleet.cluster("a").thaw();
    expect(await kubectl("a", "get", "--raw=/livez")).toBe("ok");
  });

  it("leaves its API servers to the pool's next fleet, as new, even if frozen or stopped", async () => {
    const crd = {
      apiVersion: "apiextensions.k8s.io/v1",
      kind: "CustomResourceDefinition",
      metadata: { name: "mice.example.com", finalizers: ["example.com/hold"] },
      spec: {
        group: "example.com",
        scope: "Cluster",
        names: { kind: "Mouse", plural: "mice" },
        versions: [
          { name: "v1", served: true, storage: true, schema: { openAPIV3Schema: { type: "object" } } },
        ],
      },
    };
    const takePort = (name) =>
      kubectl(name, "create", "service", "nodeport", "web", "--tcp=80", "--node-port=31000");
    writeFileSync(`${fleet.kubeconfigPath}.crd`, JSON.stringify(crd));
    await kubectl("a", "create", "--validate=false", "-f", `${fleet.kubeconfigPath}.crd`);
    await kubectl("a", "label", "namespace", "default", "used=yes");
    await kubectl("a", "delete", "clusterrole", "view");
    await kubectl("b", "create", "namespace", "used");
    // More than etcd gives in one answer.
    writeFileSync(`${fleet.kubeconfigPath}.blob`, "x".repeat(1_000_000));
    for (const index of [1, 2, 3, 4, 5])
      await kubectl(
        "b",
        "create",
        "configmap",
        `large-${index}`,
        `--from-file=blob=${fleet.kubeconfigPath}.blob`,
      );
    await takePort("a");
    await poll(async () => (await kubectl("a", "get", "--raw=/apis")).includes("example.com"));
    const last = fleet;
    last.cluster("a").freeze();
    await last.cluster("b").stop();
    await last.stop();

    fleet = await pool.startFleet({ clusters: ["c", "d"] });
    await last.cluster("a").stop();
    await expect(last.cluster("a").start()).rejects.toThrow("has been stopped");
    expect(fleet.clusters.map(({ server }) => server)).toEqual(last.clusters.map(({ server }) => server));
    expect(await kubectl("c", "get", "--raw=/apis")).not.toContain("example.com");
    expect(await kubectl("c", "get", "crds", "-o=name")).toBe("");
    expect(await kubectl("c", "get", "namespaces", "-l=used", "-o=name")).toBe("");
    expect(await kubectl("c", "get", "clusterrole", "view", "-o=name")).toContain("view");
    expect(await kubectl("d", "get", "nodes,pods,deployments", "-A", "-o=name")).toBe("");
    await expect(kubectl("d", "get", "namespace", "used")).rejects.toThrow("NotFound");
    await takePort("c");
    await expectBuiltInRoles("c");
  });
});

describe("leftovers", () => {
  let scratch;
  beforeEach(() => {
    scratch = mkdtempSync(join(tmpdir(), "leftovers-"));
    vi.stubEnv("TMPDIR", scratch);
  });
  afterEach(() => {
    vi.unstubAllEnvs();
    rmSync(scratch, { recursive: true });
  });
  const leftovers = () => [
    ...readdirSync(scratch),
    ...execFileSync("ps", ["-Aww", "-o", "args"], { encoding: "utf8" })
      .split("\n")
      .filter((line) => line.includes(scratch)),
  ];

  it("fails the start with the server's own words, and leaves none", async () => {
    const start = startFleet({ clusters: 2, apiServerFlags: { "no-such-flag": "1" } });
    await expect(start).rejects.toThrow(/kube-apiserver exited with 1 while starting: .*no-such-flag/);
    expect(leftovers()).toEqual([]);
  });

  it("leaves none of a pool whose fleet failed to start", async () => {
    const pool = await startFleetPool({ apiServerFlags: { "no-such-flag": "1" } });
    await expect(pool.startFleet({ clusters: 2 })).rejects.toThrow("no-such-flag");
    await pool.stop();
    expect(leftovers()).toEqual([]);
    await expect(pool.startFleet({ clusters: 1 })).rejects.toThrow("has been stopped");
  });

  it("leaves none when the start is cancelled", async () => {
    const stop = new AbortController();
    const start = startFleet({ clusters: 1, signal: stop.signal });
    await poll(() => leftovers().some((line) => line.includes("kube-apiserver")));
    stop.abort();
    await expect(start).rejects.toThrow(CancelledError);
    expect(leftovers()).toEqual([]);
  });

  it.each(["SIGINT", "SIGKILL"])("leaves none when its owner's process group gets %s", async (signal) => {
    const program = `(await import("./dist/index.js")).startFleet({ clusters: 1 })`;
    const owner = spawn(process.execPath, ["--input-type=module", "-e", program], { detached: true });
    await poll(() => leftovers().some((line) => line.includes("kube-apiserver")));
    process.kill(-owner.pid, signal);
    await once(owner, "exit");
    await expect.poll(leftovers, { timeout: 20_000 }).toEqual([]);
  });

  it("names what a given folder lacks", async () => {
    await expect(startFleet({ clusters: 1, binDir: scratch })).rejects.toThrow(
      `${scratch} lacks etcd, kube-apiserver`,
    );
  });
});

it.each([[0], [["a", "a"]], [["../a"]]])("refuses clusters: %j", async (clusters) => {
  await expect(startFleet({ clusters })).rejects.toThrow(RangeError);
});

it("hands out each port once", async () => {
  const ports = await Promise.all(Array.from({ length: 500 }, reservePort));
  expect(new Set(ports).size).toBe(500);
});
