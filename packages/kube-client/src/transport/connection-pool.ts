import { isIP, type Socket } from "node:net";
import { addAbortSignal } from "node:stream";
import { TLSSocket, checkServerIdentity, createSecureContext } from "node:tls";
import { promisify } from "node:util";
import { Pool, buildConnector, type Dispatcher } from "undici";
import type { ClusterAccess, Credentials } from "../auth/access.js";
import { hostOf } from "./address.js";
import { wasTrustedWhenIssued } from "./certificate-chain.js";
import { connectTimeoutMs, isSocks, openSocksTunnel, proxyAgent } from "./proxy.js";
import { proxyContext, serverContext } from "./secure-context.js";

export interface Route extends Pick<ClusterAccess, "serverName" | "skipTlsChecks"> {
  server: URL;
  proxy: URL | undefined;
}

/** Deadlines are the caller's, since a watch may rightly stay quiet. */
const poolOptions = { headersTimeout: 0, bodyTimeout: 0, keepAliveTimeout: 20_000, maxHeaderSize: 2 ** 20 };

/** Of a name with several addresses, Node gives each 250 ms, which is less than a round trip on some links. */
const socketOptions = { timeout: connectTimeoutMs, autoSelectFamilyAttemptTimeout: 1500 };

type Connect = (options: buildConnector.Options) => Promise<Socket>;

const connectorOf =
  (connect: Connect): buildConnector.connector =>
  (options, done) =>
    void connect(options).then(
      (socket) => done(null, socket),
      (error: unknown) => done(error as Error, null),
    );

/** Keep-alive connections to one server. Abort `closing` when they are destroyed. */
export function createPool(route: Route, credentials: Credentials, closing: AbortSignal): Dispatcher {
  const { server, proxy } = route;
  const secure = server.protocol === "https:" ? tlsConnector(route, credentials) : undefined;
  const poolOf = ({ origin }: URL, connect: Connect | undefined) =>
    new Pool(origin, { ...poolOptions, connect: connect ? connectorOf(connect) : socketOptions });
  const tunnelled = (open: () => Promise<Socket>) =>
    poolOf(server, secure ? async (options) => secure({ ...options, httpSocket: await open() }) : open);

  if (!proxy) return poolOf(server, secure);
  if (isSocks(proxy)) return tunnelled(() => openSocksTunnel(proxy, server));
  const connect = proxyConnector(route, credentials, closing);
  return proxyAgent(proxy, server, connectorOf(connect), secure ? tunnelled : () => poolOf(proxy, connect));
}

function proxyConnector(
  { proxy, skipTlsChecks }: Route,
  credentials: Credentials,
  closing: AbortSignal,
): Connect {
  const connect = promisify(
    buildConnector({
      ...socketOptions,
      secureContext: proxy?.protocol === "https:" ? proxyContext(credentials) : undefined,
      rejectUnauthorized: !skipTlsChecks?.includes("*"),
    }),
  ) as Connect;
  // undici's `servername` may be an IP address or the server's name. And an agent forgets a pool that it has begun to
  // close, so destroying the agent would leave that pool's watches open.
  return async ({ servername, ...options }) => addAbortSignal(closing, await connect(options));
}

function tlsConnector({ server, serverName, skipTlsChecks }: Route, credentials: Credentials): Connect {
  const { ca, cert, key } = credentials;
  const skips = new Set(skipTlsChecks);
  const checksOwnChain = skips.has("ValidityPeriod") && !skips.has("*");
  const expectedName = [serverName].find(Boolean) ?? hostOf(server);
  const checkName: typeof checkServerIdentity = (_name, peer) =>
    skips.has("SubjectName") ? undefined : checkServerIdentity(expectedName, peer);

  const connect = promisify(
    buildConnector({
      secureContext: skips.has("*") ? createSecureContext({ cert, key }) : serverContext(credentials),
      // SNI can't carry an IP address.
      servername: isIP(expectedName) ? undefined : expectedName,
      ...socketOptions,
      rejectUnauthorized: !skips.has("*") && !checksOwnChain,
      checkServerIdentity: checkName,
      // A resumed session shows no certificate.
      maxCachedSessions: checksOwnChain ? 0 : 10,
    }),
  ) as Connect;

  return async (options) => {
    const socket = await connect(options);
    if (!checksOwnChain || !(socket instanceof TLSSocket)) return socket;
    const peer = socket.getPeerCertificate(true);
    const problem = wasTrustedWhenIssued(peer, ca)
      ? checkName(expectedName, peer)
      : new Error("its certificate is not signed by a trusted authority");
    if (!problem) return socket;
    socket.destroy();
    throw problem;
  };
}
