import {
  credentialStatusOf,
  isForbidden,
  isRefusal,
  memberAccess,
  providerFor,
  readMemberCredential,
  renewMemberToken,
  type MemberCredential,
} from "@fedkit/federation-client/internal";
import {
  awaitsAgent,
  hasAgent,
  hasCode,
  orError,
  unlessError,
  type CredentialStatus,
  type KubeFedCluster,
} from "@fedkit/federation-core/api";
import type { Probe } from "@fedkit/federation-core/health";
import {
  ConnectionError,
  InputError,
  KubeClient,
  KubeError,
  builtInTypes,
  defaultLimits,
  jsonEqual,
  valueAt,
} from "@fedkit/kube-client";
import { agentServerOf, type AgentTunnels } from "../../fleet/agent-tunnels.js";
import type { Context } from "../../runtime/context.js";
import type { TaskGroup } from "../../runtime/task-group.js";
import { Topic } from "../../runtime/topic.js";

/** A failed check, or too much load. A 502 or 504 is a gateway's word that it can't reach the member. */
const isUnhealthy = hasCode(429, 500, 503);

/** Of a probe. A verbose `/readyz` takes a few kilobytes. */
const longestAnswerBytes = 2 ** 20;

/** The way to one member, for as long as its spec stays the same. */
export class MemberConnection {
  /** Or why the spec allows none. */
  readonly client: KubeClient | InputError;
  /** Why the last try to renew its token failed. */
  renewalProblem: string | undefined;
  /** Its agent has connected, so a probe is worth making now. */
  readonly arrivals = new Topic();
  readonly #tunnels: AgentTunnels;
  readonly #context: Context;
  readonly #cluster: KubeFedCluster;
  readonly #signal: AbortSignal;
  #credential: MemberCredential | undefined;
  /** Forgotten at each failed probe and new credential, since another cluster may answer afterwards. */
  #identity: { memberId: string | undefined } | undefined;

  constructor(tasks: TaskGroup, context: Context, cluster: KubeFedCluster, tunnels: AgentTunnels) {
    const { name = "" } = cluster.metadata;
    this.#tunnels = tunnels;
    if (hasAgent(cluster)) tunnels.onArrival(tasks, name, () => this.arrivals.publish());
    this.#context = context;
    this.#cluster = cluster;
    this.#signal = tasks.signal;
    const client = orError(InputError, () => {
      const access = hasAgent(cluster)
        ? { server: agentServerOf(name), createCarrier: () => tunnels.carrierTo(name) }
        : memberAccess(cluster, () => this.#readCredential(), context.federation.credentialProviders);
      return new KubeClient(access, { limits: defaultLimits });
    });
    if (client instanceof KubeClient) tasks.onStop(() => void client.close());
    this.client = client;
  }

  /** As it was last read from the host. */
  get credential(): MemberCredential | undefined {
    return this.#credential;
  }

  /** What status may say of it. */
  get credentialStatus(): CredentialStatus | undefined {
    const status = this.#credential && credentialStatusOf(this.#credential);
    const awaitedAgent = this.#credential?.hasInvitation && this.#absence(true)?.cause;
    return (
      status && {
        ...status,
        ...(status.kind === "RenewedToken" && { message: this.renewalProblem }),
        ...(awaitedAgent && { awaitedAgent }),
      }
    );
  }

  /** Resolves with the new token, once the host has it. */
  async renewToken(): Promise<string> {
    if (this.client instanceof InputError) throw this.client;
    const clients = { host: this.#context.federation.host, member: this.client };
    const token = await renewMemberToken(clients, this.#cluster, { signal: this.#signal });
    await this.#readCredential();
    return token;
  }

  /**
   * `undefined` if the host can't supply the credential, or a new leader still expects the agent, since neither says
   * anything about the member. A failure that `mayPass` can come from our own start.
   */
  async probe(isReady: boolean): Promise<(Probe & { mayPass?: true }) | undefined> {
    if (this.client instanceof InputError) return { state: "malformed", cause: this.client.message };
    try {
      const credential = await this.#readCredential();
      if (credential.kind === "Plugin") providerFor(credential, this.#context.federation.credentialProviders);
    } catch (error) {
      if (error instanceof InputError || isForbidden(error))
        return { state: "malformed", cause: error.message };
      if (error instanceof KubeError) return undefined;
      throw error;
    }
    const absence = hasAgent(this.#cluster) && this.#absence(awaitsAgent(this.#cluster));
    if (absence) {
      this.#identity = undefined;
      return absence.isExpected && isReady
        ? undefined
        : { state: "unreachable", cause: absence.cause, mayPass: true };
    }
    try {
      return await this.#ask(this.client);
    } catch (error) {
      this.#identity = undefined;
      if (!(error instanceof KubeError)) throw error;
      if (isUnhealthy(error)) return { state: "unhealthy" };
      const mayPass = hasAgent(this.#cluster) || (error instanceof ConnectionError && error.timedOut);
      return { state: "unreachable", cause: this.#explain(error), ...(mayPass && { mayPass }) };
    }
  }

  #absence(isNew: boolean) {
    return this.#tunnels.absenceOf(this.#cluster.metadata.name ?? "", isNew);
  }

  #explain(error: KubeError): string {
    const { expiresAt = "" } = this.credentialStatus ?? {};
    const hasExpired = hasCode(401)(error) && Date.parse(expiresAt) < this.#context.clock.date();
    return hasExpired ? `${error.message}, since its credential expired at ${expiresAt}` : error.message;
  }

  async #ask(client: KubeClient): Promise<Probe> {
    const limits = { maxBytes: longestAnswerBytes, ...this.#limits() };
    const answer =
      (await unlessError(isRefusal, client.text({ path: "/readyz", ...limits }))) ??
      (await client.text({ path: "/healthz", ...limits }));
    if (answer.trim().toLowerCase() !== "ok") return { state: "unhealthy" };
    // A server that ignores a certificate takes us for anonymous, which may read /readyz and nothing else.
    if (this.#credential?.kind === "Certificate") await client.text({ path: "/api", ...limits });
    const version = valueAt(
      await client.request({ path: "/version", ...limits }).catch(() => undefined),
      "gitVersion",
    );
    this.#identity ??= await unlessError(KubeError, this.#identify(client));
    return {
      state: "ready",
      kubernetesVersion: typeof version === "string" ? version : undefined,
      ...this.#identity,
    };
  }

  async #identify(client: KubeClient) {
    const reading = client.resource(builtInTypes.namespaces).get({ name: "kube-system" }, this.#limits());
    return { memberId: (await unlessError(isRefusal, reading))?.metadata.uid };
  }

  /** Read anew each time, so that rotation needs no watch on Secrets. While the host is away the last one serves. */
  async #readCredential(): Promise<MemberCredential> {
    const stopTimer = this.#context.metrics.connectSeconds.startTimer();
    try {
      const credential = await readMemberCredential(
        this.#context.federation.host,
        this.#cluster,
        this.#limits(),
      );
      // The old one may still log in, but as a user who has lost its rights.
      if (this.client instanceof KubeClient && !jsonEqual(credential, this.#credential)) {
        this.client.forgetCredentials();
        this.#identity = undefined;
      }
      return (this.#credential = credential);
    } catch (error) {
      if (error instanceof InputError) this.#credential = undefined;
      if (this.#credential === undefined) throw error;
      return this.#credential;
    } finally {
      stopTimer();
    }
  }

  #limits() {
    return { signal: this.#signal, timeoutMs: this.#context.settings.current.health.timeoutMs };
  }
}
