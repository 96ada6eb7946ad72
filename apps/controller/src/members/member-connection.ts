import { memberAccess, readMemberToken, type KubeFedCluster } from "@fedkit/federation-client";
import type { Probe } from "@fedkit/federation-client/plan";
import {
  ApiError,
  ConnectionError,
  InputError,
  KubeClient,
  KubeError,
  defaultLimits,
  valueAt,
} from "@fedkit/kube-client";
import type { Context } from "../runtime/context.js";
import type { TaskGroup } from "../runtime/task-group.js";

/** A failed check, or too much load. A 502 or 504 is a gateway's word that it can't reach the member. */
const unhealthyCodes = [429, 500, 503];

/** Of a probe. A verbose `/readyz` takes a few kilobytes. */
const longestAnswerBytes = 2 ** 20;

/** The way to one member, for as long as its spec stays the same. */
export class MemberConnection {
  /** Or why the spec allows none. */
  readonly client: KubeClient | InputError;
  readonly #context: Context;
  readonly #cluster: KubeFedCluster;
  readonly #signal: AbortSignal;
  #token: string | undefined;

  constructor(tasks: TaskGroup, context: Context, cluster: KubeFedCluster) {
    this.#context = context;
    this.#cluster = cluster;
    this.#signal = tasks.signal;
    try {
      const client = new KubeClient(
        memberAccess(cluster, () => this.#readToken()),
        { limits: defaultLimits },
      );
      tasks.onStop(() => void client.close());
      this.client = client;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.client = error;
    }
  }

  /** `undefined` if the host can't supply the token, which says nothing about the member. */
  async probe(): Promise<(Probe & { timedOut?: true }) | undefined> {
    if (this.client instanceof InputError) return { state: "malformed", cause: this.client.message };
    try {
      await this.#readToken();
    } catch (error) {
      if (error instanceof InputError || (error instanceof ApiError && error.code === 403)) {
        return { state: "malformed", cause: error.message };
      }
      if (error instanceof KubeError) return undefined;
      throw error;
    }
    try {
      return await this.#ask(this.client);
    } catch (error) {
      if (!(error instanceof KubeError)) throw error;
      if (error instanceof ApiError && unhealthyCodes.includes(error.code)) return { state: "unhealthy" };
      const timedOut = error instanceof ConnectionError && error.timedOut;
      return { state: "unreachable", cause: error.message, ...(timedOut && { timedOut }) };
    }
  }

  async #ask(client: KubeClient): Promise<Probe> {
    const limits = { maxBytes: longestAnswerBytes, ...this.#limits() };
    const answer = await client.text({ path: "/readyz", ...limits }).catch((error: unknown) => {
      if (!(error instanceof ApiError && [403, 404].includes(error.code))) throw error;
      return client.text({ path: "/healthz", ...limits });
    });
    if (answer.trim().toLowerCase() !== "ok") return { state: "unhealthy" };
    const version = valueAt(
      await client.request({ path: "/version", ...limits }).catch(() => undefined),
      "gitVersion",
    );
    return { state: "ready", kubernetesVersion: typeof version === "string" ? version : undefined };
  }

  /** Read anew each time, so that rotation needs no watch on Secrets. While the host is away the last one serves. */
  async #readToken(): Promise<string> {
    const stopTimer = this.#context.metrics.connectSeconds.startTimer();
    try {
      return (this.#token = await readMemberToken(
        this.#context.federation.host,
        this.#cluster,
        this.#limits(),
      ));
    } catch (error) {
      if (error instanceof InputError) this.#token = undefined;
      if (this.#token === undefined) throw error;
      return this.#token;
    } finally {
      stopTimer();
    }
  }

  #limits() {
    return { signal: this.#signal, timeoutMs: this.#context.settings.current.health.timeoutMs };
  }
}
