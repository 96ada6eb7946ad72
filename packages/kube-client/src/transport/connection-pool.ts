import { isIP, type Socket } from "node:net";
import { TLSSocket, checkServerIdentity, createSecureContext } from "node:tls";
import { promisify } from "node:util";
import { Pool, buildConnector, type Dispatcher } from "undici";
import type { ClusterAccess, Credentials } from "../auth/access.js";
import { hostOf } from "./address.js";
import { wasTrustedWhenIssued } from "./certificate-chain.js";
import { connectTimeoutMs, forwardingTo, isSocks, openTunnel } from "./proxy.js";
import { proxyContext, serverContext } from "./secure-context.js";

export interface Route extends Pick<ClusterAccess, "serverName" | "skipTlsChecks"> {
  server: URL;
  proxy: URL | undefined;
}

/** Deadlines are the caller's, since a watch may rightly stay quiet. */
const poolOptions = { headersTimeout: 0, bodyTimeout: 0, keepAliveTimeout: 20_000, maxHeaderSize: 2 ** 20 };

/** Of a name with several addresses, Node gives each 250 ms, which is less than a round trip on some links. */
const socketOptions = { timeout: connectTimeoutMs, autoSelectFamilyAttemptTimeout: 1500 };

/** Keep-alive connections to one server. */
export function createPool(route: Route, credentials: Credentials): Dispatcher {
  const { server, proxy, skipTlsChecks } = route;
  const connectToProxy = buildConnector({
    ...socketOptions,
    secureContext: proxy?.protocol === "https:" ? proxyContext(credentials) : undefined,
    rejectUnauthorized: !skipTlsChecks?.includes("*"),
  });
  const poolOf = (connect: (options: buildConnector.Options) => Promise<Socket>) =>
    new Pool(server.origin, {
      ...poolOptions,
      connect: (options, done) =>
        void connect(options).then(
          (socket) => done(null, socket),
          (error: unknown) => done(error as Error, null),
        ),
    });

  if (server.protocol === "https:") {
    const connect = tlsConnector(route, credentials);
    return poolOf(async (options) =>
      connect({ ...options, httpSocket: proxy && (await openTunnel(proxy, server, connectToProxy)) }),
    );
  }
  if (!proxy) return new Pool(server.origin, { ...poolOptions, connect: socketOptions });
  if (isSocks(proxy)) return poolOf(() => openTunnel(proxy, server, connectToProxy));
  // Most proxies open tunnels only to TLS ports.
  const pool = new Pool(proxy.origin, { ...poolOptions, connect: connectToProxy });
  return pool.compose(forwardingTo(server, proxy));
}

function tlsConnector({ server, serverName, skipTlsChecks }: Route, credentials: Credentials) {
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
  ) as (options: buildConnector.Options) => Promise<Socket>;

  return async (options: buildConnector.Options): Promise<Socket> => {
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
