import { InputError, KubeClient, KubeError, messageOf, type ClusterAccess } from "@fedkit/kube-client";
import { Backoff, CancelledError, abortable, childController, sleep } from "@fedkit/wait-utils";
import type { Logger } from "pino";
import { TunnelEnd } from "../tunnel/tunnel-end.js";
import { serveTunnel } from "./forwarder.js";
import { dialTunnel } from "./gateway-calls.js";
import { ensureCertificate } from "./keyring.js";
import { asOwnAccount } from "./own-account.js";
import { findSettings } from "./settings.js";

/** It also keeps load balancers and NAT from dropping an idle connection. */
const pingEveryMs = 10_000;
const upkeepEveryMs = 60_000;
/** A connection that has lasted this long was no failure, so the next try comes at once. */
const steadyAfterMs = 5000;

/** Keeps one tunnel from a member to the gateway. */
export class Agent {
  readonly #access: ClusterAccess;
  readonly #given: KubeClient;
  readonly #log: Logger;
  readonly #backoff = new Backoff({ initialMs: 200, maxMs: 5000, jitter: 1 });
  #name: string | undefined;
  #hasSettings = false;

  /** Without a `name`, the member must have the settings of one agent only. */
  constructor(access: ClusterAccess, name: string | undefined, log: Logger) {
    this.#access = access;
    this.#given = new KubeClient(access, { timeoutMs: 10_000 });
    this.#name = name;
    this.#log = log;
  }

  /** Runs until the signal aborts. It rejects only if it finds no settings to start with. */
  async run(signal: AbortSignal): Promise<void> {
    let lastProblem: string | undefined;
    try {
      for (;;) {
        const attempt = childController(signal);
        try {
          await this.#connect(attempt.signal);
          lastProblem = undefined;
        } catch (error) {
          if (signal.aborted) return;
          if (!(error instanceof KubeError) || (error instanceof InputError && !this.#hasSettings))
            throw error;
          if (error.message !== lastProblem) this.#log.warn({ error: error.message }, "not connected");
          lastProblem = error.message;
        } finally {
          attempt.abort();
        }
        await sleep(this.#backoff.next(), { signal });
      }
    } catch (error) {
      if (!(error instanceof CancelledError)) throw error;
    } finally {
      await this.#given.close();
    }
  }

  /** The settings are read anew each time, so that new manifests need no restart. */
  async #prepare(signal: AbortSignal) {
    const settings = await findSettings(this.#given, this.#name, signal);
    this.#hasSettings = true;
    this.#name = settings.ref.name;
    return { settings, identity: await ensureCertificate(this.#given, settings, { log: this.#log, signal }) };
  }

  /** Resolves when a tunnel has opened and ended. */
  async #connect(signal: AbortSignal) {
    const { settings, identity } = await this.#prepare(signal);
    const member = await asOwnAccount(this.#given, this.#access, settings.ref, signal);
    if (member !== this.#given) signal.addEventListener("abort", () => void member.close());
    const socket = await dialTunnel(settings, identity, signal);
    const tunnel = new TunnelEnd(socket, serveTunnel(socket, member, settings.ref));
    this.#log.info({ cluster: settings.cluster, gateway: settings.gatewayUrl }, "connected");

    // The gateway takes up a new invitation's settings with a new tunnel.
    const upkeep = () =>
      this.#prepare(signal).then(
        (now) => now.identity.cert === identity.cert || tunnel.hangUp(),
        (error: unknown) =>
          signal.aborted || this.#log.warn({ error: messageOf(error) }, "settings can't be read"),
      );
    const timers = [
      setInterval(() => tunnel.checkAlive(), pingEveryMs),
      setInterval(() => void upkeep(), upkeepEveryMs),
      setTimeout(() => this.#backoff.reset(), steadyAfterMs),
    ];
    try {
      this.#log.info({ cause: await abortable(tunnel.ended, { signal }) }, "disconnected");
    } finally {
      timers.forEach(clearTimeout);
      tunnel.hangUp();
    }
  }
}
