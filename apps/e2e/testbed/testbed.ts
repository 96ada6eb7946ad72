import { execFile } from "node:child_process";
import { mkdir, mkdtemp, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { crdNamed, createCrd } from "@fedkit/crd-fixtures";
import { FederationClient, defaultTypes } from "@fedkit/federation-client";
import { approveRemovals, heldRemovals, install, join as joinMember } from "@fedkit/federation-client/admin";
import { configName, dnsEndpoints, isNamespaceType } from "@fedkit/federation-core/api";
import { builtInTypeOf } from "@fedkit/federation-core/manifests";
import { KubeClient, builtInTypes, isServed, loadKubeConfig } from "@fedkit/kube-client";
import { poll } from "@fedkit/wait-utils";
import { afterAll, afterEach, expect, onTestFinished } from "vitest";
import { Agents } from "./agents.js";
import { ControllerRun, Run } from "./binary.js";
import { fleetFor } from "./fleets.js";
import { comesToMatch, countWrites, entryOf } from "./observe.js";
import { patiently } from "./patience.js";
import { everywhere } from "./samples.js";

/** So that a test sees a member fail or return within a second or so. */
export const quickHealth = { clusterHealthCheck: { period: "300ms", timeout: "5s", failureThreshold: 2 } };

/** For files that seldom wait for a member to fail, since quick probes are half of what a fleet at rest costs. */
export const calmHealth = { clusterHealthCheck: { period: "2s", timeout: "10s", failureThreshold: 2 } };

/** The garbage collector's deletes can come 30 s late, in another test. */
const isCollected = ({ verb, resource }) => verb === "DELETE" && resource.endsWith("propagatedversions");

/** A host and members, shared by the tests of one file. */
export class Testbed {
  controller;
  #names = 0;
  /** The agents that `federated` has started, by member. */
  #firstAgents = new Map();

  /** Plain clusters, with nothing installed. Those in `outsiders` are never joined. */
  static async bare(members = ["a", "b"], { outsiders = [], ...fleetOptions } = {}) {
    const bed = new Testbed();
    bed.members = members;
    bed.fleet = await fleetFor({ clusters: ["host", ...members, ...outsiders], ...fleetOptions });
    afterAll(async () => {
      await Promise.all([bed.controller?.stop("SIGKILL"), bed.agents?.close()]);
      await bed.fleet.stop();
    });
    afterEach(({ task }) => {
      if (task.result?.state === "fail" && bed.controller)
        console.log(bed.controller.stdout.split("\n").slice(-25).join("\n"), bed.controller.stderr);
      expect(bed.controller?.logs.filter(({ level }) => level === "error") ?? []).toEqual([]);
    });
    bed.clients = {};
    for (const { name } of bed.fleet.clusters) {
      bed.clients[name] = new KubeClient(await bed.#connection(name));
    }
    bed.host = bed.clients.host;
    bed.federation = new FederationClient(bed.host, { members: bed.clients });
    return bed;
  }

  /** Installed and joined, with the controller running. With `agents`, it has a gateway that those members dial. */
  static async federated({
    members = ["a", "b"],
    agents,
    config = {},
    controllerArgs = [],
    ...fleetOptions
  } = {}) {
    const bed = await Testbed.bare(members, fleetOptions);
    await install(bed.host);
    await bed.configure({ ...quickHealth, ...config });
    if (agents) bed.agents = await Agents.of(bed);
    await Promise.all(members.filter((name) => !agents?.includes(name)).map((name) => bed.join(name)));
    await bed.startController(...controllerArgs);
    await Promise.all(agents?.map((name) => bed.agents.join(name)) ?? []);
    bed.#firstAgents = new Map(bed.agents?.runs);
    await Promise.all(members.map((name) => bed.federation.waitForCluster(name)));
    return bed;
  }

  #connection(context) {
    return loadKubeConfig({ path: this.fleet.kubeconfigPath, context });
  }

  /** As `fedkit join` does, without the cost of a process. */
  async join(clusterName) {
    const member = await this.#connection(clusterName);
    await joinMember(this.host, { clusterName, member, hostClusterName: "host" });
  }

  get env() {
    return { KUBECONFIG: this.fleet.kubeconfigPath };
  }

  fedkit(...args) {
    return new Run(args, { env: this.env }).ended;
  }

  async kubectl(...args) {
    const env = { ...process.env, ...this.env, KUBECACHEDIR: await this.folder() };
    return (await promisify(execFile)(join(this.fleet.binDir, "kubectl"), args, { env })).stdout;
  }

  /** They came in Kubernetes 1.30. */
  hasAdmissionPolicies() {
    return isServed(this.host, builtInTypeOf("admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicy"));
  }

  addDnsEndpointCrd() {
    const { group, version, plural, kind } = dnsEndpoints;
    const { spec } = crdNamed(kind);
    const versions = [{ ...spec.versions[0], name: version }];
    return createCrd(this.host, {
      metadata: {
        name: `${plural}.${group}`,
        annotations: { "api-approved.kubernetes.io": "unapproved, for tests" },
      },
      spec: { ...spec, group, versions },
    });
  }

  async succeed(...args) {
    const { code, stdout, stderr } = await this.fedkit(...args);
    expect(code, stderr).toBe(0);
    return stdout;
  }

  /** Runs a command, and checks that it wrote to no cluster. No controller may be at work meanwhile. */
  async withoutWrites(...args) {
    const ours = /kubefed|customresourcedefinitions|namespaces|secrets|role|webhook/;
    const writes = () =>
      Promise.all(
        Object.values(this.clients).map((client) =>
          countWrites(client, (labels) => ours.test(labels.group + labels.resource) && !isCollected(labels)),
        ),
      );
    const before = await writes();
    const result = await this.fedkit(...args);
    expect(await writes()).toEqual(before);
    return result;
  }

  /** Checks that a command fails with one line, and writes nothing. */
  async refuses(args, message) {
    const { code, stdout, stderr } = await this.withoutWrites(...args);
    expect({ code, stdout }).toEqual({ code: 255, stdout: "" });
    expect(stderr).toMatch(/^fedkit: .*\n$/);
    expect(stderr).toMatch(message);
  }

  /** A new folder with these files, which goes with the fleet's own. */
  async folder(files = {}) {
    const folder = await mkdtemp(join(dirname(this.fleet.kubeconfigPath), "files-"));
    for (const [name, text] of Object.entries(files)) {
      await mkdir(dirname(join(folder, name)), { recursive: true });
      await writeFile(join(folder, name), text);
    }
    return folder;
  }

  async file(name, text) {
    return join(await this.folder({ [name]: text }), name);
  }

  /** It also waits for the agents of `federated` to come back, unless a test has stopped or replaced them. */
  async startController(...args) {
    await this.stopController();
    const gateway = this.agents ? ["--gateway-addr=127.0.0.1:0"] : [];
    this.controller = new ControllerRun([...gateway, ...args], { env: this.env });
    await this.agents?.balancer.leadTo(this.controller);
    await this.controller.ready();
    await this.agents?.gatewayRecorded();
    for (const [name, run] of this.#firstAgents)
      if (this.agents.runs.get(name) === run)
        await this.controller.printed(RegExp(`"cluster":"${name}","msg":"agent connected"`));
  }

  async stopController() {
    if (this.controller) expect(await this.controller.stop()).toMatchObject({ code: 0, stderr: "" });
    this.controller = undefined;
  }

  /** Merges into the KubeFedConfig's spec, and waits until a running controller has taken it up. */
  async configure(spec) {
    const ref = this.federation.systemRef(configName);
    const starts = () => this.controller?.logs.filter(({ msg }) => msg === "settings applied").length;
    const [before, settings] = [starts(), await this.federation.settings()];
    await this.federation.configs.patch(ref, { spec });
    const changed = JSON.stringify(settings) !== JSON.stringify(await this.federation.settings());
    if (before && changed) await poll(() => starts() > before, { description: "the new settings to apply" });
  }

  /** As `configure`, until the test ends. */
  async configureForTest(spec) {
    const stored = (await this.federation.configs.get(this.federation.systemRef(configName))).spec;
    onTestFinished(() =>
      this.configure(Object.fromEntries(Object.keys(spec).map((key) => [key, stored[key] ?? null]))),
    );
    await this.configure(spec);
  }

  uniqueName() {
    return `test-${++this.#names}`;
  }

  /** A new namespace on the host alone. */
  async hostNamespace(labels = {}) {
    const name = this.uniqueName();
    await this.host.resource(builtInTypes.namespaces).create({ metadata: { name, labels } });
    return name;
  }

  /** A new namespace, federated and propagated. */
  async namespace(placement = everywhere) {
    const name = await this.hostNamespace();
    await (await this.create(defaultTypes.namespaces, { namespace: name, name }, { placement })).propagated();
    return name;
  }

  /** Creates a federated object, placed everywhere unless the spec says otherwise. */
  async create(type, metadata, spec) {
    await this.federation.resource(type).create({ metadata, spec: { placement: everywhere, ...spec } });
    return new Subject(this, type, { namespace: metadata.namespace, name: metadata.name });
  }

  /** Stops a member until the returned function is called, or the test ends. */
  async stopMember(name) {
    const cluster = this.fleet.cluster(name);
    const bringBack = async () => {
      await cluster.start();
      await this.federation.waitForCluster(name);
    };
    onTestFinished(bringBack);
    await cluster.stop();
    await this.federation.waitForCluster(name, { ready: false });
    return bringBack;
  }

  /** Writes to KubeFed's own kinds on the host. */
  hostWrites() {
    return countWrites(this.host, (labels) => labels.group.endsWith("kubefed.io") && !isCollected(labels));
  }

  /** Writes to objects of these types in the members. Status is the members' own business. */
  async memberWrites(...types) {
    const isCounted = ({ resource, subresource }) =>
      !subresource && types.some(({ target }) => target.plural === resource);
    const counts = await Promise.all(this.members.map((name) => countWrites(this.clients[name], isCounted)));
    return counts.reduce((sum, count) => sum + count);
  }

  async events(namespace) {
    return this.host.resource(builtInTypes.events).list({ namespace });
  }
}

/** One federated object and its copies. */
export class Subject {
  constructor(bed, type, ref) {
    Object.assign(this, { bed, type, ref, resource: bed.federation.resource(type) });
    this.copyRef = isNamespaceType(type) ? { name: ref.name } : ref;
  }

  get = () => this.resource.get(this.ref);
  patch = (patch) => this.resource.patch(this.ref, patch);
  place = (placement) => this.resource.update(this.ref, ({ spec }) => (spec.placement = placement));
  propagated = () => this.resource.waitUntilPropagated(this.ref, patiently);
  copy = (cluster) => this.resource.copies.find(this.ref, cluster);
  editCopy = (cluster, patch) =>
    this.bed.clients[cluster].resource(this.type.target).patch(this.copyRef, patch);
  /** As the copy's own controller would. */
  editStatus = (cluster, status) =>
    this.bed.clients[cluster]
      .resource(this.type.target)
      .patch(this.copyRef, { status }, { subresource: "status" });
  matching = (...clusters) => this.resource.copies.waitUntilMatching(this.ref, { clusters, ...patiently });
  goneFrom = (...clusters) => this.resource.copies.waitUntilGone(this.ref, { clusters, ...patiently });
  /** As `kubectl delete` does. */
  delete = () => this.bed.host.resource(this.type.federated).delete(this.ref);
  gone = () => this.resource.waitUntilGone(this.ref, patiently);

  /** Waits until the controller holds the removal from this cluster for this cause, and approves it. */
  async approveRemoval(cluster, cause) {
    const entry = async () => entryOf(await this.get(), cluster);
    await comesToMatch(entry, { status: "RemovalHeld" });
    const { removals } = await heldRemovals(this.bed.host, { ...this.ref, type: this.type.name, cluster });
    expect(removals).toMatchObject([{ cause }]);
    await approveRemovals(this.bed.host, removals);
  }
}
