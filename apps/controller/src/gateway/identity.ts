import {
  gatewayIn,
  gatewaySecretName,
  withGateway,
  type GatewayRecord,
} from "@fedkit/federation-client/internal";
import { redacting } from "@fedkit/federation-core/render";
import { KubeError, builtInTypes, jsonEqual } from "@fedkit/kube-client";
import { repeat, retryOnConflict } from "@fedkit/wait-utils";
import type { LoopParts } from "../runtime/context.js";
import type { KeyPair } from "./certificates.js";
import { readGivenCertificate } from "./given-certificate.js";
import { Recent } from "./recent.js";

export const loadCertificates = () => import("./certificates.js");

/** The gateway's own certificate costs nothing to replace. */
const renewAfterMs = 24 * 3_600_000;

export interface Identity extends GatewayRecord {
  server: KeyPair;
}

/**
 * Keeps the gateway's Secret and certificate current, and puts a deleted Secret back. It also looks before a handshake,
 * so that a host name which `join` has just added is covered.
 */
export class GatewayIdentity {
  readonly #parts: LoopParts;
  readonly #leader: string;
  readonly #certDir: string | undefined;
  readonly #recent = new Recent(() => this.#refresh());
  #last: Identity | undefined;
  #own: { pair: KeyPair; madeFor: unknown; madeAtMs: number } | undefined;
  #problem: string | undefined;

  constructor(parts: LoopParts, { leader, certDir }: { leader: string; certDir: string | undefined }) {
    this.#parts = parts;
    this.#leader = leader;
    this.#certDir = certDir;
    const { tasks, context } = parts;
    const periodMs = () => context.settings.current.health.periodMs;
    tasks.spawn((signal) => repeat(() => this.get(), { periodMs, signal }));
  }

  /** While the host or the files can't be read, it is the last one. */
  get(): Promise<Identity | undefined> {
    return this.#recent.get();
  }

  async #refresh() {
    try {
      const given = this.#certDir ? await readGivenCertificate(this.#certDir) : undefined;
      const record = await retryOnConflict(() => this.#publish(given?.ca), this.#parts.tasks);
      this.#last = { ...record, server: given ?? (await this.#ownPair(record)) };
      this.#problem = undefined;
    } catch (error) {
      if (!(error instanceof KubeError)) throw error;
      if (error.message !== this.#problem)
        this.#parts.context.log.warn(
          { error: error.message },
          "the gateway's certificate can't be kept current",
        );
      this.#problem = error.message;
    }
    return this.#last;
  }

  async #publish(givenCa: string | undefined): Promise<GatewayRecord> {
    const { federation, clock } = this.#parts.context;
    const limits = { signal: this.#parts.tasks.signal, timeoutMs: 3000 };
    const secrets = federation.host.resource(builtInTypes.secrets);
    const metadata = federation.systemRef(gatewaySecretName);
    const stored = await secrets.find(metadata, limits);
    const known = gatewayIn(stored) ?? this.#last;
    const authority = known?.authority ?? (await (await loadCertificates()).makeAuthority(clock.date()));
    const record = {
      authority,
      trustedCa: givenCa ?? authority.cert,
      hostnames: known?.hostnames ?? [],
      leader: this.#leader,
    };
    if (!jsonEqual(record, gatewayIn(stored))) {
      const next = withGateway(stored ?? { metadata }, record);
      await redacting(secrets[stored ? "replace" : "create"](next, limits), builtInTypes.secrets, next);
    }
    return record;
  }

  async #ownPair({ authority, hostnames }: GatewayRecord): Promise<KeyPair> {
    const [madeFor, nowMs] = [[authority, hostnames], this.#parts.context.clock.date()];
    if (
      !this.#own ||
      !jsonEqual(this.#own.madeFor, madeFor) ||
      Math.abs(nowMs - this.#own.madeAtMs) > renewAfterMs
    ) {
      const pair = await (await loadCertificates()).makeServerPair(authority, hostnames, nowMs);
      this.#own = { pair, madeFor, madeAtMs: nowMs };
    }
    return this.#own.pair;
  }
}
