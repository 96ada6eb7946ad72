import { createSecureContext, type SecureContext } from "node:tls";
import type { Credentials } from "../auth/access.js";
import { systemRoots } from "./system-roots.js";

/** Parsing the system's roots takes tens of milliseconds, so clusters that need nothing else share the result. */
const systemContexts = new WeakMap<string[], SecureContext>();

/**
 * With its own list of groups, OpenSSL 3.0 spends more than half of each handshake on the first message. These are
 * Go's groups. Later versions keep their own, which include a post-quantum one.
 */
const ecdhCurve = process.versions.openssl.startsWith("3.0.") ? "X25519:P-256:P-384:P-521" : undefined;

/** As in Go, any certificate among the trusted ones ends a chain, even an intermediate or the server's own. */
const contextTrusting = (ca: string | string[], identity: Pick<Credentials, "cert" | "key"> = {}) =>
  createSecureContext({ ca, ...identity, ecdhCurve, allowPartialTrustChain: true });

/** Contexts with no client certificate, oldest first. A client makes a new pool after each timeout. */
const contextsByCa = new Map<string, SecureContext>();
const maxSharedContexts = 256;

function sharedContextTrusting(ca: string): SecureContext {
  const context = contextsByCa.get(ca) ?? contextTrusting(ca);
  contextsByCa.set(ca, context);
  const [oldest = ca] = contextsByCa.keys();
  if (contextsByCa.size > maxSharedContexts) contextsByCa.delete(oldest);
  return context;
}

export function serverContext({ ca, cert, key }: Credentials): SecureContext {
  if (ca) return cert || key ? contextTrusting(ca, { cert, key }) : sharedContextTrusting(ca);
  const roots = systemRoots();
  if (cert) return contextTrusting(roots, { cert, key });
  const shared = systemContexts.get(roots) ?? contextTrusting(roots);
  systemContexts.set(roots, shared);
  return shared;
}

/** kubectl checks an HTTPS proxy against the cluster's CA, so that is trusted beside the system's roots. */
export function proxyContext({ ca, cert, key }: Credentials): SecureContext {
  return ca ? contextTrusting([ca, ...systemRoots()], { cert, key }) : serverContext({ cert, key });
}
