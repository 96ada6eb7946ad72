import { writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Cancellable } from "@fedkit/wait-utils";
import { gateProgram } from "./gate-program.js";
import { Janitor } from "./janitor.js";
import { reservePort } from "./ports.js";
import { ServerProcess } from "./server-process.js";

/** A socket's path holds about 100 bytes, of which the gate's own folder and file take 30. */
const folderForSockets = () => (Buffer.byteLength(tmpdir()) <= 70 ? tmpdir() : "/tmp");

/**
 * The proxy that keeps the servers on loopback. It is a process of its own, so it answers while its owner is busy. If it
 * dies, calls through it fail.
 */
export class Gate {
  /** Sends a Go program's HTTP requests here, apart from those for loopback. */
  readonly env: Readonly<Record<string, string>>;
  /** For an API server, which then dials every webhook, APIService, pod and node through the gate. */
  readonly egressConfigPath: string;
  readonly #janitor: Janitor;
  readonly #process: ServerProcess;

  /** It must be stopped even if it is never started. */
  static async prepare(): Promise<Gate> {
    const port = await reservePort();
    return new Gate(port, await Janitor.start(join(folderForSockets(), "fedkit-gate-")));
  }

  private constructor(port: number, janitor: Janitor) {
    const [url, socket] = [`http://127.0.0.1:${port}`, join(janitor.folder, "gate.sock")];
    this.env = { HTTP_PROXY: url, HTTPS_PROXY: url };
    this.egressConfigPath = join(janitor.folder, "egress.json");
    writeFileSync(this.egressConfigPath, JSON.stringify(egressThrough(socket)));
    this.#janitor = janitor;
    this.#process = new ServerProcess({
      program: process.execPath,
      args: ["-e", gateProgram, "--"],
      flags: { port, socket },
      env: { NODE_OPTIONS: "" },
      logFile: join(janitor.folder, "gate.log"),
      janitor,
      isReady: async (signal) => (await (await fetch(url, { signal })).text()).startsWith("local-clusters"),
    });
  }

  start(options: Cancellable): Promise<void> {
    return this.#process.start(options);
  }

  async stop(): Promise<void> {
    await this.#process.stop();
    await this.#janitor.cleanUp();
  }
}

/** Webhooks with a `url` count as the control plane. Services, pods and nodes count as the cluster. */
function egressThrough(udsName: string) {
  const connection = { proxyProtocol: "HTTPConnect", transport: { uds: { udsName } } };
  return {
    apiVersion: "apiserver.k8s.io/v1beta1",
    kind: "EgressSelectorConfiguration",
    egressSelections: ["controlplane", "cluster"].map((name) => ({ name, connection })),
  };
}
