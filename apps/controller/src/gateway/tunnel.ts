import { connect, type ClientHttp2Session } from "node:http2";
import type { TLSSocket } from "node:tls";
import type { Carrier, RawRequest, ReplyHandler } from "@fedkit/kube-client";
import { sessionOptions, widenWindow } from "../tunnel/session.js";
import { TunnelEnd } from "../tunnel/tunnel-end.js";
import { TunnelExchange } from "./tunnel-exchange.js";

/** The gateway's end of one agent's connection. */
export class Tunnel extends TunnelEnd<ClientHttp2Session> {
  readonly keyDigest: string;
  /** When the agent's certificate expires. */
  readonly expiresAtMs: number;

  constructor(socket: TLSSocket, agent: Pick<Tunnel, "keyDigest" | "expiresAtMs">) {
    super(socket, connect("https://agent", { ...sessionOptions, createConnection: () => socket }));
    this.keyDigest = agent.keyDigest;
    this.expiresAtMs = agent.expiresAtMs;
    this.session.once("connect", widenWindow);
  }
}

/** Where a carrier sends its requests. */
export interface Route {
  current(): Tunnel | undefined;
  /** Calls back when there is a tunnel, unless the returned function is called first. */
  whenOpen(use: (tunnel: Tunnel) => void): () => void;
}

export const notConnected = "its agent is not connected";

const shortWaitMs = 2500;

/** One client's requests to one member. A command's request waits briefly for an agent that is reconnecting. */
export class TunnelCarrier implements Carrier {
  readonly #route: Route;
  readonly #isForLoops: boolean;
  readonly #running = new Set<TunnelExchange>();
  #onDrained: (() => void) | undefined;

  /**
   * For the loops, only its own deadline ends a read's wait, so that watches resume as soon as the agent is back. Their
   * writes never wait, since one could then arrive after the suspension or the correction that was meant to stop it.
   */
  constructor(route: Route, { isForLoops = false } = {}) {
    this.#route = route;
    this.#isForLoops = isForLoops;
  }

  dispatch(request: RawRequest, handler: ReplyHandler): void {
    let stopWaiting: (() => void) | undefined;
    const exchange: TunnelExchange = new TunnelExchange(request, handler, () => {
      stopWaiting?.();
      this.#running.delete(exchange);
      if (this.#running.size === 0) this.#onDrained?.();
    });
    this.#running.add(exchange);
    exchange.begin();
    const tunnel = this.#route.current();
    if (tunnel) exchange.send(tunnel.session);
    else if (this.#isForLoops && request.method !== "GET") exchange.abort(new Error(notConnected));
    else if (!exchange.aborted) stopWaiting = this.#await(exchange);
  }

  #await(exchange: TunnelExchange): () => void {
    const timer = this.#isForLoops
      ? undefined
      : setTimeout(() => exchange.abort(new Error(notConnected)), shortWaitMs);
    const leave = this.#route.whenOpen(({ session }) => {
      clearTimeout(timer);
      exchange.send(session);
    });
    return () => {
      clearTimeout(timer);
      leave();
    };
  }

  /** A request has timed out, so the tunnel may be dead. */
  close(done: () => void): void {
    this.#route.current()?.checkAlive();
    if (this.#running.size === 0) done();
    else this.#onDrained = done;
  }

  destroy(): Promise<void> {
    for (const exchange of this.#running) exchange.abort(new Error("the client is closed"));
    return Promise.resolve();
  }
}
