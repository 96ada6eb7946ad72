import type { Socket } from "node:net";
import { unescape } from "node:querystring";
import { promisify } from "node:util";
import { SocksClient } from "socks";
import { Pool, ProxyAgent, errors, type Dispatcher, type buildConnector } from "undici";
import { hostOf, portOf } from "./address.js";

export const connectTimeoutMs = 10_000;

export const isSocks = ({ protocol }: URL): boolean => protocol.startsWith("socks");

/** Left to itself, undici sends no login that lacks a password, and throws on a stray `%`. */
function loginOf({ username, password }: URL) {
  const login = Buffer.from(`${unescape(username)}:${unescape(password)}`);
  return username || password ? { token: `Basic ${login.toString("base64")}` } : {};
}

/**
 * Reaches `server` through an HTTP or HTTPS proxy, which `connect` reaches. `poolOver` makes the pool that carries the
 * requests, and gets a function that opens a raw tunnel.
 */
export function proxyAgent(
  proxy: URL,
  server: URL,
  connect: buildConnector.connector,
  poolOver: (openTunnel: () => Promise<Socket>) => Dispatcher,
): Dispatcher {
  const port = String(portOf(server));
  // The protocol keeps undici from starting TLS, whose checks are the same on every route.
  const target = { protocol: "http:", hostname: server.hostname, host: `${server.hostname}:${port}`, port };
  return new ProxyAgent({
    // Most proxies open tunnels only to TLS ports, yet undici does without one only if it takes the proxy for plain HTTP.
    uri: `http://${proxy.host}`,
    proxyTunnel: false,
    ...loginOf(proxy),
    clientFactory: () => new Pool(proxy.origin, { connect, headersTimeout: connectTimeoutMs }),
    factory(_origin, options) {
      const tunnel = promisify((options as { connect: buildConnector.connector }).connect);
      return poolOver(() => tunnel(target).catch(explainFailure) as Promise<Socket>);
    },
  });
}

function explainFailure(error: Error): never {
  const status = error instanceof errors.RequestAbortedError && /\d{3}/.exec(error.message);
  if (status) throw new Error(`the proxy answered ${status[0]}`);
  throw error instanceof errors.SecureProxyConnectionError ? error.cause : error;
}

/** undici's SOCKS5 agent prints a warning that it is experimental, and takes no options for its pool's timeouts. */
export async function openSocksTunnel(proxy: URL, server: URL): Promise<Socket> {
  const { socket } = await SocksClient.createConnection({
    command: "connect",
    proxy: {
      type: 5,
      host: hostOf(proxy),
      port: Number(proxy.port || 1080),
      userId: unescape(proxy.username),
      password: unescape(proxy.password),
    },
    destination: { host: hostOf(server), port: portOf(server) },
    timeout: connectTimeoutMs,
  }).catch((error: unknown) => {
    // Its errors carry the options, password included.
    throw new Error(`the proxy failed: ${(error as Error).message}`);
  });
  return socket;
}
