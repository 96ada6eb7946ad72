import { spawn, type ChildProcess } from "node:child_process";
import { closeSync, openSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { poll, type Cancellable } from "@fedkit/wait-utils";
import type { Janitor } from "./janitor.js";

export interface ServerOptions {
  program: string;
  /** These come before the flags. */
  args?: readonly string[];
  flags: Record<string, string | number | boolean>;
  env?: Record<string, string>;
  logFile: string;
  janitor: Janitor;
  /** Polled after each start. An error counts as "not yet". */
  isReady: (signal: AbortSignal) => Promise<boolean>;
}

/** Inside a pod, some servers would prefer that pod's cluster to their kubeconfig. A proxy leads beyond loopback. */
const notInherited = /^(KUBERNETES_SERVICE_(HOST|PORT)|(HTTPS?|ALL|NO)_PROXY)$/i;

/** One server program that can be started again with the same flags. */
export class ServerProcess {
  readonly #options: ServerOptions;
  #running: { child: ChildProcess; ended: Promise<string> } | undefined;

  constructor(options: ServerOptions) {
    this.#options = options;
  }

  /** Resolves once the server is ready. Rejects with the end of its log if it exits first. */
  async start({ signal }: Cancellable = {}): Promise<void> {
    const { program, logFile, isReady } = this.#options;
    const { ended } = (this.#running ??= this.#spawn());
    let ending: string | undefined;
    void ended.then((how) => (ending = how));

    await poll(async (checking) => ending !== undefined || (await isReady(checking)), {
      description: `${basename(program)} to be ready`,
      timeoutMs: 180_000,
      tolerate: () => true,
      signal,
    });
    if (ending === undefined) return;
    const lastLine = readFileSync(logFile, "utf8").trim().split("\n").at(-1);
    throw new Error(`${basename(program)} ${ending} while starting${lastLine ? `: ${lastLine}` : ""}`);
  }

  /** Kills at once: a graceful API server waits a minute for its watches, and etcd holds all state. */
  async stop(): Promise<void> {
    this.send("SIGKILL");
    await this.#running?.ended;
  }

  send(signal: NodeJS.Signals): void {
    this.#running?.child.kill(signal);
  }

  #spawn() {
    const { program, args = [], flags, env, logFile, janitor } = this.#options;
    const flagArgs = Object.entries(flags).map(([name, value]) => `--${name}=${String(value)}`);
    const inherited = Object.entries(process.env).filter(([name]) => !notInherited.test(name));
    const log = openSync(logFile, "a");
    // Detached, so that Ctrl-C reaches only the owner, which may still need the servers while it winds down.
    const child = spawn(program, [...args, ...flagArgs], {
      detached: true,
      stdio: ["ignore", log, log],
      env: { ...Object.fromEntries(inherited), ...env },
    });
    closeSync(log);
    const release = child.pid === undefined ? undefined : janitor.adopt(child.pid);
    const ended = new Promise<string>((resolve) => {
      child.once("error", (error) => resolve(`could not run (${error.message})`));
      child.once("exit", (code, signal) => resolve(`exited with ${String(code ?? signal)}`));
    }).finally(() => {
      release?.();
      this.#running = undefined;
    });
    return { child, ended };
  }
}
