import type { Cancellable } from "@fedkit/wait-utils";
import { Gate } from "../processes/gate.js";
import type { Janitor } from "../processes/janitor.js";
import { reservePort } from "../processes/ports.js";
import { ApiServer } from "./api-server.js";
import { prepareEtcd, type Etcd } from "./etcd.js";

/** An etcd and a gate, and the API servers that use them. */
export interface Backend {
  etcd: Etcd;
  /** The server may have yet to be started. */
  apiServerFor: (name: string, starting: Cancellable) => Promise<ApiServer>;
  stop(): Promise<void>;
}

/** If it fails to start, no process is left. Each API server that it gives is new, and keeps its files with `janitor`. */
export async function startBackend(
  binDir: string,
  janitor: Janitor,
  flags: Readonly<Record<string, string>> | undefined,
  starting: Cancellable,
): Promise<Backend> {
  const etcd = await prepareEtcd(binDir, janitor);
  const gate = await Gate.prepare();
  const processes = [etcd.process, gate];

  async function apiServerFor(name: string) {
    const port = await reservePort();
    const server = new ApiServer({ name, port, binDir, etcdUrl: etcd.url, gate, janitor, flags });
    processes.push(server.process);
    return server;
  }

  async function stop() {
    await Promise.all(processes.map((process) => process.stop()));
  }

  try {
    await Promise.all(processes.map((process) => process.start(starting)));
  } catch (error) {
    await stop();
    throw error;
  }
  return { etcd, apiServerFor, stop };
}
