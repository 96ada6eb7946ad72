import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { text } from "node:stream/consumers";
import type { Cancellable } from "@fedkit/wait-utils";
import { coreDnsFor, traefikFor, type AddOn, type IngressOptions } from "./add-ons.js";
import { send } from "../access/api-access.js";
import type { ApiServer } from "./api-server.js";
import { MissingBinariesError, type CacheOptions } from "../binaries/cache.js";
import { applyCrds, readCrds, type CrdSource } from "../access/crds.js";
import type { Janitor } from "../processes/janitor.js";
import { kubeconfigFor, type Access } from "../access/kubeconfig.js";
import { ServerProcess, type ServerOptions } from "../processes/server-process.js";
import { Kubelet, type NodeOptions, type SimulatedNode } from "./simulated-node.js";

export interface LocalCluster extends Readonly<Access> {
  /** A kubeconfig for this cluster alone. */
  readonly kubeconfigPath: string;
  /** The administrator's login. With it, a cluster can be passed to any fedkit package in place of a kubeconfig. */
  readonly credentials: () => { ca: string; headers: { authorization: string } };
  /** Creates or updates CRDs, and resolves once the cluster serves their types. */
  installCrds(crds: readonly CrdSource[], options?: Cancellable): Promise<void>;
  /** Kills the control plane. Its data, address and credentials stay. */
  stop(): Promise<void>;
  /** Starts a stopped cluster, and resolves once it is ready. */
  start(options?: Cancellable): Promise<void>;
  restart(options?: Cancellable): Promise<void>;
  /** Suspends the control plane: sockets stay open, and nothing answers. */
  freeze(): void;
  thaw(): void;
  /** Adds a node whose pods become ready without running. The first one starts the real kube-scheduler. */
  addNode(options?: NodeOptions): Promise<SimulatedNode>;
  /** Starts a real Traefik as the cluster's Ingress controller, and resolves with where it listens. */
  addIngressController(options?: IngressOptions): Promise<{ address: string; port: number }>;
  /** Starts a real CoreDNS for `cluster.local`, and resolves with where it listens. */
  addDns(options?: CacheOptions): Promise<{ address: string; port: number }>;
}

interface ControlPlaneOptions {
  name: string;
  apiServer: ApiServer;
  binDir: string;
  janitor: Janitor;
  controllers: readonly string[];
  controllerManagerFlags: Readonly<Record<string, string>> | undefined;
}

export class ControlPlane implements LocalCluster {
  readonly name: string;
  readonly server: string;
  readonly token: string;
  readonly kubeconfigPath: string;
  readonly #options: ControlPlaneOptions;
  readonly #apiServer: ApiServer;
  readonly #clients: ServerProcess[] = [];
  readonly #addOns: AddOn[] = [];
  readonly #kubelets: Kubelet[] = [];
  #running = new AbortController();
  #scheduler: ServerProcess | undefined;
  #isRetired = false;

  constructor(options: ControlPlaneOptions) {
    this.#options = options;
    this.name = options.name;
    this.#apiServer = options.apiServer;
    this.server = options.apiServer.server;
    this.token = options.apiServer.token;
    this.kubeconfigPath = this.#file("kubeconfig");
    mkdirSync(this.#file(""), { recursive: true });
    if (options.controllers.length > 0) this.#addControllerManager();
  }

  get certificateAuthority(): string {
    return this.#apiServer.certificateAuthority;
  }

  readonly credentials = () => ({
    ca: this.certificateAuthority,
    headers: { authorization: `Bearer ${this.token}` },
  });

  async installCrds(crds: readonly CrdSource[], options: Cancellable = {}): Promise<void> {
    await applyCrds(this, await readCrds(crds), options);
  }

  async start(options: Cancellable = {}): Promise<void> {
    if (this.#isRetired) throw new Error(`The fleet of ${this.name} has been stopped`);
    await this.#apiServer.start(options);
    writeFileSync(this.kubeconfigPath, kubeconfigFor([this]), { mode: 0o600 });
    await Promise.all(this.#clients.map((client) => client.start(options)));
    if (!this.#running.signal.aborted) return;
    this.#running = new AbortController();
    for (const kubelet of this.#kubelets) void kubelet.run(this.#running.signal);
  }

  async stop(): Promise<void> {
    this.#running.abort();
    await Promise.all(this.#processes.map((process) => process.stop()));
  }

  /** Ends all but the API server, which it leaves thawed and never touches again. */
  async retire(): Promise<void> {
    this.#running.abort();
    await Promise.all(this.#clients.map((client) => client.stop()));
    for (const { close } of this.#addOns) close?.();
    this.thaw();
    this.#isRetired = true;
  }

  async restart(options?: Cancellable): Promise<void> {
    await this.stop();
    await this.start(options);
  }

  freeze(): void {
    for (const process of this.#processes) process.send("SIGSTOP");
  }

  thaw(): void {
    for (const process of this.#processes) process.send("SIGCONT");
  }

  async addNode({
    name = `node${this.#kubelets.length + 1}`,
    ...options
  }: NodeOptions = {}): Promise<SimulatedNode> {
    const scheduler = (this.#scheduler ??= this.#addScheduler());
    const kubelet = new Kubelet(this, name);
    this.#kubelets.push(kubelet);
    await kubelet.register(options);
    await scheduler.start();
    void kubelet.run(this.#running.signal);
    return kubelet;
  }

  async addIngressController(options: IngressOptions = {}): Promise<{ address: string; port: number }> {
    return this.#startAddOn(await traefikFor(this, this.#file("traefik.token"), options), options);
  }

  async addDns(options: CacheOptions = {}): Promise<{ address: string; port: number }> {
    return this.#startAddOn(await coreDnsFor(this, this.#file("Corefile"), options), options);
  }

  get #processes() {
    return this.#isRetired ? [] : [this.#apiServer.process, ...this.#clients];
  }

  async #startAddOn(addOn: AddOn, options: Cancellable) {
    const { server, address, port } = addOn;
    this.#addOns.push(addOn);
    await this.#addClient(server).start(options);
    return { address, port };
  }

  #addScheduler() {
    const { binDir } = this.#options;
    if (!existsSync(join(binDir, "kube-scheduler"))) {
      throw new MissingBinariesError(`${binDir} lacks kube-scheduler, which nodes need. Add it.`);
    }
    return this.#addComponent("kube-scheduler", () => Promise.resolve(true));
  }

  #addControllerManager() {
    const { controllers, controllerManagerFlags } = this.#options;
    // It serves no port, so its first piece of work is the sign that it runs.
    const proof = controllers.includes("serviceaccount")
      ? ["/api/v1/namespaces/default/serviceaccounts/default"]
      : [];
    // Only the first start waits for the roles, since the user may change them afterwards.
    let hasRoles = !controllers.includes("clusterrole-aggregation");
    const isReady = async (signal: AbortSignal) =>
      (await this.#apiServer.serves(proof, signal)) && (hasRoles ||= await this.#hasAggregatedRoles(signal));
    this.#addComponent("kube-controller-manager", isReady, {
      controllers: controllers.join(","),
      "service-account-private-key-file": this.#apiServer.accountsKeyPath,
      "root-ca-file": this.#apiServer.certificatePath,
      "kube-api-qps": 200,
      "kube-api-burst": 400,
      ...controllerManagerFlags,
    });
  }

  /** The right to read logs starts in "view", and reaches "admin" last, by way of "edit". */
  async #hasAggregatedRoles(signal: AbortSignal): Promise<boolean> {
    const path = "/apis/rbac.authorization.k8s.io/v1/clusterroles/admin";
    return (await text(await send(this, { path, signal }))).includes('"pods/log"');
  }

  #addComponent(name: string, isReady: ServerOptions["isReady"], ownFlags?: ServerOptions["flags"]) {
    const flags = { kubeconfig: this.kubeconfigPath, "secure-port": 0, "leader-elect": false, ...ownFlags };
    return this.#addClient({ program: join(this.#options.binDir, name), flags, isReady });
  }

  /** From now on the server starts, stops and freezes with the cluster. */
  #addClient(server: AddOn["server"]) {
    const logFile = this.#file(`${basename(server.program)}.log`);
    const env = { ...server.env, ...this.#apiServer.gate.env };
    const client = new ServerProcess({ ...server, env, logFile, janitor: this.#options.janitor });
    this.#clients.push(client);
    return client;
  }

  #file(name: string): string {
    return join(this.#options.janitor.folder, "clusters", this.name, name);
  }
}
