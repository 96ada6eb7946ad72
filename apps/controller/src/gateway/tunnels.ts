import { EventEmitter } from "node:events";
import type { Carrier } from "@fedkit/kube-client";
import type { AgentTunnels } from "../fleet/agent-tunnels.js";
import type { Clock } from "../runtime/clock.js";
import type { TaskGroup } from "../runtime/task-group.js";
import { TunnelCarrier, notConnected, type Route, type Tunnel } from "./tunnel.js";

/** A new pod connects before the old one has gone. */
const mostPerCluster = 4;
/** Long enough for an agent to notice that the last leader is silent, and to come back. */
const gatheringMs = 30_000;

const neverConnected = `${notConnected}, and never has been. Apply the latest manifests in the member, and read the agent's log there`;

/** The open tunnels, by cluster. */
export class Tunnels implements AgentTunnels {
  readonly #open = new Map<string, Tunnel[]>();
  readonly #arrivals = new EventEmitter().setMaxListeners(0);
  readonly #seen = new Set<string>();
  readonly #refusals = new Map<string, string>();
  readonly #clock: Clock;
  readonly #startedAt: number;
  readonly #hasGateway: boolean;

  constructor(tasks: TaskGroup, clock: Clock, hasGateway: boolean) {
    this.#clock = clock;
    this.#startedAt = clock.now();
    this.#hasGateway = hasGateway;
    tasks.onStop(() => [...this.#open.keys()].forEach((cluster) => this.forget(cluster)));
  }

  add(cluster: string, tunnel: Tunnel): void {
    const all = [...(this.#open.get(cluster) ?? []), tunnel];
    this.#open.set(cluster, all);
    this.#seen.add(cluster);
    this.#refusals.delete(cluster);
    void tunnel.ended.then(() => {
      const rest = this.#open.get(cluster)?.filter((each) => each !== tunnel) ?? [];
      if (rest.length > 0) this.#open.set(cluster, rest);
      else this.#open.delete(cluster);
    });
    for (const old of all.slice(0, -mostPerCluster)) old.hangUp();
    // A new connection often means that the agent has given up on the last, whose watches would otherwise stay silent.
    for (const old of all.slice(0, -1)) old.checkAlive();
    this.#arrivals.emit(eventFor(cluster), tunnel);
  }

  /** Ends the cluster's tunnels at once, except those of one key. */
  cut(cluster: string, keptKeyDigest?: string): void {
    for (const tunnel of this.#open.get(cluster) ?? [])
      if (tunnel.keyDigest !== keptKeyDigest) tunnel.hangUp();
  }

  forget(cluster: string): void {
    this.cut(cluster);
    this.#refusals.delete(cluster);
  }

  /** For status to show, since the host's operator can't see the agent's log. */
  noteRefusal(cluster: string, why: string): void {
    this.#refusals.set(cluster, why);
  }

  routeTo(cluster: string): Route {
    const event = eventFor(cluster);
    return {
      current: () => this.#current(cluster),
      whenOpen: (use) => {
        this.#arrivals.once(event, use);
        return () => this.#arrivals.off(event, use);
      },
    };
  }

  carrierTo(cluster: string): Carrier {
    return new TunnelCarrier(this.routeTo(cluster), { isForLoops: true });
  }

  absenceOf(cluster: string, isNew: boolean): { cause: string; isExpected: boolean } | undefined {
    if (this.#current(cluster)) return undefined;
    const isExpected = !this.#seen.has(cluster) && this.#clock.now() - this.#startedAt < gatheringMs;
    if (!this.#hasGateway)
      return { cause: "it has an agent, but the controller runs without --gateway-addr", isExpected: false };
    const refusal = this.#refusals.get(cluster);
    if (refusal) return { cause: `an agent was refused: ${refusal.replace(/\.$/, "")}`, isExpected };
    return { cause: isNew ? neverConnected : notConnected, isExpected };
  }

  onArrival(tasks: TaskGroup, cluster: string, listener: () => void): void {
    this.#arrivals.on(eventFor(cluster), listener);
    tasks.onStop(() => this.#arrivals.off(eventFor(cluster), listener));
  }

  #current(cluster: string): Tunnel | undefined {
    const tunnel = this.#open.get(cluster)?.findLast(({ isOpen }) => isOpen);
    if (!tunnel || this.#clock.date() < tunnel.expiresAtMs) return tunnel;
    // Its agent comes back with the certificate that it has now.
    tunnel.hangUp();
    return this.#current(cluster);
  }
}

/** A cluster may be named "error". */
const eventFor = (cluster: string) => `${cluster} arrived`;
