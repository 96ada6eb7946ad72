import { Socket } from "node:net";
import { unescape } from "node:querystring";
import { SocksClient } from "socks";
import { Client, type Dispatcher, type buildConnector } from "undici";
import { hostOf, portOf } from "./address.js";

export const connectTimeoutMs = 10_000;

export const isSocks = ({ protocol }: URL): boolean => protocol.startsWith("socks");

function loginHeader({ username, password }: URL) {
  if (!username && !password) return undefined;
  const login = Buffer.from(`${unescape(username)}:${unescape(password)}`);
  return { "proxy-authorization": `Basic ${login.toString("base64")}` };
}

/** A raw connection to `server`, through an HTTP, HTTPS or SOCKS5 proxy. `connect` reaches the first two. */
export async function openTunnel(
  proxy: URL,
  server: URL,
  connect: buildConnector.connector,
): Promise<Socket> {
  if (isSocks(proxy)) return openSocksTunnel(proxy, server);

  const client = new Client(proxy.origin, { connect, headersTimeout: connectTimeoutMs });
  const target = `${server.hostname}:${portOf(server)}`;
  try {
    const { socket, statusCode } = await client.connect({
      path: target,
      headers: { host: target, ...loginHeader(proxy) },
    });
    if (statusCode === 200 && socket instanceof Socket) return socket;
    socket.on("error", () => undefined).destroy();
    throw new Error(`the proxy answered ${statusCode}`);
  } finally {
    await client.close();
  }
}

async function openSocksTunnel(proxy: URL, server: URL): Promise<Socket> {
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

/** Makes a dispatcher that is connected to `proxy` ask it to pass each request on to `server`. */
export function forwardingTo(server: URL, proxy: URL): Dispatcher.DispatcherComposeInterceptor {
  const added = { host: server.host, ...loginHeader(proxy) };
  return (dispatch) => (options, handler) =>
    dispatch(
      {
        ...options,
        path: server.origin + options.path,
        headers: { ...(options.headers as Record<string, string | string[] | undefined>), ...added },
      },
      handler,
    );
}
