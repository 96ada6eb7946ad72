import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { isatty } from "node:tty";
import type { CredentialRequest, Credentials } from "./access.js";
import { messageOf } from "../errors/errors.js";
import { isJsonObject, stringifyJson, valueAt, type JsonObject } from "../json/json.js";
import { parseYaml } from "../yaml/parse.js";

/** A kubeconfig user's `exec`. */
export interface ExecConfig {
  command?: string;
  args?: string[] | null;
  env?: { name: string; value?: string | null }[] | null;
  apiVersion?: string;
  installHint?: string;
  provideClusterInfo?: boolean;
  interactiveMode?: "Never" | "IfAvailable" | "Always";
}

export interface ExecOptions {
  /** The program is killed after this long. Default: never, since it may be waiting for a login. */
  timeoutMs?: number | undefined;
  /** Discards its standard error, which may hold a credential. */
  isQuiet?: boolean | undefined;
}

/** Gets credentials from a program, under the ExecCredential contract of kubectl. */
export class ExecPlugin {
  readonly #config: ExecConfig;
  readonly #describeCluster: () => Promise<JsonObject>;
  readonly #options: ExecOptions;
  #issued: Credentials | undefined;
  #lastCall: Promise<unknown> = Promise.resolve();

  /** `describeCluster` gives the ExecCredential's `spec.cluster`, for a plugin with `provideClusterInfo`. */
  constructor(config: ExecConfig, describeCluster: () => Promise<JsonObject>, options: ExecOptions = {}) {
    this.#options = options;
    this.#config = config;
    this.#describeCluster = describeCluster;
  }

  /** Whether it gets our standard input. It never does when that is a pipe, which may hold manifests. */
  get isInteractive(): boolean {
    return this.#config.interactiveMode !== "Never" && isatty(0);
  }

  /** Runs the program only if its last credentials have expired or were rejected, and never twice at once. */
  credentials({ rejected, signal }: CredentialRequest = {}): Promise<Credentials> {
    const call = this.#lastCall.then(async () => {
      const issued = this.#issued;
      const wasRejected =
        rejected &&
        rejected.headers?.Authorization === issued?.headers?.Authorization &&
        rejected.cert === issued?.cert;
      if (issued && !wasRejected && Date.now() < (issued.expiresAtMs ?? Infinity)) return issued;
      this.#issued = undefined;
      return (this.#issued = credentialsIn(await this.#run(signal)));
    });
    this.#lastCall = call.catch(() => undefined);
    return call;
  }

  async #run(signal: AbortSignal | undefined): Promise<string> {
    const { command, args, installHint, interactiveMode } = this.#config;
    if (!command) throw new Error("the kubeconfig's exec has no command");
    if (interactiveMode === "Always" && !this.isInteractive)
      throw new Error(`the plugin ${command} needs a terminal on standard input`);

    const env = await this.#environment();
    signal?.throwIfAborted();
    const { timeoutMs, isQuiet } = this.#options;
    const deadline = timeoutMs === undefined ? undefined : AbortSignal.timeout(timeoutMs);
    const child = spawn(command, args ?? [], {
      env,
      signal: deadline && signal ? AbortSignal.any([signal, deadline]) : (deadline ?? signal),
      killSignal: deadline ? "SIGKILL" : "SIGTERM",
      stdio: [this.isInteractive ? "inherit" : "ignore", "pipe", isQuiet ? "ignore" : "inherit"],
    });
    // Once the program has exited, the signal no longer reaches it, while its own children may hold the pipe.
    deadline?.addEventListener("abort", () => child.stdout.destroy());
    const [output] = await Promise.all([text(child.stdout), once(child, "close")]).catch((cause: unknown) => {
      // A process that the plugin started may hold the pipe open, and with it our own process.
      child.stdout.destroy();
      if (deadline?.aborted)
        throw new Error(`the plugin ${command} gave no answer within ${(timeoutMs ?? 0) / 1000} s`);
      const problem =
        (cause as NodeJS.ErrnoException).code === "ENOENT"
          ? `was not found${installHint ? `. ${installHint.replace(/[\s\p{Cc}]+/gu, " ")}` : ""}`
          : `can't be run (${messageOf(cause)})`;
      throw new Error(`the plugin ${command} ${problem}`);
    });
    if (child.exitCode === 0) return output;
    throw new Error(
      `the plugin ${command} failed with ${child.signalCode ?? `exit code ${String(child.exitCode)}`}`,
    );
  }

  async #environment(): Promise<NodeJS.ProcessEnv> {
    const { apiVersion = "client.authentication.k8s.io/v1beta1", env, provideClusterInfo } = this.#config;
    const cluster = provideClusterInfo ? await this.#describeCluster() : undefined;
    const spec = { cluster, interactive: this.isInteractive };
    return {
      ...process.env,
      ...Object.fromEntries((env ?? []).map(({ name, value }) => [name, value ?? ""])),
      KUBERNETES_EXEC_INFO: stringifyJson({ kind: "ExecCredential", apiVersion, spec }),
    };
  }
}

/** Its errors never quote the output. */
function credentialsIn(output: string): Credentials {
  let answer: unknown;
  try {
    // kubectl's decoder takes YAML too.
    [answer] = parseYaml(output, { duplicateKeys: "lastWins" });
  } catch {
    answer = undefined;
  }
  if (!isJsonObject(answer)) throw new Error("the plugin's output is not JSON");
  const [token, cert, key, expiry] = [
    "token",
    "clientCertificateData",
    "clientKeyData",
    "expirationTimestamp",
  ]
    .map((field) => valueAt(answer, "status", field))
    .map((value) => (typeof value === "string" && value ? value : undefined));
  if (!cert !== !key) throw new Error("the plugin gave only one of a client certificate and its key");
  if (!token && !cert) throw new Error("the plugin gave neither a token nor a client certificate");
  return {
    headers: token ? { Authorization: `Bearer ${token.trim()}` } : {},
    cert,
    key,
    expiresAtMs: Date.parse(expiry ?? "") || undefined,
  };
}
