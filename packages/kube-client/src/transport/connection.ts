import { setMaxListeners } from "node:events";
import type { Carrier, ClusterAccess, Credentials } from "../auth/access.js";
import { parseAddress } from "./address.js";
import type { Route } from "./connection-pool.js";
import { CredentialsError, messageOf } from "../errors/errors.js";
import { jsonEqual } from "../json/json.js";
import { chooseProxy } from "./proxy-choice.js";

export interface Channel {
  pool: Carrier;
  createPool: () => Carrier;
  credentials: Credentials;
  /** By `performance.now()`. */
  renewAt: number;
}

const credentialLifetimeMs = 60_000;
/** The credentials that are used when a connection is opened. */
const poolFields = ["ca", "cert", "key", "proxyUrl"] as const;

/** The HTTP and SOCKS clients are slow to load, so that waits until the first request. */
export const loadPools = () => import("./connection-pool.js");

/** Keeps one cluster's credentials fresh, and a pool that matches them. */
export class Connection {
  readonly server: URL;
  readonly proxy: URL | undefined;
  readonly #access: ClusterAccess;
  readonly #route: Route;
  #channel: Channel | undefined;
  #opening: Promise<Channel> | undefined;
  readonly #retiring = new Set<Carrier>();
  readonly #closing = new AbortController();

  constructor(access: ClusterAccess) {
    this.server = parseAddress(access.server, "Server address", ["https", "http"]);
    this.proxy = access.createCarrier ? undefined : chooseProxy(this.server, access.proxyUrl);
    this.#access = access;
    const { serverName, skipTlsChecks } = access;
    this.#route = { server: this.server, proxy: this.proxy, serverName, skipTlsChecks };
    // Each connection to a proxy listens.
    setMaxListeners(0, this.#closing.signal);
  }

  get hasOpened(): boolean {
    return this.#channel !== undefined;
  }

  /** `undefined` if credentials must be read first, with `open`. */
  get current(): Channel | undefined {
    const channel = this.#channel;
    return channel && performance.now() < channel.renewAt ? channel : undefined;
  }

  /** Pass a channel that the server `rejected` to have its credentials replaced, unless they already have been. */
  async open(rejected?: Channel): Promise<Channel> {
    const { current } = this;
    if (current && !jsonEqual(current.credentials, rejected?.credentials)) return current;
    return (this.#opening ??= this.#renew(rejected?.credentials).finally(() => (this.#opening = undefined)));
  }

  forgetCredentials(): void {
    if (this.#channel) this.#channel = { ...this.#channel, renewAt: -Infinity };
  }

  /** When one connection has gone silent, the idle ones beside it usually have too. Later requests get new ones. */
  distrustIdle(): void {
    const old = this.#channel;
    if (!old || this.#closing.signal.aborted) return;
    this.#channel = { ...old, pool: old.createPool() };
    this.#retire(old.pool);
  }

  async close(): Promise<void> {
    this.#closing.abort(new Error("the client is closed"));
    await Promise.all([this.#channel?.pool.destroy(), ...[...this.#retiring].map((pool) => pool.destroy())]);
  }

  /** Running requests may finish. */
  #retire(pool: Carrier) {
    this.#retiring.add(pool);
    pool.close(() => this.#retiring.delete(pool));
  }

  async #renew(rejected: Credentials | undefined): Promise<Channel> {
    const { signal } = this.#closing;
    const pools = await loadPools();
    try {
      const credentials = (await this.#access.credentials?.({ rejected, signal })) ?? {};
      signal.throwIfAborted();
      const old = this.#channel;
      const keepsPool = old && poolFields.every((field) => old.credentials[field] === credentials[field]);
      const proxy = credentials.proxyUrl ? chooseProxy(this.server, credentials.proxyUrl) : this.proxy;
      const createPool = () =>
        this.#access.createCarrier?.() ?? pools.createPool({ ...this.#route, proxy }, credentials, signal);
      const pool = keepsPool ? old.pool : createPool();
      if (old && !keepsPool) this.#retire(old.pool);
      const lifetimeMs = Math.min(credentialLifetimeMs, (credentials.expiresAtMs ?? Infinity) - Date.now());
      return (this.#channel = { pool, createPool, credentials, renewAt: performance.now() + lifetimeMs });
    } catch (cause) {
      // A JSON error quotes its input, which here is a credential plugin's output.
      const why = cause instanceof SyntaxError ? "the plugin's output is not JSON" : messageOf(cause).trim();
      throw new CredentialsError(`Can't get credentials for ${this.server.origin}: ${why}`);
    }
  }
}
