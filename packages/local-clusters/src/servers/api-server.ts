import { generateKeyPairSync, randomBytes } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Cancellable } from "@fedkit/wait-utils";
import { send } from "../access/api-access.js";
import type { Gate } from "../processes/gate.js";
import type { Janitor } from "../processes/janitor.js";
import type { Access } from "../access/kubeconfig.js";
import { ServerProcess } from "../processes/server-process.js";

interface ApiServerOptions {
  /** Names its folder and its keys in etcd. */
  name: string;
  port: number;
  binDir: string;
  etcdUrl: string;
  gate: Gate;
  janitor: Janitor;
  flags: Readonly<Record<string, string>> | undefined;
}

/** A kube-apiserver, with its address and credentials. */
export class ApiServer implements Access {
  readonly name: string;
  readonly server: string;
  readonly token = randomBytes(24).toString("hex");
  readonly process: ServerProcess;
  readonly gate: Gate;
  readonly accountsKeyPath: string;
  readonly certificatePath: string;
  #authority: string | undefined;

  constructor({ name, port, binDir, etcdUrl, gate, janitor, flags }: ApiServerOptions) {
    const folder = join(janitor.folder, "clusters", name);
    this.name = name;
    this.gate = gate;
    this.server = `https://127.0.0.1:${port}`;
    this.accountsKeyPath = join(folder, "accounts.key");
    this.certificatePath = join(folder, "apiserver.crt");

    const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
    mkdirSync(folder, { recursive: true });
    writeFileSync(this.accountsKeyPath, privateKey.export({ type: "sec1", format: "pem" }));
    writeFileSync(join(folder, "tokens.csv"), `${this.token},admin,admin,system:masters\n`);

    this.process = new ServerProcess({
      program: join(binDir, "kube-apiserver"),
      logFile: join(folder, "kube-apiserver.log"),
      janitor,
      // A webhook's Service must first be resolved to its address, which then passes the gate.
      env: { ...gate.env, NO_PROXY: ".svc" },
      flags: {
        "bind-address": "127.0.0.1",
        "advertise-address": "127.0.0.1",
        "secure-port": port,
        "endpoint-reconciler-type": "none",
        "cert-dir": folder,
        "etcd-servers": etcdUrl,
        "etcd-prefix": `/${name}`,
        "token-auth-file": join(folder, "tokens.csv"),
        "authorization-mode": "RBAC",
        "service-account-issuer": "https://kubernetes.default.svc",
        "service-account-key-file": this.accountsKeyPath,
        "service-account-signing-key-file": this.accountsKeyPath,
        "service-cluster-ip-range": "10.96.0.0/16",
        "egress-selector-config-file": gate.egressConfigPath,
        // Before it proxies to a node, the server would look the node's host name up in DNS.
        "kubelet-preferred-address-types": "InternalIP,ExternalIP",
        ...flags,
      },
      isReady: (signal) => this.serves(["/readyz", "/api/v1/namespaces/default"], signal),
    });
  }

  /** The API server makes its own certificate on its first start. */
  get certificateAuthority(): string {
    return this.#authority ?? readFileSync(this.certificatePath, "utf8");
  }

  /** Resolves once it is ready, whether or not it was running. */
  async start(options: Cancellable = {}): Promise<void> {
    await this.process.start(options);
    this.#authority = this.certificateAuthority;
  }

  async serves(paths: readonly string[], signal: AbortSignal): Promise<boolean> {
    for (const path of paths) {
      if ((await send(this, { path, signal })).resume().statusCode !== 200) return false;
    }
    return true;
  }
}
