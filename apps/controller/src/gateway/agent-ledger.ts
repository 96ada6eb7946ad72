import { timingSafeEqual } from "node:crypto";
import {
  agentRecordIn,
  digestOf,
  newSecretText,
  passIn,
  withAgentRecord,
  withPass,
} from "@fedkit/federation-client/internal";
import type { AgentRecord } from "@fedkit/federation-core/agents";
import { redacting } from "@fedkit/federation-core/render";
import {
  builtInTypes,
  jsonEqual,
  type KubeObject,
  type ResourceClient,
  type Stored,
} from "@fedkit/kube-client";
import { retryOnConflict } from "@fedkit/wait-utils";
import type { LoopParts } from "../runtime/context.js";
import { Recent } from "./recent.js";

const passLifeMs = 5 * 60_000;

const isSame = (one: string, other: string) =>
  timingSafeEqual(Buffer.from(digestOf(one)), Buffer.from(digestOf(other)));

/** What the gateway reads and writes in one member's Secret: the agent's record, and the pass for commands. */
export class AgentLedger {
  readonly #parts: LoopParts;
  readonly #secrets: ResourceClient;
  readonly #secretName: () => string;
  readonly #secret = new Recent(() => this.#read());
  /** Only this leader's own pass opens the way, so one from a backup is worth nothing. */
  #pass: { text: string; untilMs: number } | undefined;
  #renewing: Promise<unknown> | undefined;

  constructor(parts: LoopParts, secretName: () => string) {
    this.#parts = parts;
    this.#secrets = parts.context.federation.host.resource(builtInTypes.secrets);
    this.#secretName = secretName;
  }

  /** It can be a second old. */
  async record(): Promise<AgentRecord | undefined> {
    return agentRecordIn(await this.#secret.get());
  }

  /** `change` sees the record as it is stored, and returns `undefined` to leave it. */
  async update(change: (stored: AgentRecord | undefined) => AgentRecord | undefined): Promise<void> {
    await this.#edit((secret) => {
      const next = change(agentRecordIn(secret));
      return next ? withAgentRecord(secret, next) : secret;
    });
  }

  /**
   * How much longer a pass is good, or 0. Showing the stored pass after its time has it replaced, so a command that
   * reads the Secret again gets in. That proves that the host lets its user read the Secret now.
   */
  async timeLeftOn(pass: string): Promise<number> {
    const { clock } = this.#parts.context;
    const leftMs = () =>
      this.#pass && isSame(pass, this.#pass.text) ? Math.max(0, this.#pass.untilMs - clock.now()) : 0;
    if (leftMs() > 0) return leftMs();
    const secret = await this.#secret.get();
    const stored = secret && passIn(secret);
    // A command can read a new pass before the host has told us that it is stored.
    if (this.#renewing) await this.#renewing;
    else if (stored && isSame(pass, stored) && leftMs() === 0)
      await (this.#renewing = this.#renewPass().finally(() => (this.#renewing = undefined)));
    return leftMs();
  }

  async #renewPass() {
    const text = newSecretText();
    await this.#edit((secret) => (agentRecordIn(secret) ? withPass(secret, text) : secret));
    this.#pass = { text, untilMs: this.#parts.context.clock.now() + passLifeMs };
  }

  #read(): Promise<Stored | undefined> {
    return this.#secrets.find(this.#parts.context.federation.systemRef(this.#secretName()), this.#limits());
  }

  #edit(change: (secret: Stored) => KubeObject): Promise<unknown> {
    const attempt = async () => {
      const stored = await this.#read();
      const next = stored && change(stored);
      if (!next || jsonEqual(next, stored)) return stored;
      return redacting(this.#secrets.replace(next, this.#limits()), builtInTypes.secrets, next);
    };
    return this.#secret.set(retryOnConflict(attempt, this.#limits()));
  }

  #limits() {
    return { signal: this.#parts.tasks.signal, timeoutMs: 5000 };
  }
}
